"""Where the army goes: it gathers, defends, attacks when a trigger fires, and leaves a lost fight."""

from collections.abc import Callable

import numpy as np

from mimicraft.agent.army import Army
from mimicraft.agent.defence import WORTH_NOTICE, Defence, Intrusion
from mimicraft.agent.observation import Command, Observation
from mimicraft.agent.roles import roles
from mimicraft.agent.triggers import Triggers

CONTACT, THE_FIGHT, REINFORCES, AT_HOME, ARRIVED = 20, 25, 35, 60, 8  # cells
OUTMATCHED, HOPELESS, SERIOUS = (
    1.3,
    1.5,
    0.4,
)  # the enemy's might over the army's: attacking, at home, behind it
COMMITTED, ROUTED = (
    9,
    2,
)  # this near to the enemy, leaving costs more than staying, unless it has so much more
FLIGHT, REST, LONGEST_WAIT = 8, 30, 12  # seconds
FORGETS = 0.97  # of the might that it has seen, each second
ALARM, NEXT_TIME = 0.8, 1.15  # of its own might, what alarms it; of what it left, what it needs to come again
ALL_IN, LEAST_ALL_IN = 1.6, 36  # army supply for each worker, and in all: such a build cannot wait
FULL = 10  # supply short of the most


class Tactics:
    def __init__(
        self, triggers: Callable[[float, float, int], bool] | None = None, defence: Defence | None = None
    ) -> None:
        self.triggers, self.defence = triggers or Triggers(), defence or Defence()
        self.doing = "gathering"  # or defending, regrouping, attacking, retreating
        self.alarmed = False
        self._time = self._fled = self._marched = self._needed = self._feared = 0.0
        self._searched = 0
        self._gathered: object = None  # who was last sent to gather, and where

    def command(self, seen: Observation) -> list[Command]:
        state, rallies, own = seen.state, seen.map.rallies, roles(seen.state.tree)
        rally = rallies[min(max(int(state.made.dot(own.workers_and_halls)[1]), 1), len(rallies)) - 1]
        intrusion = self.defence.intrusion(seen, rally)
        self._feared = max(
            self._feared * FORGETS ** (state.time - self._time), intrusion.might if intrusion else 0
        )
        self._time, self.alarmed = state.time, False
        if self.doing == "gathering" and self._feared < WORTH_NOTICE and not self._ready(seen):
            before, self._gathered = self._gathered, (seen.army["tag"].tobytes(), rally)
            if before == self._gathered:
                return []
            return [
                Command("attack_move", seen.army["tag"][(own.marches | own.guards)[seen.army["item"]]], rally)
            ]

        army, self._gathered = Army(seen), None
        home = float(own.might(seen.army) @ (np.abs(seen.army["at"] - rally) < AT_HOME))
        self.alarmed = self._feared > max(ALARM * home, WORTH_NOTICE) and self.doing != "attacking"
        commands = self._attack(seen, army, intrusion) if self.doing == "attacking" else []
        if self.doing != "attacking" and state.time >= self._fled + FLIGHT * (self.doing == "retreating"):
            self.doing = self._choose(seen, army, intrusion, home)
        post = rallies[0] if self.doing == "regrouping" else intrusion.at if intrusion else rally
        commands.append(Command("attack_move", seen.army["tag"][own.guards[seen.army["item"]]], post))
        if self.doing == "defending" and army.armed.any():
            commands += army.advance(post, enemy=True)
        elif self.doing == "retreating":
            commands.append(Command("move", army.tags, rally))
        elif self.doing != "attacking":
            commands.append(Command("attack_move", army.tags, post))
        return commands + self.defence.pull(seen, intrusion, home)

    def _choose(self, seen: Observation, army: Army, intrusion: Intrusion | None, home: float) -> str:
        """Rather than feed units to a much stronger enemy one by one, it regroups in the main."""
        refuge, main = seen.map.rallies[0], seen.map.bases[0]
        cornered = (
            intrusion
            and min(abs(intrusion.at - refuge) - ARRIVED, abs(intrusion.at - main) - abs(refuge - main)) < 0
        )
        committed = intrusion and abs(intrusion.at - army.centre) < COMMITTED
        if self._feared > max((ROUTED if committed else HOPELESS) * home, WORTH_NOTICE) and not cornered:
            return "regrouping"
        if intrusion:
            return "defending"
        self._marched = self._time
        return "attacking" if self._ready(seen) else "gathering"

    def _ready(self, seen: Observation) -> bool:
        state, own = seen.state, roles(seen.state.tree)
        supply = float(own.marching_supply.dot(state.standing))
        if not supply or state.time < self._fled + REST:
            return False
        if state.supply > state.rules.supply_cap - FULL:
            return True
        all_in = supply > max(ALL_IN * len(seen.workers), LEAST_ALL_IN)
        fires = all_in or self.triggers(state.time, supply, seen.kills)
        return fires and bool(own.might(seen.army) @ own.marches[seen.army["item"]] >= self._needed)

    def _attack(self, seen: Observation, army: Army, intrusion: Intrusion | None) -> list[Command]:
        if not army.armed.any():
            return self._fall_back(0)
        centre, commands = army.centre, []
        target = self._target(seen, centre)
        if intrusion:
            if (
                intrusion.might > SERIOUS * army.whole
                and abs(intrusion.at - centre) < abs(target - centre) + REINFORCES
            ):
                self.doing = "defending"
                return []
            stays = (np.abs(army.at - intrusion.at) < REINFORCES) & (army.off > CONTACT)
            commands = [Command("attack_move", army.tags[stays], intrusion.at)]
        theirs, apart = roles(seen.state.enemy).might(seen.enemies), np.abs(seen.enemies["at"] - centre)
        apart[theirs == 0] = np.inf
        against, nearest = float(theirs @ (apart < THE_FIGHT)), apart.min(initial=np.inf)
        if against > (ROUTED if nearest < COMMITTED else OUTMATCHED) * army.near(centre, THE_FIGHT):
            return self._fall_back(against)
        if nearest < CONTACT:
            return army.advance(seen.enemies["at"][apart.argmin()], enemy=True) + commands
        if army.gathered:
            self._marched = self._time
        return army.advance(target, False, 0 < self._time - self._marched <= LONGEST_WAIT) + commands

    def _fall_back(self, against: float) -> list[Command]:
        self.doing, self._fled, self._needed = "retreating", self._time, NEXT_TIME * against
        return []

    def _target(self, seen: Observation, centre: complex) -> complex:
        """The nearest building that is known, else each of the enemy's bases in turn."""
        if len(known := seen.remembered["at"]):
            return complex(known[np.abs(known - centre).argmin()])
        bases = seen.map.enemy_bases
        self._searched += abs(bases[self._searched % len(bases)] - centre) < ARRIVED
        return bases[self._searched % len(bases)]
