"""How well openings are predicted."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mimicraft.fitting.network import Weights
from mimicraft.openings.evidence import Clue, clues
from mimicraft.openings.model import DOUBT, OpeningModel
from mimicraft.records.builds import Build
from mimicraft.rules.tree import Mask
from mimicraft.strategies.labels import OTHER

BINS = 10


def glimpse(build: Build, time: float, coverage: float | None, rng: np.random.Generator) -> list[Clue]:
    """What the opponent had seen by a time or, for a `coverage`, a random share of what had been started."""
    if coverage is None:
        return clues(build.scouted or (), time)
    return clues(
        {name: start for name, start in sorted(build.timings.items()) if rng.random() < coverage}, time
    )


def truth(model: OpeningModel, builds: Sequence[Build]) -> Mask:
    return np.array([[name in (build.labels or (OTHER,)) for name in model.prior] for build in builds])


def score(
    model: OpeningModel, builds: Sequence[Build], time: float, coverage: float | None
) -> dict[str, Any] | None:
    """Over the games that lasted until `time`, if any did. Any of a game's labels is a right answer."""
    if not (builds := [build for build in builds if (build.seconds or time) >= time]):
        return None
    rng, right = np.random.default_rng(0), truth(model, builds)
    chances = model.chances([glimpse(b, time, coverage, rng) for b in builds], [time] * len(builds), coverage)
    prior = np.broadcast_to(list(model.prior.values()), chances.shape)
    return {
        "time": time,
        "coverage": coverage,
        "games": len(builds),
        "accuracy": float(hits(chances, right).mean()),
        "log_loss": log_loss(chances, right),
        "prior_accuracy": float(hits(prior, right).mean()),
        "prior_log_loss": log_loss(prior, right),
    }


def hits(chances: Weights, right: Mask) -> Mask:
    hit: Mask = right[np.arange(len(right)), chances.argmax(axis=1)]
    return hit


def log_loss(chances: Weights, right: Mask) -> float:
    """An opening that the model never met costs what its least likely one can."""
    return float(-np.log((chances * right).sum(axis=1).clip(DOUBT / right.shape[1])).mean())


def calibration_error(confidence: Weights, hit: Mask) -> float:
    """Expected calibration error: how far the top probability is from how often it is right."""
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, confidence - hit)).sum() / len(hit))
