-- Returns the person ids that were found to stand for nobody.
select distinct value from store.issues where problem = 'no_person'
