-- A SIMULATED table with one row for each rating, by raters who each have a bias. Every value is a
-- hash. Names in braces are filled in by simulated.py.
create view simulated as
with placed as (
    select
        i,
        i // {per_item} as item,
        (hash(i // {per_item}) % {raters} + (i % {per_item}) * (1 + item % 7)) % {raters} as r
    from range({rows}) as rows (i)
)

select
    printf('item_%09d', item) as name,
    printf('prompt_%08d', item // 20) as prompt,
    printf('simulated_%03d', item % 20 + 1) as generator,
    printf('rater_%05d', r) as rater,
    round(
        3 + 0.03 * (item % 20) + 0.5 * normal(item // 20, 'prompt') + 0.6 * normal(item, 'item')
        + 0.4 * normal(r, 'bias') + 0.7 * normal(i, 'noise'),
        2
    ) as mos
from placed;
