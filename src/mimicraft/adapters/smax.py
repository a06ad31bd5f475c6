"""The Bayesian unit in SMAX, JaxMARL's StarCraft-like engine, against its heuristic enemy."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from io import StringIO
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from mimicraft.errors import InputError, unknown_name
from mimicraft.micro.ground import Ground
from mimicraft.micro.inference import Brain
from mimicraft.micro.outcome import Outcome
from mimicraft.micro.roster import Roster
from mimicraft.micro.standoff import nearest_victims
from mimicraft.micro.view import FIGHT, Array, Controls, Mind, Squad, View
from mimicraft.rules.combat import Fighter, Weapon

SCENARIOS = (
    *("3m", "8m", "25m", "5m_vs_6m", "10m_vs_11m", "27m_vs_30m", "2s3z", "3s5z", "3s5z_vs_3s6z"),
    *("3s_vs_5z", "6h_vs_8z", "smacv2_5_units", "smacv2_10_units", "smacv2_20_units"),
)
STOP, FIRST_ATTACK = 4, 5  # actions; those before them are our headings


class Troops(NamedTuple):
    """SMAX's state by (episode, unit), allies first."""

    kind: Array
    xy: Array
    health: Array
    cooldown: Array
    heading: Array  # of the last step
    target: Array  # of the last step, as a place in the other team; else -1


@dataclass(frozen=True)
class Scenario:
    """What we need to know of an environment, with no JAX in it."""

    allies: int
    size: int
    tick: float
    ticks: int
    most_steps: int
    fighters: tuple[Fighter, ...]

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.fighters, from_centres=True)

    @cached_property
    def ground(self) -> Ground:
        return Ground(*np.zeros((2, 1, self.size, self.size), np.int8))


# From the episodes still going, their troops and the allies' actions: the troops a step later.
Step = Callable[[Array, Troops, Array], Troops]


