-- One row per menu and held item, with the error of its prediction.
-- key: menu, item_id
select
    menu,
    item_id,
    group_digest,
    category,
    target,
    prediction,
    (prediction - target) * (prediction - target) as squared_error,  -- (prediction - target)².
    abs(prediction - target) as absolute_error  -- |prediction - target|.
from predictions
