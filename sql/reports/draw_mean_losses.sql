-- One row per menu and weighting: the held MSE, averaged over draws.
-- key: menu, weighting
select
    menu,
    weighting,
    avg(mean_loss) as mean_loss
from draw_measures
where loss = 'squared'
group by menu, weighting
