"""A model for a bot in any language: a line of JSON in, and a line of JSON out. docs/pipe.md has the keys."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from mimicraft.adapters.stock import Stock
from mimicraft.clock import MAX_SECONDS
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.model import Model, opened
from mimicraft.readers.files import PathLike
from mimicraft.records.builds import parse_milestone
from mimicraft.records.game import Sighting
from mimicraft.spelling import plain, without_race

MAX_LINE_BYTES, MOST_OF_AN_ITEM, LARGEST, MOST_NUMBERED = 1 << 20, 2000, 1e9, 20
LATEST_OPENING = 600  # seconds; what is seen later tells of the middle game
FIGURES = ("minerals", "gas", "mineral_rate", "gas_rate", "supply", "supply_cap", "larvae")
KEYS = ("time", "new_game", "strategy", "saw", "started", "coverage", "have", "making", *FIGURES)


class Pipe:
    """Answers one bot, game after game."""

    def __init__(self, model: Model | PathLike, *, strategy: str | None = None, seed: int = 0) -> None:
        self._model, self._strategy, self._rng = opened(model), strategy, np.random.default_rng(seed)
        self._begin(strategy)

    def _begin(self, strategy: str | None) -> None:
        model = self._model
        self._manager = model.manager(self._rng, strategy) if model.producer or strategy else None
        self._stock = Stock(model.state()) if model.producer else None
        self._time, self._seen = 0.0, dict[tuple[str, int], Sighting]()
        self._belief: dict[str, Any] | None = None

    def answer(self, message: dict[str, Any]) -> dict[str, Any]:
        """Raises InputError for a bad message, which then changes nothing."""
        _check(message)
        if "have" in message and not self._stock:
            raise InputError(
                "this model predicts openings only, so leave out have; learn from replays for orders"
            )
        if message.get("new_game"):
            self._begin(message.get("strategy", self._strategy))
        elif "strategy" in message:
            raise InputError("a strategy is for a whole game; send it with new_game")
        if (time := float(message.get("time", self._time))) < self._time:
            raise InputError(f"time {time:g} is before {self._time:g}; send new_game to start again")
        before, self._time = self._time, time
        ignored = self._see(message)
        if self._belief is None or before <= LATEST_OPENING:
            seen, then = list(self._seen.values()), min(time, LATEST_OPENING)
            openings = self._model.openings.predict(seen, then, message.get("coverage"))
            self._belief = {"opening": next(iter(openings)), "openings": openings}
        answer = {"time": time, **self._belief}
        if self._stock and self._manager and "have" in message:
            ignored += self._stock.take(time, message)
            items, coming = self._stock.state.rules.items, self._manager
            answer["orders"] = [
                {"item": name, "code": items[name].code} for name in coming.step(self._stock.state)
            ]
            if (soon := coming.intention) and math.isfinite(soon.time):
                answer["soon"] = {
                    "item": soon.item,
                    "code": items[soon.item].code,
                    "time": round(float(soon.time), 2),
                }
            answer |= {"strategy": coming.strategy, "gas_share": round(coming.gas_share, 3)}
        return answer | {"ignored": ignored}

    def _see(self, message: dict[str, Any]) -> list[str]:
        items, saw, ignored = self._model.openings.items, message.get("saw", {}), []

        def named(given: str) -> str:
            name = without_race(given, items.knows)
            if not items.knows(name):
                ignored.append(given)
            return name if (i := items.find(name)) is None else items.names[i]

        starts = {}
        for given, time in message.get("started", {}).items():
            item, number = parse_milestone(given)
            starts[plain(named(item.lstrip("_"))), number] = min(time, self._time)
        for given, count in (Counter(saw) if isinstance(saw, list) else saw).items():
            if not items.knows(name := named(given)):
                continue
            building = not self._stock or self._stock.is_enemy_building(name)
            for number in range(1, min(int(count), MOST_NUMBERED if building else 1) + 1):
                if (key := (plain(name), number)) not in self._seen:
                    self._seen[key] = Sighting(self._time, name, starts.get(key), number)
                    if self._stock:
                        self._stock.state.see(self._seen[key])
        return ignored

    def run(self, source: IO[bytes], sink: IO[bytes]) -> None:
        """Until the end of `source`. A bad line is answered with its `error`, and the game goes on."""
        for line in _lines(source):
            try:
                answer = self.answer(_parse(line))
            except InputError as error:
                answer = {"error": str(error)}
            sink.write(json.dumps(answer).encode() + b"\n")
            sink.flush()


def _lines(source: IO[bytes]) -> Iterator[bytes]:
    while line := source.readline(MAX_LINE_BYTES + 1):
        rest = line
        while len(rest) > MAX_LINE_BYTES and not rest.endswith(b"\n"):
            rest = source.readline(MAX_LINE_BYTES + 1)
        if line.strip():
            yield line


def _parse(line: bytes) -> Any:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"too large: a line may have up to {MAX_LINE_BYTES >> 20} MB")
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a line of JSON: {error}") from error


def _check(message: Any) -> None:
    def number(name: str, value: Any, most: float) -> None:
        # Builders on their way may owe more than there is.
        least = -most if name in ("minerals", "gas") else 0
        if type(value) not in (int, float) or not least <= value <= most:
            raise InputError(f"{name} must be a number from {least:,.0f} to {most:,.0f}, not {value!r}")

    if not isinstance(message, dict):
        raise InputError('each line must be an object, such as {"time": 90, "saw": ["Gateway"]}')
    for key, value in message.items():
        if key not in KEYS:
            raise unknown_name("key", key, KEYS)
        if key == "saw" and isinstance(value, list) and all(isinstance(name, str) for name in value):
            continue
        if key in ("saw", "started", "have", "making"):
            if not isinstance(value, dict):
                raise InputError(f'{key} must be an object, such as {{"Gateway": 2}}')
            for name, count in value.items():
                number(f"{key} of {name}", count, MAX_SECONDS if key == "started" else MOST_OF_AN_ITEM)
        elif key in ("new_game", "strategy"):
            if not isinstance(value, bool if key == "new_game" else str):
                raise InputError(f"{key} must be {'true or false' if key == 'new_game' else 'a name'}")
        else:
            number(key, value, {"time": MAX_SECONDS, "coverage": 1}.get(key, LARGEST))
    if "time" not in message and not message.get("new_game"):
        raise InputError("time is missing")
    if ("have" in message) != ("minerals" in message):
        raise InputError("orders need both have and minerals")
