"""The default learner: a distribution over the next order, and over how long until it is given."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mimicraft.fitting.network import Network, Weights, sigmoid, softmax
from mimicraft.production.answers import Answers
from mimicraft.production.features import Inputs, inputs, snapshot
from mimicraft.production.learner import Intention, Steering
from mimicraft.production.recovery import LONGEST_WAIT, Habits
from mimicraft.production.variants import Variants
from mimicraft.records.state import State
from mimicraft.rules.tree import Floats, Mask, TechTree

DELAYS = np.array(
    [0, 0.15, 0.5, 1, 1.5, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20]
)  # edges of the bins, in seconds
OVERALL_PER_ITEM = 12  # of each item's features, those that the trunk sees as well
RULED_OUT = -30.0
PATIENCE = 1.5  # seconds that an order may be overdue
CATCH_UP = 1.0  # of an order's lateness, how much the next may make up
QUEUED = 1.2  # an order due this soon after it becomes possible is given as soon as it is
SHUNNED = 4.0  # for how long an order that could not be given is not tried again
SHARPEN, PIVOT = 0.5, 0.25  # a building or upgrade with less than this chance gets less still
LIKELY, LONGEST_SAVING = 0.25, 40.0  # with such a chance, an order is worth so many seconds' wait
PULL = 0.8  # towards the variant


@dataclass(frozen=True)
class Next:
    """An item's score is the trunk's own for it, plus the tower's view of that item, weighed by the trunk.

    The tower is the same for every item, so what is learned of common orders serves the rare ones.
    """

    name: ClassVar[str] = "next"

    items: NDArray[np.intp]  # of the tech tree, those that were ever ordered
    traits: Weights  # (items, traits): what never changes, such as the cost
    columns: NDArray[np.intp]  # the trunk's inputs that varied
    centre: Weights
    trunk: Network  # gives a score for each item, the weights of the tower's outputs, and the share of gas
    tower: Network
    timer: Network
    variants: Variants
    answers: Answers
    habits: Habits

    def features(self, state: State, steering: Steering) -> Floats:
        return snapshot(state, steering(state.sightings))

    def trunk_inputs(self, given: Inputs) -> Weights:
        return whole(given).take(self.columns, axis=1) - self.centre

    def item_inputs(self, given: Inputs, rows: NDArray[np.intp], items: NDArray[np.intp]) -> Weights:
        return np.concatenate(
            [given.each[rows, items], given.behind[rows, items], self.traits[items]], axis=1, dtype=np.float32
        )

    def timer_inputs(self, given: Inputs, rows: NDArray[np.intp], items: NDArray[np.intp]) -> Weights:
        return np.concatenate(
            [given.overall[rows], self.item_inputs(given, rows, items)], 1, dtype=np.float32
        )

    def scores(self, coming: Mask, trunk: Weights, tower: Weights) -> Weights:
        """`tower` has a row for each item that is `coming`."""
        rows, items = np.nonzero(coming)
        scores = np.full(coming.shape, RULED_OUT, np.float32)
        scores[coming] = trunk[rows, items] + np.einsum("if,if->i", tower, trunk[rows, len(self.items) : -1])
        return scores

    def predict(self, given: Inputs) -> tuple[Weights, Weights]:
        """Each item's chance of being next, and the share of the places on gas that would be filled."""
        trunk = self.trunk(self.trunk_inputs(given))
        tower = self.tower(self.item_inputs(given, *np.nonzero(given.coming)))
        return softmax(self.scores(given.coming, trunk, tower)), sigmoid(trunk[:, -1])

    def rank(self, features: Floats, tree: TechTree) -> Floats:
        chances = np.zeros((len(features), len(tree.items)))
        given = guided(inputs(features, tree, self.items), self.variants, np.zeros(len(features), np.intp))
        chances[:, self.items] = self.predict(given)[0]
        return chances

    def policy(self, steering: Steering, rng: np.random.Generator) -> "NextPolicy":
        return NextPolicy(self, steering, rng)

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {name: Network(**saved[name]) for name in ("trunk", "tower", "timer")}
        parts |= {"variants": Variants(**saved["variants"]), "habits": Habits(**saved["habits"])}
        parts["answers"] = Answers(**saved["answers"])
        return cls(**saved | parts)


def guided(given: Inputs, variants: Variants, variant: NDArray[np.intp]) -> Inputs:
    return given._replace(behind=variants.behind(variant, given.time, given.made))