def play_out(
    scenario: Scenario, troops: Troops, step: Step, brain: Brain, rng: np.random.Generator
) -> Outcome:
    """Each of the brain's sets of tables has every so-manieth episode, and the same luck as the others."""
    episodes, allies = len(troops.kind), scenario.allies
    live, lull = np.arange(episodes), np.zeros(episodes)
    start, ended, steps = _strength(scenario, troops), np.zeros((episodes, 2)), np.zeros(episodes)
    # SMAX looks at its clock before it moves it on, so there is one step more than its limit.
    for _ in range(scenario.most_steps + 1):
        luck = rng.random((episodes // len(brain), allies))[live // len(brain)]
        decision = brain.decide(_view(scenario, troops, luck, lull[live]), live % len(brain))
        actions = np.where(decision.attacks, FIRST_ATTACK + decision.target, decision.option)
        before, troops = troops.health.sum(axis=1), step(live, troops, actions)
        lull[live] = (lull[live] + scenario.tick * scenario.ticks) * (troops.health.sum(axis=1) == before)
        ended[live] = _strength(scenario, troops)
        steps[live] += 1
        going = ended[live].all(axis=1)
        live, troops = live[going], Troops(*(field[going] for field in troops))
        if not len(live):
            break
    figures = (
        np.sign(ended[:, 0]) - np.sign(ended[:, 1]),
        *(ended / start).T,
        steps * scenario.tick * scenario.ticks,
    )
    return Outcome(*(figure.reshape(-1, len(brain)) for figure in figures))


def _strength(scenario: Scenario, troops: Troops) -> Array:
    return np.add.reduceat(scenario.roster.strength(troops.kind, troops.health), [0, scenario.allies], axis=1)


def _view(scenario: Scenario, troops: Troops, luck: Array, lull: Array) -> View:
    def squad(team: slice) -> Squad:
        kind, xy, health, cooldown, _, target = (field[:, team] for field in troops)
        # A weapon fires on the tick after the one on which it is ready.
        return Squad(health > 0, kind, xy[..., 0], xy[..., 1], health, cooldown + scenario.tick, target)

    own, enemies = squad(slice(scenario.allies)), squad(slice(scenario.allies, None))
    nearest, _ = nearest_victims(own, enemies, scenario.roster)
    goal_x, goal_y = (np.take_along_axis(along, nearest, 1) for along in (enemies.x, enemies.y))
    vx, vy = troops.heading[:, : scenario.allies].transpose(2, 0, 1) * scenario.roster.speed[own.kind]
    controls = Controls(scenario.tick * scenario.ticks, directions=STOP, chases=False)
    mind = Mind(FIGHT, goal_x, goal_y, vx, vy, luck)
    return View(
        own, enemies, mind, lull, np.zeros(len(lull), np.intp), scenario.roster, scenario.ground, controls
    )


class Smax:
    """An unmodified `HeuristicEnemySMAX`, stepping many episodes at once."""

    def __init__(self, name: str) -> None:
        if name not in SCENARIOS:
            raise unknown_name("scenario", name, SCENARIOS)
        try:
            # On import it puts the standard streams back to the first ones, and then prints.
            with patch.multiple(sys, stdout=(sink := StringIO()), __stdout__=sink, stderr=sys.stderr):
                import jax
                from jaxmarl.environments import smax
        except ImportError as error:
            raise InputError("SMAX is not installed; install mimicraft with its extra `smax`") from error
        self._jax = jax
        self.env = env = smax.HeuristicEnemySMAX(scenario=smax.map_name_to_scenario(name))
        figures = (
            np.asarray(getattr(env, f"unit_type_{figure}")).tolist()
            for figure in (
                "health",
                "velocities",
                "radiuses",
                "sight_ranges",
                "attacks",
                "attack_ranges",
                "weapon_cooldowns",
            )
        )
        fighters = tuple(
            Fighter(kind, health, speed, radius, (Weapon(*weapon),), sight=sight)
            for kind, health, speed, radius, sight, *weapon in zip(env.unit_type_names, *figures, strict=True)
        )
        timing = env.time_per_step, env.world_steps_per_env_step, env.max_steps
        self.scenario = Scenario(env.num_allies, env.map_width, *timing, fighters)

        def step(key: Any, state: Any, actions: Any) -> Any:
            return env.step_env(key, state, dict(zip(env.agents, actions, strict=True)))[1]

        self._reset, self._step = jax.jit(jax.vmap(lambda key: env.reset(key)[1])), jax.jit(jax.vmap(step))

    def reset(self, episodes: int, rng: np.random.Generator) -> Any:
        return self._reset(rng.integers(2**32, size=(episodes, 2), dtype=np.uint32))

    def step(self, state: Any, actions: Array, rng: np.random.Generator) -> Any:
        return self._step(
            rng.integers(2**32, size=(len(actions), 2), dtype=np.uint32), state, actions.astype(np.int32)
        )

    def troops(self, state: Any) -> Troops:
        units, allies = self._jax.device_get(state.state), self.scenario.allies
        target = units.prev_attack_actions - FIRST_ATTACK
        target[:, allies:] = allies - 1 - target[:, allies:]  # the enemy counts us from the other end
        target[units.prev_attack_actions < FIRST_ATTACK] = -1
        figures = (
            units.unit_positions,
            units.unit_health,
            units.unit_weapon_cooldowns,
            units.prev_movement_actions,
        )
        return Troops._make([units.unit_types.astype(np.intp), *map(np.array, figures), target])

    def play(self, brain: Brain, episodes: int, rng: np.random.Generator) -> Outcome:
        state = self.reset(episodes, rng)

        def step(live: Array, _: Troops, actions: Array) -> Troops:
            nonlocal state
            # All episodes are stepped to the end, since JAX would compile again for fewer.
            for_all = np.full((episodes, self.scenario.allies), STOP)
            for_all[live] = actions
            state = self.step(state, for_all, rng)
            return Troops(*(field[live] for field in self.troops(state)))

        return play_out(self.scenario, self.troops(state), step, brain, rng)


open_smax = cache(Smax)
