"""The table as the arrays that the scikit-learn peers fit, and their summary of draws."""

import numpy as np
import pandas as pd


def features(table):
    words = table.prompt.map(lambda text: len(text.split()))
    return np.column_stack(
        [
            table.guidance,
            np.log1p(table.iterations),
            np.log(table.width * table.height),
            np.log1p(words),
            np.log(table.width / table.height),
        ]
    )


def with_indicators(table):
    return np.column_stack([pd.get_dummies(table.generator, drop_first=True), features(table)])


def means(menus, losses):
    """Return each menu's mean loss and its standard error, from one row of losses a menu."""
    return {
        f"mean {menu}": [row.mean(), row.std(ddof=1) / np.sqrt(len(row))]
        for menu, row in zip(menus, losses, strict=True)
    }
