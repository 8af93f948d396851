-- One row that tells a table from any other, whatever the order of its rows. The scores enter as
-- a weighted sum, so that a copy with fewer decimals is still recognised.
with keyed as (
    select
        target,
        weight,
        sha256(sha256(item_id) || sha256(group_key) || sha256(category)) as item_digest
    from items
)

select
    sha256(string_agg(item_digest, '' order by item_digest)) as keys_sha256,  -- Of all the keys.
    sum(
        target * (1 + cast('0x' || left(item_digest, 4) as integer) / 65536)
    ) as score_checksum,  -- Sum of the scores, each weighted by its item's digest.
    min(weight) = max(weight) as is_unweighted  -- Whether all items weigh the same.
from keyed
