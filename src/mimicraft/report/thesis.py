"""The figures that only Gemine's thesis has."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mimicraft.report.charts import Figure, figure, label
from mimicraft.rules.tree import Floats

PREDICTED, BUILT = ("CommandCenter", "Barracks", "Marine"), ("Barracks", "Factory", "Starport")
LARGEST_ERROR = 5


def errors(by_item: Mapping[str, Floats]) -> Figure:
    sizes = list(range(-LARGEST_ERROR, LARGEST_ERROR + 1))
    bars = [
        {
            "type": "bar",
            "name": item,
            "x": sizes,
            "y": [100 * (np.rint(off).clip(sizes[0], sizes[-1]) == n).mean() for n in sizes],
        }
        for item, off in by_item.items()
    ]
    return figure(bars, "Predicted less true count", "States (%)", legend=True)


def frequencies(shares: Sequence[dict[str, Any]]) -> Figure:
    bars = [
        {
            "type": "bar",
            "name": who,
            "x": [label(s["name"]) for s in shares],
            "y": [100 * s[key] for s in shares],
        }
        for who, key in (("expert", "teacher"), ("learned", "learned"))
    ]
    return figure(bars, "", "Games (%)", legend=True)
