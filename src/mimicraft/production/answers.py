"""What players add to their build on learning of an enemy item, such as Turrets after a Dark Shrine."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Weights
from mimicraft.rules.tree import Floats, Mask, TechTree

LAG = 12  # steps of a variant, from the sighting to the count
LEAST_GAMES, SURE = 6, 3.5  # standard errors; thousands of pairs are tried
LEAST_EXTRA, LEAST_RISE = 0.25, 0.5  # in orders, and as a share of the usual count


@dataclass(frozen=True)
class Answers:
    extra: Weights  # (enemy items, items): how many more than usual, on average
    needs: Mask  # (items, items): the buildings that each depends on

    def to(self, known: Floats, made: Weights, luck: Floats) -> Weights:
        """How many more of each item to have. `luck` rounds, so that a half is every other game."""
        extra = np.floor(self.extra[known > 0].max(axis=0, initial=0) + luck)
        answer: Weights = np.maximum(extra, self.needs[extra > made].any(axis=0) & (made == 0))
        return answer.astype(np.float32)

    @classmethod
    def fit(
        cls, counts: Weights, usual: Weights, known: Mask, tree: TechTree, items: NDArray[np.intp]
    ) -> Self:
        """The first three are (games, times, items); `usual` is the average of each game's strategy."""
        more, extra = counts - usual, np.zeros((known.shape[2], len(items)), np.float32)
        spread = np.sqrt(np.nansum(more**2, axis=0) / np.isfinite(more).sum(axis=0).clip(1))
        for enemy, when in enumerate(known[:, :-LAG].argmax(axis=1).T):
            games = np.flatnonzero((when > 0) & np.isfinite(counts[np.arange(len(when)), when + LAG, 0]))
            if len(games) >= LEAST_GAMES:
                rows = games, when[games] + LAG
                mean, noise = (
                    more[rows].mean(axis=0),
                    np.maximum(more[rows].std(axis=0), spread[rows[1]].mean(0)),
                )
                least = np.maximum(LEAST_RISE * usual[rows].mean(axis=0), LEAST_EXTRA)
                extra[enemy] = mean * (mean > np.maximum(least, SURE * noise / np.sqrt(len(games))))
        own = [tree.items[i] for i in items]
        needs = [
            [b is not a and b.kind == "building" and b.name in tree.rules.implied(a.name) for b in own]
            for a in own
        ]
        return cls(extra, np.array(needs))
