-- A cell of a pair's grid has a place on each of two features. `start` and `level` give the first.
alter table model_terms add column second_start double;
alter table model_terms add column second_level varchar;
comment on column model_terms.second_start is 'In a cell of a pair, where the bin of its second feature starts, if that is a number.';
comment on column model_terms.second_level is 'In a cell of a pair, the level of its second feature, if that is a category. With no start and no level, the feature is missing or has another level.';
