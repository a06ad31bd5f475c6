"""The default method: a network and boosted trees that have learned from builds half hidden in fog."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Network, Weights, sigmoid, softmax
from mimicraft.fitting.trees import Trees
from mimicraft.openings.evidence import Evidence
from mimicraft.openings.predictor import AHEAD, Outlook

LATEST = 3  # in horizons; later than that, time stands still
UNTOLD_COVERAGE = 0.4
OVERDUE = 0.02  # how much less likely an opening is when something that it always has was not built
EXACT_GAP, ROUGH_GAP = 1 / 72, 1 / 12  # in horizons: how far apart two times must be to be in a clear order


@dataclass(frozen=True)
class Features:
    horizon: float  # seconds: about how long an opening lasts
    first: NDArray[np.intp]  # the pairs of items whose order is an input
    second: NDArray[np.intp]

    def __call__(self, evidence: Evidence) -> Weights:
        known, exact = evidence.by < np.inf, evidence.exact
        now = np.minimum(evidence.time / self.horizon, LATEST)[:, None]
        told = evidence.coverage[:, None] >= 0
        coverage = np.where(told, evidence.coverage[:, None], UNTOLD_COVERAGE)
        by = np.minimum(evidence.by / self.horizon, now)
        # Absence is evidence only as far as one has scouted: what is unseen comes later with that chance.
        sure = np.where(known, 1, coverage)
        gap = np.where(known > exact, np.float32(ROUGH_GAP), np.float32(EXACT_GAP))
        three = np.array([by, gap, sure])
        a, b = three.take(self.first, 2), three.take(self.second, 2)
        order = np.tanh((b[0] - a[0]) / np.maximum(a[1], b[1])) * a[2] * b[2]
        each = (known, exact, known * (3.6 * by - 1), ~known * coverage * 2.4 * now)
        return np.concatenate(
            [*each, order, 2.4 * now - 1, coverage, coverage == 1, told], 1, dtype=np.float32
        )


@dataclass(frozen=True)
class Fog:
    name: ClassVar[str] = "fog"

    features: Features
    network: Network
    trees: Trees | None  # one opening needs none
    forecaster: Network  # gives each item's hazard in each span of AHEAD, then the next building
    deadlines: Weights  # (openings, items): seconds by which every game of an opening had the item

    def openings(self, evidence: Evidence) -> Weights:
        features = self.features(evidence)
        chances = softmax(self.network(features))
        if self.trees:
            chances = (chances + 2 * softmax(self.trees(features))) / 3
        # No game teaches what a build means that is like none of them, but its absences still speak.
        absent = (evidence.by == np.inf) & (evidence.coverage == 1)[:, None]
        if absent.any():
            chances[(absent[:, None] & (evidence.time[:, None, None] > self.deadlines)).any(axis=2)] *= (
                OVERDUE
            )
        return chances

    def outlook(self, evidence: Evidence) -> Outlook:
        hazards, following = split_forecast(self.forecaster(self.features(evidence)))
        return Outlook(1 - np.cumprod(1 - sigmoid(hazards), axis=2), softmax(following))

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        trees = saved["trees"] and Trees(**saved["trees"])
        return cls(
            Features(**saved["features"]),
            Network(**saved["network"]),
            trees,
            Network(**saved["forecaster"]),
            saved["deadlines"],
        )


def split_forecast(outputs: Weights) -> tuple[Weights, Weights]:
    by_item = outputs.reshape(len(outputs), -1, len(AHEAD) + 1)
    return by_item[:, :, :-1], by_item[:, :, -1]
