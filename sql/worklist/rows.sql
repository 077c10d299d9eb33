-- One outcome's worklist, as its CSV file has it.
select * exclude (outcome) replace (round(risk, 4) as risk)
from worklist
where outcome = $outcome
order by rank
