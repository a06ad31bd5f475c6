"""A model's strategies as builds for ares-sc2's build runner."""

import json
from collections.abc import Sequence
from math import ceil
from pathlib import Path

import numpy as np

from mimicraft.adapters.exports.files import check_target, rendered, write_texts
from mimicraft.arena.buildings import Job, Place
from mimicraft.arena.economy import Economy
from mimicraft.arena.planning import produce
from mimicraft.models.model import Model
from mimicraft.records.game import Order
from mimicraft.rules import Item

UNTIL, TRIES = 270, 7  # seconds; plans of which the most typical is taken
BY_ROLE, WORDS = ("worker", "supply", "gas"), {"OrbitalCommand": "orbital"}
# The runner would look for a site for these, or for a maker that python-sc2 does not list.
BEYOND_IT = ("PlanetaryFortress", "GreaterSpire", "NydusCanal", "Nuke")


class Literal(Economy):
    """The runner adds nothing by itself, so no add-on is swapped: a missing Tech Lab is built."""

    def why_not(self, name: str, place: Place | None = None) -> str | None:
        return "the runner cannot" if name in BEYOND_IT else super().why_not(self._first(name))

    def order(self, name: str, place: Place | None = None, source: str | None = None) -> Job:
        return super().order(self._first(name))

    def _first(self, name: str) -> str:
        self.buildings.swaps, lab = False, self.item(name).lab
        return lab if lab and not self.state.made[self.state.tree.index[lab]] else name


def write(models: Sequence[Model], output: Path, seed: int) -> list[Path]:
    race = models[0].production.matchup.race
    file = output if output.suffix.lower() in (".yml", ".yaml") else output / f"{race.lower()}_builds.yml"
    check_target(file)  # before the plans, which take seconds
    builds, cycles = {}, {}
    for model in models:
        own = model.production
        names = {json.dumps(f"{own.matchup}: {name}"): name for name in own.strategies.names}
        cycles[own.matchup.enemy] = list(names)
        for title, name in names.items():
            builds[title] = [_step(own.rules.items[o.item], o) for o in _typical(model, name, seed)]
    # ares wants a choice against every race.
    choices = {
        enemy: cycles.get(enemy, next(iter(cycles.values())))
        for enemy in ("Protoss", "Terran", "Zerg", "Random")
    }
    return write_texts({file: rendered("builds.yml.jinja", builds=builds, choices=choices)})


def _typical(model: Model, strategy: str, seed: int) -> list[Order]:
    economies = [Literal(model.state()) for _ in range(TRIES)]
    for number, economy in enumerate(economies):
        produce(economy, model.manager(np.random.default_rng([seed, number]), strategy), UNTIL)
    tree = economies[0].state.tree
    worth = np.array([economy.state.made for economy in economies]) * (tree.minerals + tree.gas)
    return economies[int(np.abs(worth[:, None] - worth).sum(axis=(1, 2)).argmin())].orders


def _step(item: Item, order: Order) -> str:
    if item.role == "townhall" and not item.counts_as:
        word = "expand"
    else:
        word = item.role if item.role in BY_ROLE else WORDS.get(item.name, item.name.lower())
    return json.dumps(f"{ceil(order.supply)} {word}")
