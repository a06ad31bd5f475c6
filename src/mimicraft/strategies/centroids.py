"""Gemine's clustering space, and the strategies in it. A game belongs to the nearest centroid."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mimicraft.records.builds import Build

CHUNK = 2000

Points = NDArray[np.float32]


@dataclass(frozen=True)
class Space:
    """How many of each item had been ordered at each time, standardised."""

    items: list[str]
    times: Points
    mean: Points  # (times, items)
    spread: Points

    def points(self, builds: Sequence[Build]) -> Points:
        """(builds, times, items)"""
        return (count_orders(builds, self.items, self.times) - self.mean) / self.spread


def count_orders(builds: Sequence[Build], items: Sequence[str], times: Points) -> Points:
    index, last = {item: i for i, item in enumerate(items)}, float(times[-1])
    rows = [
        (number, order.time, index[order.item])
        for number, build in enumerate(builds)
        for order in build.orders
        if order.time <= last and order.item in index
    ]
    number, time, item = np.array(rows, np.float32).reshape(-1, 3).T
    counts = np.zeros((len(builds), len(times), len(items)), np.float32)
    np.add.at(counts, (number.astype(int), np.searchsorted(times, time), item.astype(int)), 1)
    return counts.cumsum(axis=1)


@dataclass(frozen=True)
class Centroids:
    names: list[str]
    space: Space
    centres: Points  # (strategies, times, items)

    def distances(self, builds: Sequence[Build]) -> Points:
        """(builds, strategies), squared. A game that ended early is compared as far as it went."""
        parts = [np.empty((0, len(self.names)), np.float32)]
        for first in range(0, len(builds), CHUNK):
            chunk = builds[first : first + CHUNK]
            points = self.space.points(chunk)
            played = self.space.times <= np.array([build.seconds or np.inf for build in chunk])[:, None]
            apart = [(np.square(points - centre).sum(axis=2) * played).sum(axis=1) for centre in self.centres]
            parts.append(np.column_stack(apart))
        return np.concatenate(parts)

    def assign(self, builds: Sequence[Build]) -> list[str]:
        return [self.names[nearest] for nearest in self.distances(builds).argmin(axis=1)]

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls(saved["names"], Space(**saved["space"]), saved["centres"])
