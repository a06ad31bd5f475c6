"""When to attack: section A.5 of Gemine's thesis."""

from collections.abc import Sequence
from typing import NamedTuple


class Window(NamedTuple):
    since: float  # seconds
    supply: float  # an army of this attacks if it has also made so many `kills`
    kills: int
    sure_supply: float  # one of this attacks anyway


WINDOWS = (Window(0, 28, 8, 60), Window(360, 48, 16, 84), Window(480, 70, 25, 105), Window(720, 70, 35, 90))


class Triggers:
    """`caution` scales the supplies."""

    def __init__(self, windows: Sequence[Window] = WINDOWS, caution: float = 1) -> None:
        self._windows, self._caution = sorted(windows, reverse=True), caution

    def __call__(self, time: float, supply: float, kills: int) -> bool:
        supply /= self._caution
        for window in self._windows:
            if time >= window.since:
                return supply >= window.sure_supply or (supply >= window.supply and kills >= window.kills)
        return False
