-- One row per rating, with its item's category and group.
-- when: rater
select
    ratings.item_id,
    ratings.rater,
    ratings.score,
    ratings.weight,
    listed_items.category,
    listed_items.group_key,
    listed_items.group_digest
from ratings
inner join listed_items on ratings.item_id = listed_items.item_id
