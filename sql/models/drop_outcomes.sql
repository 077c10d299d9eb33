-- Clears the alerts of the outcomes that have left the settings, and gives those that have a model.
update alerts set state = 'cleared', cleared_on = (select today from store.site)
where state <> 'cleared' and outcome is not null and not list_contains($kept, outcome);

select distinct outcome from models where not list_contains($kept, outcome) order by outcome
