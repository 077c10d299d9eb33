-- What the last check before service needs to know of each model.
alter table store.lineage add column replaced integer;  -- the model that it took over from, if no person decided that
alter table store.lineage add column is_too_large boolean default false;  -- whether the check keeps it waiting
alter table store.lineage add column is_provisional boolean default false;  -- most of its days still had results to come
alter table store.lineage add column is_misdated boolean default false;  -- made under a clock that was ahead

-- A correction for a shifted reading is wrong for the checkups from before the shift.
alter table models add column applies_from date;
comment on column models.applies_from is 'The day that a reading shifted, if the model allows for that. It scores only the checkups from then on.';
alter table models add column earlier_model_id integer;
comment on column models.earlier_model_id is 'The model that scores the checkups from before applies_from.';
