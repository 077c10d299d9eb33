-- Returns the shifted readings that monitoring has found in single branches, and the model does not allow for.
select branch, feature, since from store.branch_shifts where outcome = $outcome order by all
