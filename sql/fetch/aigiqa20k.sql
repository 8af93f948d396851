-- One row per image of AIGIQA-20K, with its prompt, generator and mean opinion score.
-- The workbooks hold every name and prompt, but only the training one holds scores.
-- key: name
with later_images as (
    select
        name,
        prompt
    from info_val
    union all
    select
        name,
        prompt
    from info_test
),

later_scores as (
    select
        impath,
        mos
    from scores_val
    union all
    select
        impath,
        mos
    from scores_test
),

images as (
    select
        name,
        prompt,
        mos
    from info_train
    union all
    select
        later_images.name,
        later_images.prompt,
        later_scores.mos
    from later_images
    inner join later_scores
        on later_images.name = split_part(later_scores.impath, '/', -1)
)

select
    name,
    prompt,
    regexp_replace(name, '_[^_]*$', '') as generator,  -- The name up to its last underscore.
    cast(mos as double) as mos  -- Mean opinion score, from 0 to 5.
from images
order by name
