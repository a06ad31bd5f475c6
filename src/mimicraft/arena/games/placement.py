"""Where a seat's buildings go."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from mimicraft.arena.games.maps import Arena, Base
from mimicraft.kernel import Table
from mimicraft.rules import Item

MIDDLE, LEFT, RIGHT = (
    1.5 + 1.5j,
    1 + 1j,
    4 + 1j,
)  # in a lot: a large building; a small one; another, or an add-on


class Placement:
    """Places are the south-west seat's; `turned` gives the other's."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self.taken: dict[complex, Item] = {}

    def bases(self) -> list[Base]:
        return [base for base in self._arena.bases if base.at in self.taken]

    def find(self, item: Item, size: int, host: complex | None) -> complex | None:
        return next((spot for spot in self._spots(item, size, host) if spot not in self.taken), None)

    def _spots(self, item: Item, size: int, host: complex | None) -> Iterator[complex]:
        arena, taken = self._arena, self.taken
        if item.role == "townhall":
            yield from (base.at for base in arena.bases)
        elif item.role == "gas":
            yield from (geyser for base in self.bases() for geyser in base.geysers)
            return
        elif item.role == "defence":
            bases = self.bases()
            held = Counter(b.at for b in bases for spot in b.guards if taken.get(spot) is item)
            for base in sorted([*bases[1:2], *bases[:1], *bases[2:]], key=lambda base: held[base.at]):
                yield from base.guards
        elif item.is_addon and host is not None:
            yield host - MIDDLE + RIGHT
        if size > 2:
            yield from (
                lot + MIDDLE for lot in arena.lots if lot + LEFT not in taken and lot + RIGHT not in taken
            )
        else:
            free = (lot for lot in arena.back_lots if lot + MIDDLE not in taken)
            yield from (lot + half for lot in free for half in (LEFT, RIGHT))


class Floor:
    """The room that terrain and buildings leave, which units slide round."""

    def __init__(self, terrain: Table) -> None:
        self._terrain, self.room = terrain, terrain.copy()
        self._standing: dict[complex, int] = {}

    def build(self, at: complex, size: int) -> None:
        self._standing[at] = size
        cells, room = self._around(at, size)
        np.minimum(self.room[cells], room, out=self.room[cells])

    def clear(self, at: complex) -> None:
        cells, _ = self._around(at, self._standing.pop(at, 5))  # a client may have built on the same place
        self.room[cells] = self._terrain[cells]
        for other, size in self._standing.items():
            if abs(other - at) < 13:
                self.build(other, size)

    def _around(self, at: complex, size: int) -> tuple[tuple[int, slice, slice], Table]:
        x, y = round(at.real - size / 2) - 2, round(at.imag - size / 2) - 2
        return (0, slice(y, y + size + 4), slice(x, x + size + 4)), _STAMPS[size]


def _stamp(size: int) -> Table:
    """Only the two cells round a building matter to a unit."""
    off = np.array([2, 1, *[0] * size, 1, 2], np.float32)
    return np.hypot(off, off[:, None])


_STAMPS = {size: _stamp(size) for size in range(1, 6)}
