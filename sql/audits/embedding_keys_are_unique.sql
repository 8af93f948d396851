-- The second table holds one embedding for each key.
-- error: embedding.key: "{embedding_key}" has {n_rows} rows in the embedding table. Keep one.
select
    embedding_key,
    count(*) as n_rows
from embeddings
where embedding_key is not null
group by embedding_key
having count(*) > 1
