"""The Bayesian unit in a whole game. It takes over the units that are in a fight, and leaves the rest."""

import numpy as np

from mimicraft.agent.observation import Command, Observation
from mimicraft.agent.roles import roles
from mimicraft.micro.ground import square
from mimicraft.micro.squad import Micro, Unit
from mimicraft.micro.view import Array
from mimicraft.rules import TechTree
from mimicraft.rules.combat import Fighter, army_of

ENGAGES, MATTERS, WARNING = 12, 14, 22  # cells: the first two beyond a unit's range


class Skirmish:
    def __init__(self, micro: Micro | None = None) -> None:
        self.micro, self.alert = micro or Micro(), False
        self._surveyed = b""
        self._led: Array = np.zeros(0, np.int32)

    def command(self, seen: Observation, pursues: bool = True) -> list[Command]:
        """While it is `alert`, it wants a call every `micro.step` seconds."""
        led, self._led, self.alert = self._led, self._led[:0], False
        commands = self._fight(seen, pursues) if len(seen.enemies) and len(seen.army) else []
        if len(led) and (freed := seen.army[np.isin(seen.army["tag"], np.setdiff1d(led, self._led))]).size:
            commands.append(Command("attack_move", freed["tag"], freed["at"]))
        return commands

    def _fight(self, seen: Observation, pursues: bool) -> list[Command]:
        state, ground = seen.state, seen.map.ground
        own, theirs = roles(state.tree), roles(state.enemy)
        army = seen.army[(own.armed & own.marches & ~own.rooted)[seen.army["item"]]]
        enemies = seen.enemies[(theirs.armed | theirs.marches)[seen.enemies["item"]]]
        soldiers = (theirs.armed & ~state.enemy.roles["worker"])[enemies["item"]]
        if not (len(army) and soldiers.any()):
            return []
        apart = np.abs(army["at"][:, None] - enemies["at"])
        self.alert = bool(apart[:, soldiers].min() < WARNING)
        # It finds no paths, so a unit with a cliff before it is left to the engine.
        here, there = (
            ground.height[0, u["at"].imag.astype(int), u["at"].real.astype(int)] for u in (army, enemies)
        )
        level = (here[:, None] == there) | own.flies[army["item"], None]
        gap = apart - own.reach[army["item"], None]
        fights = ((gap < 1 + ENGAGES * pursues * level) & soldiers).any(axis=1)
        if not fights.any():
            return []
        # Those behind count as allies, or the first rank would take itself for outnumbered.
        squad = fights | (gap[:, soldiers].min(axis=1) < MATTERS)
        army, enemies, fights = army[squad], enemies[gap[fights].min(axis=0) < MATTERS], fights[squad]
        self._survey(seen)
        researched = [name for name, n in zip(state.tree.names, state.standing.tolist(), strict=True) if n]
        moves = self.micro.decide(
            _units(army, enemies, state.tree, researched),
            _units(enemies, army, state.enemy, []),
            mode="fight",
        )
        moves = [move for move, led in zip(moves, fights, strict=True) if led]
        self._led = tags = army["tag"][fights]
        action = np.array([move.action for move in moves])
        to = np.array([complex(*move.to) for move in moves])
        target = enemies["tag"][[move.target or 0 for move in moves]]
        attacks, stays = action == "attack", action == "stay"
        walks = ~(attacks | stays)
        return [
            Command("attack", tags[attacks], target=target[attacks]),
            Command("hold", tags[stays]),
            Command("move", tags[walks], to[walks]),
        ]

    def _survey(self, seen: Observation) -> None:
        """Or a unit would back off into a building."""
        known = (seen.buildings, seen.state.tree), (seen.remembered, seen.state.enemy)
        if (key := b"|".join(built["tag"].tobytes() for built, _ in known)) != self._surveyed:
            self._surveyed, ground = key, seen.map.ground
            taken = np.zeros(ground.height[0].shape, bool)
            for built, tree in known:
                for at, size in zip(
                    built["at"].tolist(), roles(tree).size[built["item"]].tolist(), strict=True
                ):
                    taken[square(at, size)] = True
            self.micro.survey(ground.occupation[0] == 0, ground.height[0], taken)


def _units(units: Array, others: Array, tree: TechTree, researched: list[str]) -> list[Unit]:
    fighters: dict[str, Fighter] = army_of(tree, researched)
    places = {tag: at for at, tag in enumerate(others["tag"].tolist())}
    return [
        Unit(
            fighters[tree.names[item]].forms[-stance],
            at.real,
            at.imag,
            life,
            cooldown,
            places.get(target),
            v.real,
            v.imag,
        )
        for at, v, life, cooldown, _, item, target, stance, _ in units.tolist()
    ]
