-- Replaces the names of files, which an earlier format published, by their labels. Why a file was
-- set aside may quote it too. The next command raises those alerts again.
update store.loads set file = label, sheet = null
from labels
where name = file;

update store.loads set reason = 'It could not be read.' where status = 'set_aside';
delete from alerts where kind = 'broken_file';
update alerts set facts = json_merge_patch(facts, '{"detail": null}')
where kind in ('other_checkups', 'old_values', 'no_id', 'rows_set_aside');
update alerts set facts = json_merge_patch(facts, '{"detail": "other_date"}') where kind = 'id_reused';
update store.site set must_rewrite = true;
