-- Makes `void_people`: those to whom a load gave a value, which their later checkups took too.
create or replace temp table void_people as select distinct person_id from store.people where load_id = $load_id
