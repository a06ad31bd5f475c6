"""The fights that users ask for, as batches that any process can play."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real

import numpy as np

from mimicraft.arena import armies
from mimicraft.arena.battles import SCRIPTS, TIME_LIMIT, Watcher, play
from mimicraft.arena.deployment import Setup
from mimicraft.arena.terrain import TERRAINS
from mimicraft.errors import InputError, unknown_name
from mimicraft.micro.inference import Brain
from mimicraft.micro.outcome import Outcome
from mimicraft.micro.roster import Roster
from mimicraft.micro.tables import Tables
from mimicraft.rules.combat import Fighter, combat_rules

CONTROLLERS = ("closest", "focus", "kite", "stand", "bayes-best", "bayes")
ENGINES = ("arena", "smax")
SCORING, TUNING = range(2)  # a part of every seed, so that nothing is scored on a battle that it was tuned on
USUAL_UNITS = 12
LIMITS: dict[str, tuple[float, float]] = {
    "games": (1, 10_000_000),
    "seed": (0, 2**64),
    "generations": (1, 100_000),
    "population": (4, 1024),
    "battles": (1, 1024),
    "spread": (0.001, 10),
}

Key = tuple[int, ...]
Controller = str | Brain


def controller(name: str, tables: Tables) -> Controller:
    if name not in CONTROLLERS:
        raise unknown_name("controller", name, CONTROLLERS)
    return name if name in SCRIPTS else Brain([tables], sample=name == "bayes")


@dataclass(frozen=True)
class Fight:
    """Two armies in the arena. With none, each battle has a mixed army of its own, the same for both."""

    game: str
    red: tuple[Fighter, ...] = ()
    blue: tuple[Fighter, ...] = ()
    terrains: Sequence[str] = ("open",)
    unseen: bool = False  # mixed armies hold a unit that the default tables were not tuned with
    mirrored: bool = True  # else two mixed armies of the same cost meet twice, once under each controller
    time_limit: float = TIME_LIMIT

    @property
    def size(self) -> int:
        return max(len(self.red), len(self.blue)) or armies.MOST_MIXED

    def play(
        self, red: Controller, blue: Controller, key: Key, games: range, watch: Watcher | None = None
    ) -> Outcome:
        """Red and blue change ends from game to game."""
        rules = combat_rules(self.game)
        fighters = tuple(form for one in dict.fromkeys(self.red + self.blue) for form in one.forms)
        fighters = fighters or armies.mixed_fighters()
        roster, kind = _roster(fighters), {fighter: at for at, fighter in enumerate(fighters)}
        pair = [[kind[fighter] for fighter in army] for army in (self.red, self.blue)]
        setups = []
        for game in games:
            draw = np.random.default_rng([*key, game // 2, 1])
            terrain = self.terrains[int(draw.integers(len(self.terrains)))]
            if not self.red:
                pair = armies.mixed_armies(roster, draw, self.unseen, self.mirrored)[:: 1 - 2 * (game % 2)]
            setups.append(Setup(pair[0], pair[1], terrain, (*key, game, 2), game % 2))
        return play(rules, roster, setups, red, blue, watch, self.time_limit)


_roster = cache(Roster)


def fight_of(
    red_army: armies.Army | None,
    blue_army: armies.Army | None,
    units: int | None,
    mixed: bool,
    game: str | None,
    terrain: str,
) -> Fight:
    """One army alone fights its mirror."""
    if terrain != "any" and terrain not in TERRAINS:
        raise unknown_name("terrain", terrain, [*TERRAINS, "any"])
    terrains = list(TERRAINS) if terrain == "any" else [terrain]
    given = [army for army in (red_army, blue_army) if army is not None]
    if bool(given) + (units is not None) + mixed > 1:
        raise InputError("give armies, a number of units, or mixed, and only one of those")
    if mixed:
        if game not in (None, "sc2"):
            raise InputError("mixed armies are StarCraft II's")
        return Fight("sc2", terrains=terrains)
    given = given or [{"Dragoon": USUAL_UNITS if units is None else units}]
    game = game or armies.game_of(given)
    red, blue = (tuple(armies.read_army(army, combat_rules(game))) for army in (given[0], given[-1]))
    return Fight(game, red, blue, terrains)


def check_numbers(**numbers: float) -> None:
    for name, number in numbers.items():
        least, most = LIMITS[name]
        whole = isinstance(least, int)
        if not isinstance(number, Integral if whole else Real) or not least <= number <= most:
            raise InputError(
                f"{name} must be a {'whole ' * whole}number from {least} to {most:,}, not {number!r}"
            )


def check_engine(engine: str, scenario: str | None, **of_the_arena: object) -> None:
    """An option that would do nothing is a mistake."""
    if engine not in ENGINES:
        raise unknown_name("engine", engine, ENGINES)
    if engine == "arena" and scenario:
        raise InputError("a scenario needs the engine smax")
    if engine == "smax" and not scenario:
        raise InputError("the engine smax needs a scenario, such as 3m")
    given = [
        name.replace("_", " ")
        for name, value in of_the_arena.items()
        if value is not None and value is not False
    ]
    if engine == "smax" and given:
        raise InputError(f"SMAX has its own armies, map and enemy; leave out: {', '.join(given)}")
