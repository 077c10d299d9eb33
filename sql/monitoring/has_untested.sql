-- Whether the model in service found the untested to differ from the tested.
select cardinality(untested_differ) > 0 from models where in_service and outcome = $outcome
