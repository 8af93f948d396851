-- One row per draw, menu, loss and weighting: draw_losses in long form.
-- key: draw, menu, loss, weighting
with measures as (
    select
        draw,
        menu,
        unnest(['squared', 'squared', 'squared', 'absolute', 'absolute', 'absolute']) as loss,
        unnest(['item', 'category', 'custom', 'item', 'category', 'custom']) as weighting,
        unnest([
            mse, equal_category_mse, custom_mse, mae, equal_category_mae, custom_mae
        ]) as mean_loss
    from draw_losses
)

select
    draw,
    menu,
    loss,
    weighting,
    mean_loss  -- The held loss under this weighting.
from measures
where mean_loss is not null
