-- Marks an alert as acknowledged, and returns its id unless it is unknown or has cleared.
update alerts set state = 'acknowledged', acknowledged_on = $today, acknowledgement = $reason
where alert_id = $alert_id and state <> 'cleared'
returning alert_id
