"""The Bayesian unit for a bot: units in, moves out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mimicraft.errors import InputError, unknown_name
from mimicraft.micro.ground import Ground
from mimicraft.micro.inference import Brain, Decision
from mimicraft.micro.reasons import Reasons, option_names, reasons
from mimicraft.micro.roster import Roster
from mimicraft.micro.situations import AMBUSH
from mimicraft.micro.standoff import LOOK_AHEAD, NO_VICTIM, nearest_victims
from mimicraft.micro.tables import SITUATIONS, Tables
from mimicraft.micro.view import FIGHT, MODES, MOST_UNITS, Array, Controls, Mind, Squad, View
from mimicraft.rules.combat import Fighter, combat_rules

Point = tuple[float, float]
CONTACT = 12  # cells; a squad on the move fights an enemy that is this near to any of it
ACTIONS = ("stay", "attack", "move", "flee")
FLEE = SITUATIONS.index("flee")


@dataclass(slots=True)
class Unit:
    """Lengths are cells, times real seconds. Of an enemy, give what is known."""

    kind: str | Fighter
    x: float
    y: float
    life: float | None = None  # health and shields; all of it by default
    cooldown: float = 0
    target: int | None = None  # whom it attacked last, as a place in the other list
    vx: float = 0
    vy: float = 0
    goal: Point | None = None  # its own, such as its position or the next point on its path


@dataclass(slots=True)
class Move:
    action: str  # attack, move, flee or stay
    to: Point
    target: int | None  # the immediate one, as a place among the enemies
    wanted: int | None
    _of: tuple[Decision, int, Controls] = field(repr=False, compare=False)

    @property
    def chances(self) -> dict[str, float]:
        decision, unit, controls = self._of
        return dict(zip(option_names(controls), decision.chances[0, unit].tolist(), strict=True))

    def why(self) -> Reasons:
        decision, unit, controls = self._of
        assert decision.workings
        return reasons(decision.workings, unit, decision.option[0, unit], controls)


class Micro:
    """Controls one squad. Call `decide` every `step` seconds. The grids are by [y, x], a cell to an entry."""

    def __init__(
        self,
        game: str = "sc2",
        tables: str | Path | Tables = "default",
        *,
        step: float = 0.25,
        sample: bool = True,
        bravery: float = 0,
        cohesion: float = 0,
        spacing: float = 0,
        walkable: ArrayLike | None = None,
        height: ArrayLike | None = None,
        buildings: ArrayLike | None = None,
        seed: int = 0,
    ) -> None:
        if not 0 < step <= 1:
            raise InputError(f"step must be above 0 and at most 1 second, not {step}")
        self._rules, self._controls, self.step = combat_rules(game), Controls(step), step
        tempered = Tables.load(tables).tempered(bravery=bravery, cohesion=cohesion, spacing=spacing)
        self._brain, self._rng = Brain([tempered], sample), np.random.default_rng(seed)
        self._kinds: dict[str | Fighter, int] = {}
        self._roster = Roster([])
        self._lull, self._life = AMBUSH, 0.0
        self.survey(walkable, height, buildings)

    def survey(
        self, walkable: ArrayLike | None, height: ArrayLike | None = None, buildings: ArrayLike | None = None
    ) -> None:
        """Tell it the ground again, as when a building has gone up."""
        if walkable is None and (height is not None or buildings is not None):
            raise InputError("height and buildings need walkable too")
        self._ground = None if walkable is None else Ground.of(walkable, height, buildings)

    def decide(
        self, own: Sequence[Unit], enemies: Sequence[Unit] = (), goal: Point | None = None, mode: str = "move"
    ) -> list[Move]:
        """A move for each of `own`. Without a goal, a unit's is where it stands."""
        if mode not in MODES:
            raise unknown_name("mode", mode, MODES)
        if not own:
            return []
        self._meet([unit.kind for unit in (*own, *enemies)])
        squad = self._squad(own, len(enemies))
        theirs = self._squad(enemies, len(own)) if enemies else squad._replace(present=~squad.present)
        nearest, distance = nearest_victims(squad, theirs, self._roster)
        fights = mode == "fight" or (
            mode == "move" and (distance.min() < CONTACT or self._in_danger(squad, theirs))
        )
        chased = np.where(fights & (distance[0] < NO_VICTIM), nearest[0], -1).tolist()
        goals = [
            _goal(unit, None if at < 0 else enemies[at], goal) for unit, at in zip(own, chased, strict=True)
        ]
        goal_x, goal_y, vx, vy = _columns([(*to, u.vx, u.vy) for u, to in zip(own, goals, strict=True)], 4)
        life = float(squad.life.sum())
        quiet = life >= self._life and not squad.cooldown.any()
        self._lull, self._life = (
            (self._lull + self._controls.step) * quiet if fights or enemies else AMBUSH,
            life,
        )
        taken = FIGHT if fights else MODES.index(mode)
        mind = Mind(taken, goal_x, goal_y, vx, vy, self._rng.random(len(own)))
        lull, maps = np.array([self._lull]), np.zeros(1, np.intp)
        hill = None
        if self._ground and goal is not None and fights and not enemies:
            hill = self._ground.hill_between(maps, *_columns([goal, (squad.x.mean(), squad.y.mean())], 2))
        view = View(squad, theirs, mind, lull, maps, self._roster, self._ground, self._controls, hill)
        return self._moves(squad, self._brain.decide(view))

    def _in_danger(self, squad: Squad, theirs: Squad) -> bool:
        return bool((nearest_victims(theirs, squad, self._roster)[1][theirs.present] < CONTACT).any())

    def _meet(self, kinds: list[str | Fighter]) -> None:
        if new := [kind for kind in dict.fromkeys(kinds) if kind not in self._kinds]:
            fighters = [self._rules.fighter(kind) if isinstance(kind, str) else kind for kind in new]
            self._kinds |= {kind: at for at, kind in enumerate(new, len(self._kinds))}
            self._roster = Roster([*self._roster.fighters, *fighters])

    def _squad(self, units: Sequence[Unit], others: int) -> Squad:
        if len(units) > MOST_UNITS:
            raise InputError(f"a squad has up to {MOST_UNITS:,} units, not {len(units):,}")
        kinds, full = [self._kinds[unit.kind] for unit in units], self._roster.life.tolist()
        rows = [
            (
                u.x,
                u.y,
                full[kind] if u.life is None else u.life,
                u.cooldown,
                -1 if u.target is None else u.target,
            )
            for u, kind in zip(units, kinds, strict=True)
        ]
        columns = _columns(rows, 5)
        if columns[-1].max() >= others:
            raise InputError(f"a unit's target is a place in the other list, which has {others} units")
        return Squad(np.ones((1, len(units)), bool), np.array([kinds]), *columns)

    def _moves(self, squad: Squad, decision: Decision) -> list[Move]:
        assert decision.workings
        option, controls = decision.option[0], self._controls
        steps = controls.headings[option] * self._roster.speed[squad.kind].T * LOOK_AHEAD
        places = (np.column_stack([squad.x[0], squad.y[0]]) + steps).T.tolist()
        gradient = decision.workings.read["gradient"][option, np.arange(len(option)), 0]
        flees = (decision.workings.degrees[FLEE, :, 0] >= 0.5) & (gradient < 0)
        actions = np.where(option == controls.directions, decision.attacks[0], 2 + flees).tolist()
        targets, wanted = (
            [None if at < 0 else at for at in row[0].tolist()] for row in (decision.target, decision.wanted)
        )
        names = [ACTIONS[action] for action in actions]
        sources = [(decision, unit, controls) for unit in range(len(names))]
        return list(map(Move, names, zip(*places, strict=True), targets, wanted, sources))


def _goal(unit: Unit, chased: Unit | None, common: Point | None) -> Point:
    if unit.goal is not None:
        return unit.goal
    if chased is not None:
        return chased.x, chased.y
    return (unit.x, unit.y) if common is None else common


def _columns(rows: Sequence[tuple[Any, ...]], count: int) -> Array:
    try:
        columns = np.array(rows, np.float32).reshape(len(rows), count).T[:, None]
        if np.isfinite(columns).all():
            return columns
    except (ValueError, TypeError):
        pass
    raise InputError("a unit's figures must be finite numbers, and a goal a pair of them")
