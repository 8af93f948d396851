-- One row per status of the candidates.
-- key: status
select
    status,
    cast(sum(n_candidates) as bigint) as n_candidates
from candidate_counts
group by status
order by status != 'open', status
