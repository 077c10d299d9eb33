-- Returns every alert ever raised, for `alerts list --all`.
select alert_id, severity, outcome, raised_on, message, state from alerts order by alert_id
