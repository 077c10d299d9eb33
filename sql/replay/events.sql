select raised_on as night, outcome, severity || ' ' || kind, cleared_on, message, 0 as place from alerts
union all
select trained_on, outcome, 'model ' || change, null, reason, model_id from models where promoted
order by night, place
