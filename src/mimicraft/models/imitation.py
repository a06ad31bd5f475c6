"""How like its teacher a model plays, as chapter 4 of Gemine's thesis measures it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mimicraft.models.model import Model, steering
from mimicraft.production.counts import Counts
from mimicraft.records.builds import Build
from mimicraft.records.sides import Side, sampled
from mimicraft.rules import Rules
from mimicraft.rules.tree import Floats
from mimicraft.strategies.clustering import Twigs, cluster, twigs
from mimicraft.strategies.summary import EARLY_SECONDS


class Likeness(NamedTuple):
    """Every game counts under the strategy with the nearest centroid, whatever the player meant to play."""

    teacher: dict[str, list[Build]]
    pupil: dict[str, list[Build]]

    @property
    def shares(self) -> list[dict[str, Any]]:
        taught, played = (sum(map(len, builds.values())) for builds in self)
        return [
            {"name": name, "teacher": len(builds) / taught, "learned": len(self.pupil[name]) / played}
            for name, builds in self.teacher.items()
        ]

    @property
    def distance(self) -> float:
        """The total variation between the two mixes of strategies."""
        return float(sum(abs(share["teacher"] - share["learned"]) for share in self.shares) / 2)


def compare(model: Model, teacher: Sequence[Side], pupil: Sequence[Side]) -> Likeness:
    own = model.production

    return Likeness(
        *(own.strategies.sort([side.build(own.rules) for side in sides]) for sides in (teacher, pupil))
    )


def count_errors(model: Model, sides: Sequence[Side], items: Sequence[str]) -> dict[str, Floats]:
    """A `counts` model's prediction less the true count, in each state of the games held out."""
    own, told = model.production, steering(model.production.strategies, model.openings)
    assert isinstance(own.learner, Counts)
    held_out = [side for side in sides if side.id not in model.games]
    states = np.array(
        [own.learner.features(state, told) for side in held_out for state in sampled(side, own.rules)]
    )
    predicted, index = states.copy(), model.state().tree.index
    predicted[:, own.learner.variables] = own.learner.predict(states)
    return {item: (predicted - states)[:, index[item]] for item in items}


def dendrogram(sides: Sequence[Side], rules: Rules) -> Twigs:
    builds = [side.build(rules) for side in sides]
    return twigs(cluster(builds, rules, 1, EARLY_SECONDS, 0)[0], builds)
