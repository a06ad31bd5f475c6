"""Mineral patches or geysers: what they yield to so many workers, and how they run out."""

from bisect import insort
from collections.abc import Iterable, Sequence


class Field:
    """Workers spread evenly over it, so one figure says how deep every deposit has been dug."""

    def __init__(self, rates: Sequence[float]) -> None:
        self._rates = rates  # of a deposit's first worker, its second, ...
        self._floors: list[float] = []
        self._of: dict[object, list[float]] = {}  # by the building that mines them
        self._left: list[list[float]] = []  # where a building was lost; the next one goes there
        self.depth = self.mined = 0.0

    def __len__(self) -> int:
        return len(self._floors)

    @property
    def room(self) -> int:
        return len(self._floors) * len(self._rates)

    def open(self, amounts: Iterable[float], building: object = None) -> None:
        left = self._left.pop() if self._left else amounts
        self._of[building] = floors = [self.depth + amount for amount in left]
        for floor in floors:
            insort(self._floors, floor)

    def close(self, building: object) -> None:
        floors = [floor for floor in self._of.pop(building, ()) if floor > self.depth]
        for floor in floors:
            self._floors.remove(floor)
        if floors:
            self._left.append([floor - self.depth for floor in floors])

    def rate(self, workers: float) -> float:
        total = 0.0
        for rate in self._rates:
            placed = min(workers, len(self._floors))
            total, workers = total + placed * rate, workers - placed
        return total

    def dig(self, amount: float) -> None:
        self.mined += amount
        if self._floors:
            self.depth += amount / len(self._floors)
            while self._floors and self._floors[0] <= self.depth:
                del self._floors[0]
