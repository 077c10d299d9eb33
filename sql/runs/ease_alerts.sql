-- Drops to watch each alert that an earlier night has corrected the model for. Monitoring would too, but it
-- looks at an alert only on a night that brings something new.
update alerts set severity_now = 'watch'
where cleared_on is null and raised_on < $night and (facts ->> 'remedy') = 'made'
