"""Both studies in hand-tuned Polars and NumPy.

    python polars_studies.py TABLE SMALLER_BUDGET LARGER_BUDGET ITEMS

Each distinct prompt is hashed once, order comes from 64 bits of a digest, features are computed
only for rows that are used, and category intercepts are absorbed.
"""

import json
import sys
from hashlib import sha256

import numpy as np
import polars as pl
from scipy.special import stdtrit

path = sys.argv[1]
smaller, larger, n_items = map(int, sys.argv[2:])
table = pl.read_csv(path) if path.endswith(".csv") else pl.read_parquet(path)


def keys(salt, texts):
    parts = []
    for start in range(0, len(texts), 20_000):
        chunk = (salt + texts.slice(start, 20_000)).cast(pl.Binary).to_list()
        digests = b"".join([sha256(text).digest() for text in chunk])
        parts.append(np.frombuffer(digests, ">u8")[::4].astype(np.uint64))
    return np.concatenate(parts)


first, category = table.with_row_index("row").select(
    first=pl.col("row").min().over("prompt"),
    category=pl.col("generator").cast(pl.Categorical).to_physical(),
)
first, category = first.to_numpy(), category.to_numpy().astype(np.intp)
n_categories = category.max() + 1
distinct = np.flatnonzero(first == np.arange(len(first)))
rank = np.empty(len(first), np.intp)
order = keys("budget20261107:", table["prompt"].gather(distinct)).argsort()
rank[distinct[order]] = np.arange(len(distinct))
group = rank[first]
is_pool = group < len(distinct) * 4 // 5
pool, held = np.flatnonzero(is_pool), np.flatnonzero(~is_pool)
pool = pool[keys("allocation20261108:", table["name"].gather(pool)).argsort()]
queue = pl.DataFrame({"row": pool, "category": category[pool]})
menus = {
    f"groups_{smaller}": np.flatnonzero(group < smaller),
    f"groups_{larger}": np.flatnonzero(group < larger),
    "uniform": pool[:n_items],
    "balanced": queue.group_by("category").head(n_items // n_categories)["row"].to_numpy(),
}


def values(rows):
    """Return the features, with the target last."""
    width, height = pl.col("width"), pl.col("height")
    columns = table[rows].select(
        "guidance",
        pl.col("iterations").log1p(),
        (width * height).log().alias("pixels"),
        pl.col("prompt").str.count_matches(r"\S+").log1p(),
        (width / height).log().alias("aspect"),
        pl.col("^extra_.*$"),
        "mos",
    )
    return columns.to_numpy()


def category_means(codes, column):
    return np.bincount(codes, column) / np.bincount(codes)


answers, errors = {}, {}
held_values, held_category = values(held), category[held]
for menu, rows in menus.items():
    z, codes = values(rows), category[rows]
    means = np.column_stack([category_means(codes, column) for column in z.T])
    z = z - means[codes]
    gram = z.T @ z
    weights = np.append(np.linalg.solve(gram[:-1, :-1], gram[:-1, -1]), -1)
    errors[menu] = error = held_values @ weights - (means @ weights)[held_category]
    answers[f"{menu} mse"] = (error**2).mean()
    answers[f"{menu} mae"] = np.abs(error).mean()
    answers[f"{menu} equal_category_mse"] = category_means(held_category, error**2).mean()


def contrast(name, estimate, se, df):
    low, high = estimate + np.array([-se, se]) * stdtrit(df, 0.975)
    found = {"estimate": estimate, "se": se, "ci_low": low, "ci_high": high}
    answers.update({f"{name} {key}": value for key, value in found.items()})


cluster = group[held] - group[held].min()
g = cluster.max() + 1
for name, loss in {"squared": np.square, "absolute": np.abs}.items():
    d = loss(errors[f"groups_{larger}"]) - loss(errors[f"groups_{smaller}"])
    se = np.linalg.norm(np.bincount(cluster, d - d.mean())) * np.sqrt(g / (g - 1)) / len(d)
    contrast(f"groups_{larger} {name} item", d.mean(), se, g - 1)
d = category_means(held_category, errors["balanced"] ** 2 - errors["uniform"] ** 2)
df = len(d) - 1
contrast("balanced squared category", d.mean(), np.linalg.norm(d - d.mean()) / df, df)
print(json.dumps(answers))
