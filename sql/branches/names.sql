-- Returns the branches that the site knows, as it spells them.
select spelling from store.spellings where column_name = {{ field.name | literal }} order by spelling
