"""The figures of Gemine's thesis, drawn by Plotly in the browser."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mimicraft.records.builds import Build
from mimicraft.rules.tree import Floats
from mimicraft.strategies.centroids import count_orders

PREDICTED, BUILT = ("CommandCenter", "Barracks", "Marine"), ("Barracks", "Factory", "Starport")
TIMES = np.arange(5, 481, 5, dtype=np.float32)
LARGEST_ERROR = 5
COLOURS = ("#ff8a3d", "#56b4e9", "#5fd38d", "#cc79c8", "#f0e442", "#c9d6ff", "#e8e8e8", "#d55e00")
Figure = dict[str, Any]


def script() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())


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
    return _figure(bars, "Predicted less true count", "States (%)")


def dendrogram(links: Sequence[tuple[list[float], list[float]]]) -> Figure:
    x, y = ([value for link in links for value in (*link[axis], None)] for axis in range(2))
    figure = _figure(
        [{"x": x, "y": y, "mode": "lines", "hoverinfo": "y"}], "Groups of games", "Ward's distance"
    )
    figure["layout"]["xaxis"] |= {"showticklabels": False, "showgrid": False}
    return figure


def buildings(
    item: str, teacher: Mapping[str, Sequence[Build]], pupil: Mapping[str, Sequence[Build]]
) -> Figure:
    lines = [
        {
            "name": f"{name}, {who}",
            "x": (TIMES / 60).tolist(),
            "y": count_orders(builds, [item], TIMES).mean(axis=0).ravel().tolist(),
            "line": {"color": COLOURS[at % len(COLOURS)], "dash": dash},
        }
        for who, dash, strategies in (("expert", "solid", teacher), ("learned", "dot", pupil))
        for at, (name, builds) in enumerate(strategies.items())
        if builds
    ]
    return _figure(lines, "Minutes", f"{item}, mean number started")


def frequencies(shares: Sequence[dict[str, Any]]) -> Figure:
    bars = [
        {"type": "bar", "name": who, "x": [s["name"] for s in shares], "y": [100 * s[key] for s in shares]}
        for who, key in (("expert", "teacher"), ("learned", "learned"))
    ]
    return _figure(bars, "", "Games (%)")


def _figure(traces: list[dict[str, Any]], across: str, up: str) -> Figure:
    layout: dict[str, Any] = {
        axis: {"title": {"text": text}, "gridcolor": "#2b2f35", "automargin": True}
        for axis, text in (("xaxis", across), ("yaxis", up))
    }
    layout |= dict.fromkeys(("paper_bgcolor", "plot_bgcolor"), "rgba(0,0,0,0)")
    layout |= {"font": {"color": "#e8e8e8"}, "colorway": COLOURS, "height": 300, "margin": {"t": 10, "r": 10}}
    return {"data": traces, "layout": layout}
