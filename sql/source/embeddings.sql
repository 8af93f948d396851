-- One row per row of the second table that holds the embeddings.
-- key: embedding_key
-- when: embedding_table
-- reads: embedding_rows
-- stored: the table is read only once.
select
    {{ roles.embedding_rows.embedding_key }} as embedding_key,  -- The item id or group key that it belongs to.
    {{ roles.embedding_rows.embedding }} as embedding  -- A block of features, as one list.
from embedding_rows
