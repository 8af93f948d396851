-- A SIMULATED table of systems that all answer the same prompts. Judges score every item, and
-- people those of a few prompts. Every value is a hash. Names in braces are filled in by simulated.py.
create view simulated as
with scored as (
    select
        i,
        i // {systems} as p,
        i % {systems} as s,
        3 + 0.03 * s + 0.5 * normal(p, 'prompt') + 0.6 * normal(i, 'item') as score
    from range({rows}) as rows (i)
)

select
    printf('item_%09d', i) as name,
    printf('prompt_%08d', p) as prompt,
    printf('simulated_%03d', s + 1) as generator,
    round(score + 0.5 * normal(i, 'judge'), 4) as judge,
    case when p % ({rows} // {systems} // {rated_prompts}) = 0 then round(score, 2) end as mos
from scored;
