"""A patch's items, and what each name in a replay means, as arrays."""

from functools import lru_cache
from typing import Any

import numpy as np

from mimicraft.kernel import Table
from mimicraft.rules import Item, Rules

LOOPS_PER_SECOND = 22.4
NOTHING = -1

_ITEM_FLAGS = (
    "building",
    "upgrade",
    "worker",
    "townhall",
    "larva",
    "hatches",
    "flies",
    "solo",
    "pairs",
    "reactor",
)
ITEM = np.dtype(
    [(flag, "?") for flag in _ITEM_FLAGS]
    + [(whole, "i8") for whole in ("source", "other_source", "minerals", "gas", "sight")]
    + [(real, "f8") for real in ("loops", "supply", "added_supply", "boost")],
    align=True,
)
_NAME_FLAGS = ("free", "blind", "cocoon", "egg", "lifted", "hallucinates", "trains", "unknown")
NAME = np.dtype([("item", "i8"), ("sight", "i8")] + [(flag, "?") for flag in _NAME_FLAGS], align=True)


class Catalog:
    """The last item stands for all that the rules do not have."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.items = items = [*rules.items.values(), Item("", "", "unit", 0)]
        self.other = len(items) - 1
        self.index = {item.name: i for i, item in enumerate(items)}
        self.labels = np.array([item.name for item in items], object)
        self._cocoons = {item.cocoon: item for item in items if item.cocoon}
        self._loose_addons = {name for item in items if item.is_addon for name in item.counts_as}
        self._with_reactor = {name for item in items if item.role == "reactor" for name in item.made_by}
        self.table: Table = np.array([self._row(item) for item in items], ITEM)
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

        names = sorted({name for item in items for name in item.needs + item.made_by})
        self.meets, self.needs, self.made_by = (
            np.array([[name in getattr(item, key) for name in names] for item in items])
            for key in ("names", "needs", "made_by")
        )

    def _row(self, item: Item) -> tuple[Any, ...]:
        sources = [self.index[name] for name in item.made_by] if item.consumes else [NOTHING]
        return (
            *(
                item.kind == "building",
                item.kind == "upgrade",
                item.role == "worker",
                item.role == "townhall",
            ),
            *(item.larva, item.larva or bool(item.cocoon), item.race == "Terran"),
            item.kind != "unit" or "TechLab" in item.needs,  # never made two at a time
            *(item.name in self._with_reactor, item.role == "reactor"),
            *(sources[0], sources[-1], item.minerals, item.gas, item.sight),
            # The game hands over a unit in the loop before its time is up.
            max(item.seconds * LOOPS_PER_SECOND - (item.kind == "unit"), 0),
            *(item.supply, self.rules.added_supply.get(item.name, 0), item.boost),
        )

    def _meaning(self, name: str) -> bytes:
        item, free = self.rules.by_form.get(name) or self._cocoons.get(name), self.rules.free.get(name)
        row = (
            *(self.index[item.name] if item else self.other, item.sight if item else free or 0),
            *(free is not None, free == 0, name in self._cocoons, name == "Egg"),
            *(name.endswith(("Flying", "Uprooted")), name.startswith("Hallucination"), "Train" in name),
            item is None and free is None and name not in self._loose_addons,
        )
        return np.array([row], NAME).tobytes()

    def meanings(self, names: list[str]) -> Table:
        """A row for each name, and a last one for a name that is absent."""
        return np.frombuffer(b"".join(map(self.meaning, [*names, ""])), NAME)


@lru_cache(maxsize=32)
def catalog_of(rules: Rules) -> Catalog:
    return Catalog(rules)
