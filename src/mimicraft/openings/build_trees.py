"""Synnaeve and Bessière's model: P(Opening | Time, Observations), summed over build trees."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights, softmax
from mimicraft.openings.evidence import Evidence, Times
from mimicraft.openings.predictor import AHEAD, Outlook
from mimicraft.rules.tree import Floats, Mask

LAPLACE = 0.05  # games, added to each couple of a tree and an opening
WIDE_SIGMA, LEAST_SIGMA = 120.0, 25.0  # seconds: where a bell starts, and how narrow it may get


@dataclass(frozen=True)
class BuildTrees:
    name: ClassVar[str] = "build-tree"

    buildings: Mask  # the items that trees are made of
    trees: Mask  # (trees, items)
    prior: Floats  # P(Opening)
    tree_given_opening: Floats  # (trees, openings)
    mean: Floats  # of P(Time | BuildTree, Opening)
    sigma: Floats
    following: Weights  # (trees, items): what was built next

    def _log_joint(self, seen: Mask, time: float) -> tuple[NDArray[np.intp], Floats]:
        """The coherent trees, and log P(BuildTree | Opening) P(Time | BuildTree, Opening) for them."""
        lacking = (~self.trees[:, seen]).sum(axis=1)
        # For an unheard-of build no tree is coherent; those that lack the least stand in.
        trees = np.flatnonzero(lacking == lacking.min())
        bell = -0.5 * ((time - self.mean[trees]) / self.sigma[trees]) ** 2 - np.log(self.sigma[trees])
        return trees, np.log(self.tree_given_opening[trees]) + bell

    def _filter(self, by: Times) -> Floats:
        """Log P(Opening). After each observation, the posterior becomes the prior of the next."""
        belief = np.log(self.prior)
        for time in np.unique(by[self.buildings & (by < np.inf)]):
            belief = belief + np.logaddexp.reduce(self._log_joint(self.buildings & (by <= time), time)[1])
        return belief

    def openings(self, evidence: Evidence) -> Weights:
        return softmax(np.array([self._filter(by) for by in evidence.by]))

    def outlook(self, evidence: Evidence) -> Outlook:
        started = np.zeros((*evidence.by.shape, len(AHEAD)))
        following = np.zeros(evidence.by.shape)
        for row, (by, time) in enumerate(zip(evidence.by, evidence.time, strict=True)):
            for step, ahead in enumerate(AHEAD):
                trees, joint = self._log_joint(self.buildings & (by < np.inf), time + ahead)
                weights = softmax(np.logaddexp.reduce(joint + np.log(self.prior), axis=1))
                # Now, the model's answer is its one likeliest tree.
                started[row, :, step] = (
                    weights @ self.trees[trees] if ahead else self.trees[trees[weights.argmax()]]
                )
                if not ahead:
                    following[row] = weights @ self.following[trees]
        return Outlook(np.maximum.accumulate(started, axis=2), following)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        return cls(**saved)

    @classmethod
    def fit(cls, times: Times, labels: Weights, buildings: Mask) -> Self:
        """Each building that a game starts is one sample of a tree and a time."""
        times = np.where(buildings, times, np.inf)
        game, item = np.nonzero(times < np.inf)
        when, weight = times[game, item, None].astype(float), labels[game]
        grown = np.concatenate([times[game] <= when, np.zeros((1, len(buildings)), bool)])
        packed, tree = np.unique(np.packbits(grown, axis=1), axis=0, return_inverse=True)
        trees, tree = np.unpackbits(packed, axis=1, count=len(buildings)).astype(bool), tree.ravel()[:-1]

        def by_tree(values: Any) -> Floats:
            return np.column_stack([np.bincount(tree, column, len(trees)) for column in values.T])

        count, total = by_tree(weight), by_tree(weight * when)
        pooled = total.sum(axis=1, keepdims=True) / count.sum(axis=1, keepdims=True).clip(1)
        mean = (total + LAPLACE * pooled) / (count + LAPLACE)
        variance = (by_tree(weight * (when - mean[tree]) ** 2) + WIDE_SIGMA**2) / (count + 1)
        later = np.where(grown[:-1], np.inf, times[game])
        following = by_tree((later == later.min(axis=1, keepdims=True)) & (later < np.inf))
        following[0] = np.bincount(times.argmin(axis=1), minlength=len(buildings))  # the empty tree
        return cls(
            buildings,
            trees,
            labels.mean(axis=0).astype(float),
            (count + LAPLACE) / (count + LAPLACE).sum(axis=0),
            mean,
            np.sqrt(variance).clip(LEAST_SIGMA),
            (following / following.sum(axis=1, keepdims=True).clip(1)).astype(np.float32),
        )
