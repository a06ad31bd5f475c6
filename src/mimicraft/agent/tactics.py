"""Where the army goes: it gathers, defends, attacks when a trigger fires, and falls back from a lost fight."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mimicraft.agent.defence import WORTH_NOTICE, Defence, Intrusion
from mimicraft.agent.observation import Command, Observation
from mimicraft.agent.roles import roles
from mimicraft.agent.triggers import Triggers
from mimicraft.micro.view import Array

CONTACT, THE_FIGHT, REINFORCES, ARRIVED = 16, 22, 35, 7  # cells
TOGETHER = 0.7  # of its might; with less, the army waits for the rest
OUTMATCHED, SPENT, SERIOUS = 1.3, 0.35, 0.4  # enemy's might over its own; of what set out; of its own
FLIGHT, REST, LONGEST_WAIT = 8, 30, 12  # seconds
NEXT_TIME = 1.15  # times the might that it fell back from
FORGETS, GATHERED, HOPELESS = 0.97, 60, 1.5
FULL = 10  # supply short of the most


class Army(NamedTuple):
    tags: Array
    at: Array
    might: Array
    armed: Array

    def centre(self) -> complex:
        """A unit's place, since the mean may be off the ground or between two groups."""
        middle = complex(*(np.sort(axis)[len(axis) // 2] for axis in (self.at.real, self.at.imag)))
        return complex(self.at[(np.abs(self.at - middle) + 99 * ~self.armed).argmin()])


class Tactics:
    def __init__(
        self, triggers: Callable[[float, float, int], bool] | None = None, defence: Defence | None = None
    ) -> None:
        self.triggers, self.defence = triggers or Triggers(), defence or Defence()
        self.doing = "gathering"  # or defending, attacking, retreating
        self._since = self._marched = self._set_out = self._needed = 0.0
        self._rested, self._searched, self._feared, self._looked = 0.0, 0, 0.0, 0.0
        self._gathered: object = None

    def command(self, seen: Observation) -> list[Command]:
        state, own = seen.state, roles(seen.state.tree)
        halls = int(state.made @ state.tree.roles["townhall"])
        rally = seen.map.rallies[min(max(halls, 1), len(seen.map.rallies)) - 1]
        time, items, intrusion = state.time, seen.army["item"], self.defence.intrusion(seen, rally)
        marches = own.marches[items]
        if self.doing == "retreating" and time > self._since + FLIGHT:
            self.doing = "gathering"
        if self.doing in ("gathering", "defending"):
            self._feared = max(
                self._feared * FORGETS ** (time - self._looked), intrusion.might if intrusion else 0
            )
            self.doing = "defending" if intrusion else "gathering"
            if not intrusion and self._ready(seen, marches):
                self.doing, self._marched = "attacking", time
                self._set_out = float(own.might(seen.army) @ marches)
        self._looked = time
        if self._feared > WORTH_NOTICE and self.doing in ("gathering", "defending"):
            refuge, might = seen.map.rallies[0], own.might(seen.army)
            near = np.abs(seen.army["at"] - (intrusion.at if intrusion else rally)) < GATHERED
            if self._feared > HOPELESS * (might @ near) and not (
                intrusion and _within(intrusion.at, refuge, seen)
            ):
                self.doing, rally, intrusion = "gathering", refuge, None
        before, self._gathered = self._gathered, (rally, seen.army["tag"].tobytes(), self.doing)
        if self.doing == "gathering" and before == self._gathered:
            return []

        tags, might, guards = seen.army["tag"], own.might(seen.army), own.guards[items]
        army = Army(tags[marches], seen.army["at"][marches], might[marches], own.armed[items[marches]])
        at_home = float(might @ (np.abs(seen.army["at"] - intrusion.at) < REINFORCES)) if intrusion else 0
        commands = self.defence.pull(seen, intrusion, at_home)
        if guards.any():
            commands.append(Command("attack_move", tags[guards], intrusion.at if intrusion else rally))
        if self.doing == "attacking":
            commands += self._attack(seen, army, intrusion)
        if self.doing == "retreating":
            commands.append(Command("move", army.tags, rally))
        elif self.doing == "defending" and intrusion and army.armed.any():
            commands += _charge(army, army.centre(), intrusion.at)
        elif self.doing != "attacking":
            commands.append(Command("attack_move", army.tags, rally))
        return commands

    def _ready(self, seen: Observation, marches: Array) -> bool:
        state, own = seen.state, roles(seen.state.tree)
        if state.time < self._rested or not len(marches):
            return False
        if state.supply > state.rules.supply_cap - FULL:
            return True
        fires = self.triggers(state.time, float(own.supply[seen.army["item"]] @ marches), seen.kills)
        return fires and bool(own.might(seen.army) @ marches >= self._needed)

    def _attack(self, seen: Observation, army: Army, intrusion: Intrusion | None) -> list[Command]:
        time, whole = seen.state.time, float(army.might.sum())
        if not army.armed.any():
            return self._fall_back(time, 0)
        centre = army.centre()
        off, target = np.abs(army.at - centre), self._target(seen, centre)
        if (
            intrusion
            and intrusion.might > SERIOUS * whole
            and abs(intrusion.at - centre) < abs(target - centre) + REINFORCES
        ):
            self.doing = "defending"
            return []
        commands = []
        if intrusion:
            stays = (np.abs(army.at - intrusion.at) < REINFORCES) & (off > CONTACT)
            commands = [Command("attack_move", army.tags[stays], intrusion.at)]
        theirs, apart = roles(seen.state.enemy).might(seen.enemies), np.abs(seen.enemies["at"] - centre)
        against = float(theirs @ (apart < THE_FIGHT))
        if against > OUTMATCHED * (army.might @ (off < THE_FIGHT)) or (
            against and whole < SPENT * self._set_out
        ):
            return self._fall_back(time, against)
        if len(apart) and (apart := apart + 99 * (theirs == 0)).min() < CONTACT:
            return [*_charge(army, centre, seen.enemies["at"][apart.argmin()]), *commands]
        spread = 3 + len(off) ** 0.5
        if army.might @ (off < 1.5 * spread) >= TOGETHER * whole:
            self._marched = time
        goes = (off < spread) & army.armed & (time == self._marched or time > self._marched + LONGEST_WAIT)
        return [
            Command("attack_move", army.tags[goes], target),
            Command("attack_move", army.tags[~goes], centre),
            *commands,
        ]

    def _fall_back(self, time: float, against: float) -> list[Command]:
        self.doing, self._since, self._rested, self._needed = (
            "retreating",
            time,
            time + REST,
            NEXT_TIME * against,
        )
        return []

    def _target(self, seen: Observation, centre: complex) -> complex:
        """The nearest building that is known, else each of the enemy's bases in turn."""
        if len(known := seen.remembered["at"]):
            return complex(known[np.abs(known - centre).argmin()])
        bases = seen.map.enemy_bases
        self._searched += abs(bases[self._searched % len(bases)] - centre) < ARRIVED
        return bases[self._searched % len(bases)]


def _within(at: complex, refuge: complex, seen: Observation) -> bool:
    return abs(at - refuge) < 9 or abs(at - seen.map.bases[0]) < abs(refuge - seen.map.bases[0])


def _charge(army: Army, centre: complex, at: complex) -> list[Command]:
    """What has no weapon keeps to the middle."""
    return [
        Command("attack_move", army.tags[army.armed], at),
        Command("attack_move", army.tags[~army.armed], centre),
    ]
