-- Returns how many records have no score, by reason.
select reason, count(*) from unscored where outcome = $outcome group by reason order by reason
