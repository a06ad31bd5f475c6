"""Find a set of builds' strategies, by either method, and say how common and how good each is."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mimicraft.errors import InputError
from mimicraft.intervals import wilson
from mimicraft.records.builds import Build
from mimicraft.rules import Rules
from mimicraft.rules.tree import Floats
from mimicraft.spelling import plain
from mimicraft.strategies.centroids import Centroids
from mimicraft.strategies.definitions import Definition
from mimicraft.strategies.labels import OTHER, Labels

EARLY_SECONDS = 300
TYPICAL_OF = 500  # builds


@dataclass(frozen=True)
class Strategies:
    """`listed` has, for each strategy: name, share, games, win_rate, interval and a typical build."""

    sorter: Centroids | Labels | None  # none where the games came with labels
    listed: list[dict[str, Any]]
    dendrogram: dict[str, Any] | None = None

    @property
    def names(self) -> list[str]:
        return [strategy["name"] for strategy in self.listed]

    @property
    def shares(self) -> Floats:
        return np.array([strategy["share"] for strategy in self.listed])

    def weighted(self, names: Sequence[str], weights: Sequence[float]) -> Self:
        """With shares of the games' weight, given each game's strategy."""
        totals = np.bincount([self.names.index(name) for name in names], weights) / sum(weights)
        return replace(
            self, listed=[s | {"share": float(n)} for s, n in zip(self.listed, totals, strict=True)]
        )

    def find(self, name: str) -> str:
        return find_strategy(name, self.names)

    def draw(self, count: int, rng: np.random.Generator) -> list[str]:
        return draw_evenly(dict(zip(self.names, self.shares, strict=True)), count, rng)

    def labels(self, builds: Sequence[Build]) -> list[tuple[str, ...]]:
        if self.sorter:
            return [(name,) for name in self.sorter.assign(builds)]
        if any(build.labels is None for build in builds):
            raise InputError("the model learned a table's own labels, and these games have none")
        return [build.labels or (OTHER,) for build in builds]

    def labelled(self, builds: Sequence[Build]) -> list[Build]:
        return [build._replace(labels=own) for build, own in zip(builds, self.labels(builds), strict=True)]

    def sort(self, builds: Sequence[Build]) -> dict[str, list[Build]]:
        """The builds of each strategy, by the first label of each."""
        groups = {name: list[Build]() for name in self.names}
        for build, labels in zip(builds, self.labels(builds), strict=True):
            groups.setdefault(labels[0], []).append(build)
        return groups

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        sorter = saved["sorter"] and (Labels if "mixtures" in saved["sorter"] else Centroids).from_dict(
            saved["sorter"]
        )
        return cls(sorter, saved["listed"], saved["dendrogram"])


def find_strategy(name: str, known: Sequence[str]) -> str:
    """By its name, or by a part that only one name has."""
    names = [name] if name in known else [own for own in known if plain(own) == plain(name)]
    if len(names := names or [own for own in known if plain(name) in plain(own)]) == 1:
        return names[0]
    cause = "fits several strategies" if names else "is not one of the strategies"
    raise InputError(f"{name!r} {cause}: {'; '.join(names or known)}")


def draw_evenly(shares: dict[str, float], count: int, rng: np.random.Generator) -> list[str]:
    """By their shares, and evenly, so that a batch has the right mix."""
    spots, names = rng.permutation(np.arange(count) + rng.random()) / max(count, 1), list(shares)
    return [names[i] for i in np.searchsorted(np.cumsum([*shares.values()])[:-1], spots, side="right")]


def by_clusters(
    builds: Sequence[Build],
    rules: Rules | None,
    count: int | None = None,
    until: float = EARLY_SECONDS,
    seed: int = 0,
) -> Strategies:
    from mimicraft.strategies.clustering import cluster

    centroids, dendrogram = cluster(builds, rules, count, until, seed)
    return Strategies(centroids, _listed(builds, centroids.assign(builds), until), dendrogram)


def by_labels(builds: Sequence[Build]) -> Strategies:
    """For builds that came with labels."""
    return Strategies(
        None, _listed(builds, [next(iter(b.labels or ()), OTHER) for b in builds], EARLY_SECONDS)
    )


def by_openings(
    builds: Sequence[Build], definitions: Sequence[Definition], until: float = EARLY_SECONDS, seed: int = 0
) -> Strategies:
    from mimicraft.strategies.labelling import fit_labels

    labels = fit_labels(builds, definitions, seed)
    carried = Counter(label for own in labels.all_labels(builds) for label in own)
    listed = _listed(builds, labels.assign(builds), until)
    return Strategies(labels, [s | {"labelled": carried.get(s["name"], s["games"])} for s in listed])


def _listed(builds: Sequence[Build], names: Sequence[str], until: float) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for build, name in zip(builds, names, strict=True):
        groups[name].append(build)
    return [
        {"name": name, "share": len(group) / len(builds), "games": len(group)}
        | record_of(group)
        | {"build": [order.brief() for order in _typical(group, until).orders if order.time <= until]}
        for name, group in sorted(groups.items(), key=lambda entry: (-len(entry[1]), entry[0]))
    ]


def record_of(builds: Sequence[Build]) -> dict[str, Any]:
    results = Counter(build.result for build in builds if build.result)
    wins, games = results["win"] + results["tie"] / 2, results.total()
    return {"win_rate": wins / games if games else None, "interval": list(wilson(wins, games))}


def _typical(builds: Sequence[Build], until: float) -> Build:
    """A real game, since an average of builds need not be playable: the nearest to the median timings."""
    builds = builds[:TYPICAL_OF]
    names = sorted({name for build in builds for name in build.timings})
    times = np.array([[build.timings.get(name, until) for name in names] for build in builds]).clip(max=until)
    return builds[int(np.abs(times - np.median(times, axis=0)).sum(axis=1).argmin())]
