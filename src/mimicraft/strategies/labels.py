"""Synnaeve's labels: a build has an opening if its timings fall in an early cluster of that opening's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mimicraft.records.builds import Build
from mimicraft.rules.tree import Floats, Mask

OTHER = "Other"


def log_timings(builds: Sequence[Build], timings: Sequence[str]) -> tuple[Mask, Floats]:
    """The builds that have all the timings, and the logs of those: a late game's spread is no evidence."""
    times = np.array([[build.timings.get(name, np.inf) for name in timings] for build in builds])
    whole = np.isfinite(times.reshape(-1, len(timings))).all(axis=1)
    return whole, np.log(times.reshape(-1, len(timings))[whole].clip(1))


@dataclass(frozen=True)
class Mixture:
    name: str
    timings: list[str]
    weights: Floats  # (clusters,)
    means: Floats  # (clusters, timings)
    covariances: Floats
    early: Mask  # the clusters that take the label

    def holds(self, builds: Sequence[Build]) -> Mask:
        whole, points = log_timings(builds, self.timings)
        apart = points[:, None] - self.means
        squares = np.einsum("bci,cij,bcj->bc", apart, np.linalg.inv(self.covariances), apart)
        nearest = (2 * np.log(self.weights) - np.linalg.slogdet(self.covariances)[1] - squares).argmax(axis=1)
        # A wide late cluster also has the extremes: the very early are the opening, the very late are not.
        sooner = (apart[:, self.early].max(axis=2) <= 0).any(axis=1)
        reach = 3 * np.sqrt(self.covariances.diagonal(axis1=1, axis2=2))
        in_time = (apart - reach).max(axis=2)[np.arange(len(points)), nearest] <= 0
        holds = whole.copy()
        holds[whole] = self.early[nearest] & in_time | sooner
        return holds


@dataclass(frozen=True)
class Labels:
    mixtures: list[Mixture]

    @property
    def names(self) -> list[str]:
        return [*(mixture.name for mixture in self.mixtures), OTHER]

    def all_labels(self, builds: Sequence[Build]) -> list[tuple[str, ...]]:
        """Each build's openings, which may be several or none."""
        holds = [(mixture.name, mixture.holds(builds)) for mixture in self.mixtures]
        return [tuple(name for name, mask in holds if mask[i]) for i in range(len(builds))]

    def assign(self, builds: Sequence[Build]) -> list[str]:
        """Each build's main opening: of those that it has, the first in the file."""
        return [next(iter(labels), OTHER) for labels in self.all_labels(builds)]

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls([Mixture(**mixture) for mixture in saved["mixtures"]])
