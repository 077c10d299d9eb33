-- A replay's alerts and changes of model, in the order in which they happened.
select raised_on as night, outcome, severity || ' ' || kind, cleared_on, message, 0 as place from alerts
union all
select trained_on, outcome, 'model ' || change, null, reason, model_id from models where promoted
order by night, place
