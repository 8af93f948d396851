-- One row: Krippendorff's alpha, over the items that have two raters or more.
with paired as (
    select * from rater_cells
    qualify count(*) over (partition by item_id) > 1
),

-- The ordinal distance between two scores is the difference of their mid-ranks.
ranks as (
    select
        score,
        sum(count(*)) over (order by score) - count(*) / 2 as mid_rank
    from paired
    group by score
),

units as (
    select
        count(*) as n,
        var_samp(paired.score) as score_variance,
        var_samp(ranks.mid_rank) as mid_rank_variance
    from paired
    inner join ranks on paired.score = ranks.score
    group by paired.item_id
),

overall as (
    select
        var_samp(paired.score) as score_variance,
        var_samp(ranks.mid_rank) as mid_rank_variance
    from paired
    inner join ranks on paired.score = ranks.score
)

select
    1 - sum(units.n * units.score_variance) / nullif(sum(units.n * overall.score_variance), 0)
        as alpha,  -- Krippendorff's alpha, with the interval distance.
    1 - sum(units.n * units.mid_rank_variance) / nullif(sum(units.n * overall.mid_rank_variance), 0)
        as ordinal_alpha  -- Krippendorff's alpha, with the ordinal distance.
from units
cross join overall
