-- With the user's own evaluation weights, every category has one.
-- when: custom
-- error: categories."{category}".weight: allocation.weighting is "custom", but this category has
--   no weight. Give it one; 0 leaves it out of the loss.
select category
from {{ "offered_categories" if has.plan and has.model and has.unrated else "categories" }}
where custom_weight is null
