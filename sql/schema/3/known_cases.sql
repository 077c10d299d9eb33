-- Hit rates count new cases, so the checkups of people who were already positive are summed up apart.
alter table store.tallies add column is_known_case boolean default false;
