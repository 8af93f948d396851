-- No judge is a copy of the human score under another name.
-- error: judges.{judge}: it equals the human score, up to scale, on every rated item, and has no
--   value for any unrated one, so it is made from the target. Name an automatic score instead, or
--   remove it.
-- when: compare, judges
with copies as (
    {% for judge in judges %}
        select
            {{ judge.name }} as judge,
            {{ loop.index }} as term_rank
        from rated_items
        having
            count({{ judge.column }}) >= 10
            and abs(corr({{ judge.column }}, target)) between 1 - 1e-9 and 2
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select copies.judge
from copies
where not exists (
    select 1 from cell_terms
    where cell_terms.term_rank = copies.term_rank and cell_terms.rated_share < 1
)
