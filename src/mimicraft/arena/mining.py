"""Mineral patches or geysers: what they yield to so many workers, and how they run out."""

from bisect import insort
from collections.abc import Iterable, Sequence


class Field:
    """Workers spread evenly over it, so one figure says how deep every deposit has been dug."""

    def __init__(self, rates: Sequence[float]) -> None:
        self._rates = rates  # of a deposit's first worker, its second, ...
        self._floors: list[float] = []
        self._left: list[float] = []  # in deposits that were closed; they are the first to be opened again
        self._depth = self.mined = 0.0

    def __len__(self) -> int:
        return len(self._floors)

    @property
    def room(self) -> int:
        return len(self._floors) * len(self._rates)

    def open(self, amounts: Iterable[float]) -> None:
        for amount in amounts:
            insort(self._floors, self._depth + (self._left.pop() if self._left else amount))

    def close(self, count: int) -> None:
        for _ in range(min(count, len(self._floors))):
            self._left.append(self._floors.pop() - self._depth)

    def rate(self, workers: float) -> float:
        total = 0.0
        for rate in self._rates:
            placed = min(workers, len(self._floors))
            total, workers = total + placed * rate, workers - placed
        return total

    def dig(self, amount: float) -> None:
        self.mined += amount
        if self._floors:
            self._depth += amount / len(self._floors)
            while self._floors and self._floors[0] <= self._depth:
                del self._floors[0]
