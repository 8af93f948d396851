-- One row per menu and held category.
-- key: menu, category
-- stored: it takes a pass over all predictions.
select
    menu,
    category,
    count(*) as n_items,
    avg(squared_error) as mse,  -- Mean squared error on held items.
    avg(absolute_error) as mae  -- Mean absolute error on held items.
from item_losses
group by menu, category
