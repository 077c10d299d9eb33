-- What a scratch warehouse needs to read a file as the site would: its columns, its spellings,
-- and some recent records for the guards to compare with.
attach {{ path | literal }} as site (read_only);
insert into store.found_columns from site.store.found_columns;
insert into store.spellings from site.store.spellings;
create temp table usual as
select *
from site.store.versions
anti join site.store.holds using (record_id)
where is_current
order by version_id desc
limit {{ rows }};
detach site;