def whole(given: Inputs) -> Weights:
    each = given.each[:, :, :OVERALL_PER_ITEM].reshape(len(given.each), -1)
    return np.concatenate([given.told, given.overall, each, given.behind[:, :, 1]], axis=1, dtype=np.float32)


class Draw(NamedTuple):
    item: int
    due: float
    deadline: float
    sightings: int


class NextPolicy:
    """Draws one order and its time, and wants nothing else until then: that is how it saves up."""

    def __init__(self, model: Next, steering: Steering, rng: np.random.Generator) -> None:
        self.agreement, self.gas_share = 1, 1.0
        self.intention: Intention | None = None
        self._model, self._steering, self._rng = model, steering, rng
        # By the number of orders before it, since the manager also asks about orders that may not be given.
        self._draws: dict[int, Draw] = {}
        self._luck = rng.random(len(model.items))
        self._variant: int | None = None
        self._shunned: dict[int, float] = {}
        self._late: tuple[int, int] | None = None  # the number and item of the last order that was overdue

    def wanted(self, state: State) -> Mask:
        number, wanted = len(state.orders), np.zeros(len(state.made), bool)
        draw = self._draws.get(number)
        if draw and state.time > draw.deadline:
            # A wait is only estimated, so an order that is late once may be drawn again at once.
            if self._late == (number, draw.item):
                self._shunned[draw.item] = state.time + SHUNNED
            self._late = number, draw.item
        if not draw or state.time > draw.deadline or draw.sightings != len(state.sightings):
            before = self._draws.get(number - 1)
            draw = self._draw(
                state, state.time - min(max(state.time - before.due, 0), CATCH_UP) if before else state.time
            )
            self._draws = {n: kept for n, kept in self._draws.items() if number - 50 < n < number}
            self._draws[number] = draw
        self.intention = Intention(state.tree.names[draw.item], draw.due)
        wanted[draw.item] = state.time >= draw.due
        return wanted

    def _draw(self, state: State, since: float) -> Draw:
        model, now = self._model, state.time
        given = inputs(model.features(state, self._steering)[None], state.tree, model.items)
        if self._variant is None:
            strategy = int(self._steering.strategy.argmax())
            self._variant = model.variants.draw(strategy, now, given.made[0], self._rng)
        extra = model.answers.to(state.known + state.suspected, given.made[0], self._luck)
        given = guided(given._replace(made=given.made - extra), model.variants, np.array([self._variant]))
        planned = model.variants.planned(self._variant, now)
        [chances], [self.gas_share] = model.predict(given)
        wait = given.wait[0].clip(0)
        allowed = given.coming[0] & model.habits.sensible(state)[model.items]
        allowed &= [self._shunned.get(item, 0) <= now for item in model.items.tolist()]
        soon = wait < np.where(chances > LIKELY, LONGEST_SAVING, LONGEST_WAIT)
        # At full supply, waiting for room is right: anything else would be buildings without end.
        within_reach = allowed & (soon | (state.supply > state.rules.supply_cap - 6))
        urgent = within_reach & model.habits.urgent(state, given.wait[0], model.items, planned)
        if not (choices := np.flatnonzero(urgent if urgent.any() else within_reach)).size:
            return Draw(int(model.items[0]), np.inf, now + PATIENCE, len(state.sightings))
        # Small chances of a stray building add up over a game, and so does drift from the variant.
        lasting = ~state.tree.units[model.items]
        odds = (chances * (chances / PIVOT) ** (SHARPEN * lasting) * np.exp(PULL * given.behind[0, :, 0]))[
            choices
        ] + 1e-12
        choice = choices[_pick(odds, self._rng)]
        delay = 0.0
        if not urgent.any():
            [timing] = softmax(model.timer(model.timer_inputs(given, np.zeros(1, int), choice[None])))
            span = _pick(timing, self._rng)
            delay = self._rng.uniform(*DELAYS[span : span + 2])
            # Players queue orders. Left to chance, each would be as late as its draw or its producer.
            delay *= delay > wait[choice] + QUEUED
        deadline = max(since + delay, now + min(wait[choice], LONGEST_WAIT)) + PATIENCE
        return Draw(int(model.items[choice]), since + delay, deadline, len(state.sightings))


def _pick(odds: Weights, rng: np.random.Generator) -> int:
    summed = odds.cumsum()
    return min(int(summed.searchsorted(rng.random() * summed[-1])), len(odds) - 1)
