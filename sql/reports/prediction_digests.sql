-- One row per menu that the user's predictions cover, so that a later run can tell if they have
-- stayed the same while the menu changed.
-- key: menu
select
    menu_digests.menu,
    menu_digests.menu_digest,
    sha256(string_agg(
        predicted.item_id || ':' || predicted.prediction, ','
        order by predicted.draw, predicted.menu, predicted.item_id
    )) as prediction_digest  -- Of the held items' ids and their predictions.
from given_predictions as predicted
inner join menu_digests on predicted.digest_name = menu_digests.menu
group by menu_digests.menu, menu_digests.menu_digest
