-- One row per category and status of the candidates.
-- key: category, status
-- stored: it takes a pass over all candidates.
select
    category,
    status,
    count(*) as n_candidates  -- Number of candidates.
from candidates
group by category, status
