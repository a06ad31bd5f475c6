"""From arrays to the lists of a game record."""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from mimicraft.records.game import Loss, Order, Sighting

STATUSES = np.array(["unfinished", "done", "cancelled", "destroyed"], object)

Record = TypeVar("Record", bound=Order | Loss | Sighting)


def where(known: NDArray[np.bool_], values: NDArray[Any]) -> NDArray[np.object_]:
    column = values.astype(object)
    column[~known] = None
    return column


def records(record: type[Record], *columns: Iterable[Any]) -> list[Record]:
    # The tuple's own constructor takes a third of the time of the named tuple's.
    return list(map(tuple.__new__, repeat(record), zip(*columns, strict=True)))
