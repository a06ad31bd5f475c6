"""Charts, as the data that Plotly draws in the browser."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mimicraft.models.survey import TIMES, Curve, Sharpening
from mimicraft.records.builds import Build
from mimicraft.report.pages import COLOURS
from mimicraft.rules.tree import Floats
from mimicraft.strategies.centroids import count_orders
from mimicraft.strategies.clustering import Twigs
from mimicraft.strategies.summary import Strategies

Figure = dict[str, Any]
Groups = Mapping[str, Sequence[Build]]

INK, FAINT = "#e8e8e8", "#2b2f35"
LEAST_GAMES = 3  # that are still going, for a mean to be drawn


def label(text: str) -> str:
    """Plotly reads tags in its labels."""
    return html.escape(text, quote=False)


def figure(traces: list[dict[str, Any]], across: str, up: str, legend: bool = False) -> Figure:
    layout: dict[str, Any] = {
        # Fixed, so that a finger on a chart scrolls the page.
        axis: {
            "title": {"text": text, "standoff": 6},
            "gridcolor": FAINT,
            "zerolinecolor": FAINT,
            "automargin": True,
            "fixedrange": True,
        }
        for axis, text in (("xaxis", across), ("yaxis", up))
    }
    layout |= dict.fromkeys(("paper_bgcolor", "plot_bgcolor"), "rgba(0,0,0,0)")
    layout |= {
        "font": {"color": INK},
        "colorway": COLOURS,
        "height": 340 if legend else 220,
        "dragmode": False,
    }
    layout |= {"margin": dict.fromkeys("trbl", 10), "showlegend": legend, "hoverlabel": {"namelength": -1}}
    return {
        "data": traces,
        "layout": layout | {"legend": {"orientation": "h", "y": 1.02, "yanchor": "bottom"}},
    }


def dendrogram(top: Twigs, strategies: Strategies) -> Figure:
    x, y = ([value for link in top.links for value in (*link[axis], None)] for axis in range(2))
    counts = [[len(builds) for builds in strategies.sort(leaf).values()] for leaf in top.leaves]
    commonest = [own.index(max(own)) for own in counts]
    leaves = {
        "x": [5 + 10 * at for at in range(len(counts))],
        "y": [0] * len(counts),
        "mode": "markers",
        "marker": {
            "color": [_colour(at) for at in commonest],
            "symbol": ["square" if at < len(COLOURS) else "circle" for at in commonest],
            "size": 9,
        },
        "text": [
            f"{sum(own)} games, most of them {label(strategies.names[at])}"
            for own, at in zip(counts, commonest, strict=True)
        ],
        "hoverinfo": "text",
    }
    tree = {"x": x, "y": y, "mode": "lines", "line": {"color": "#a9afb8", "width": 1}, "hoverinfo": "skip"}
    drawn = figure([tree, leaves], "", "Ward's distance")
    drawn["layout"]["xaxis"] |= {"visible": False}
    return drawn


def over_time(item: str, groups: Groups, pupil: Groups | None = None) -> Figure:
    lines = []
    for dash, strategies in (("solid", groups), ("dot", pupil or {})):
        for at, (name, builds) in enumerate(strategies.items()):
            going = np.array([build.seconds or np.inf for build in builds])[:, None] >= TIMES
            means = (count_orders(builds, [item], TIMES)[:, :, 0] * going).sum(axis=0) / going.sum(
                axis=0
            ).clip(1)
            enough = going.sum(axis=0) >= min(LEAST_GAMES, max(len(builds), 1))
            lines.append(
                _line(
                    np.where(enough, means, np.nan),
                    name,
                    {"color": _colour(at), "dash": dash if at < len(COLOURS) else "dash"},
                )
            )
    return figure(lines, "Minutes", "")


def sharpening(curves: Sharpening) -> Figure:
    dashes = ("solid", "dash", "dashdot", "longdash")
    lines = [
        _line(100 * accuracy, name, {"color": _colour(at), "dash": dashes[at % len(dashes)]}, curves.times)
        for at, (name, accuracy) in enumerate(curves.accuracy.items())
    ]
    lines.append(
        _line(100 * curves.prior, "Always the commonest", {"color": COLOURS[-1], "dash": "dot"}, curves.times)
    )
    drawn = figure(lines, "Minutes", "Right (%)", legend=True)
    drawn["layout"]["yaxis"] |= {"range": [0, 102]}
    return drawn


def plans_over_range(curve: Curve) -> Figure:
    band = [_line(edge, "Players", {"width": 0}) for edge in (curve.low, curve.high)]
    band[1] |= {"fill": "tonexty", "fillcolor": f"{COLOURS[1]}50"}
    plans = [
        _line(plan, "A plan", {"color": COLOURS[0], "width": 1}) | {"opacity": 0.55} for plan in curve.plans
    ]
    return figure(
        [*band, *plans, _line(curve.median, "Players' median", {"color": COLOURS[1], "width": 3})],
        "Minutes",
        "",
    )


def _line(values: Floats, name: str, style: dict[str, Any], times: Any = TIMES) -> dict[str, Any]:
    x, y = np.round(np.asarray(times, float)[: len(values)] / 60, 3), np.round(values.astype(float), 2)
    return {"x": x.tolist(), "y": y.tolist(), "name": label(name), "mode": "lines", "line": style}


def _colour(at: int) -> str:
    return COLOURS[at % len(COLOURS)]
