-- Notes the files that tonight leaves in the inbox, and gives those that an earlier night left too.
delete from store.waiting_files
where not list_contains($inodes::ubigint[], inode) or first_night > $night;

insert into store.waiting_files
select distinct inode, $night
from unnest($inodes::ubigint[]) as tonight (inode)
anti join store.waiting_files using (inode);

select inode from store.waiting_files where first_night < $night
