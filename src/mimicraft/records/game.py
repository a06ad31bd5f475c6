"""The game record: what every reader writes and every model learns from. Times are real seconds."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

STORE_MARKER = "mimicraft-store.json"  # makes a folder a store; here, so that telling needs no Polars

Result = Literal["win", "loss", "tie"]
Status = Literal["done", "cancelled", "destroyed", "unfinished"]


class Score(NamedTuple):
    """A player's economy at one moment. Rates are per minute."""

    time: float
    minerals: float
    gas: float
    mineral_rate: float
    gas_rate: float
    workers: float
    supply: float
    supply_cap: float
    larvae: float | None = None  # needed for a race that has them


ECONOMY = np.dtype([(name, np.float64) for name in Score._fields])


class Order(NamedTuple):
    time: float  # when work on it started
    item: str
    supply: float  # in use just before, as build orders give it
    end: float | None = None  # when it was done, cancelled or destroyed
    status: Status = "unfinished"
    producer: str | None = None  # what made it or turned into it, where known
    producer_id: int | None = None  # which one, for what passes through a building's queue

    def brief(self) -> dict[str, Any]:
        return {"time": round(self.time, 2), "item": self.item, "supply": self.supply}


class Loss(NamedTuple):
    """A finished unit or building is gone, other than by turning into something else."""

    time: float
    item: str


class Sighting(NamedTuple):
    """An enemy building, or a type of enemy unit, comes into view for the first time."""

    time: float
    item: str
    started: float | None = None  # known where a building was seen under construction
    number: int = 1  # 2 for the second Gateway seen; an expansion is at least the second town hall


@dataclass(eq=False)
class Player:
    """One side of a game, so far or to its end. Each list is in order of time."""

    name: str
    race: str | None
    result: Result | None = None
    team: int = 0
    rating: int | None = None
    computer: bool = False  # the game's built-in AI
    result_inferred: bool = False  # from who left first, where the replay does not say
    start: dict[str, int] = field(default_factory=dict)
    orders: list[Order] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    economy: NDArray[np.void] = field(default_factory=lambda: np.empty(0, ECONOMY))

    def to_dict(self) -> dict[str, Any]:
        return _shallow(self) | {
            "start": dict(self.start),
            "orders": [order._asdict() for order in self.orders],
            "losses": [loss._asdict() for loss in self.losses],
            "sightings": [sighting._asdict() for sighting in self.sightings],
            "economy": [Score(*row)._asdict() for row in self.economy.tolist()],
        }


@dataclass(eq=False)
class Game:
    id: str  # the same in each player's copy of the replay
    game: str
    patch: str
    rules: str  # the shipped patch whose figures apply
    map: str
    seconds: float
    date: str | None  # ISO 8601, UTC
    kind: Literal["1v1", "team", "archon", "solo", "custom"]
    workers: int | None  # that each player starts with
    players: list[Player]
    unknown: list[str] = field(default_factory=list)  # names that the rules do not have

    def to_dict(self) -> dict[str, Any]:
        """What `mimicraft show --json` prints."""
        return _shallow(self) | {"players": [p.to_dict() for p in self.players], "unknown": [*self.unknown]}


def _shallow(record: Player | Game) -> dict[str, Any]:
    return {column.name: getattr(record, column.name) for column in fields(record)}
