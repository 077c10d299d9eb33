-- The name of each loaded sheet, which may be a patient's.
select distinct sheet, digest from store.loads where sheet is not null
