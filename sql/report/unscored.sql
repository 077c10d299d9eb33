select reason, count(*) from unscored where outcome = $outcome group by reason order by reason
