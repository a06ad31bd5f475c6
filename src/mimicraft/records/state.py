"""What one player knows at one moment. Replays, simulations and live bots all reach models through this.

A state is only ever told what has happened, so nothing from later in a game can leak into a model's input.
"""

import copy
from bisect import insort
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np

from mimicraft.errors import InputError
from mimicraft.records.game import Loss, Order, Player, Score, Sighting, Status
from mimicraft.rules import Rules, tech_tree
from mimicraft.rules.tree import Floats, Mask


class Work(NamedTuple):
    """An order in progress. Items are indices into the tech tree."""

    item: int
    started: float
    source: int | None  # what is turning into it


class State:
    """Arrays have one entry for each item of `tree`. Names that the rules do not have are ignored."""

    def __init__(self, rules: Rules, race: str, enemy: str, start: Mapping[str, int] | None = None) -> None:
        self.rules, self.tree, self.enemy = rules, tech_tree(rules, race), tech_tree(rules, enemy)
        if start is None:
            start = rules.start(race)
        self.standing: Floats = np.array([start.get(name, 0) for name in self.tree.names], float)
        self.made = self.standing.copy()  # the production variables, orders in progress included
        self.working = np.zeros(len(self.made))
        self.last_ordered = np.full(len(self.made), -np.inf)
        self.last_done = self.last_ordered.copy()
        self.missing = (0.0, 0.0)  # minerals and gas that the last score lacked: likely paid into a queue
        self.work: list[Work] = []
        self.orders: list[tuple[int, float]] = []  # items and times
        self.sightings: list[Sighting] = []
        self.known = np.zeros(len(self.enemy.items))  # the enemy's tech tree, as far as it is known
        self.suspected = self.known.copy()  # and what an opening model thinks likely
        self.barred = np.zeros(len(self.made), bool)  # what is of no use to this player
        self.alarmed = False  # while it is, production puts the army first
        self.pressing = self.barred.copy()  # what comes next, as soon as it can be paid for
        self.floating = False  # while it is, what can start at once comes first
        self._counts, self._unlocked = b"", self.barred
        self.time = self.gas = self.mineral_rate = self.gas_rate = 0.0
        self.larvae = float(rules.economy.larvae * self.tree.larva.any())
        self.minerals = float(rules.minerals)
        self.supply = float(self.standing @ [item.supply for item in self.tree.items])
        self.supply_cap = float(self.standing @ [item.provides for item in self.tree.items])

    def copy(self) -> Self:
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, list | np.ndarray):
                setattr(twin, name, value.copy())
        return twin

    def advance(self, time: float) -> None:
        """Let time pass. Until the next score, the bank grows at the last known rates."""
        minutes = (time - self.time) / 60
        self.minerals += self.mineral_rate * minutes
        self.gas += self.gas_rate * minutes
        self.time = time

    def score(self, score: Score) -> None:
        self.advance(score.time)
        self.missing = (self.minerals - score.minerals, self.gas - score.gas)
        self.time, self.minerals, self.gas, self.mineral_rate, self.gas_rate = score[:5]
        if score.larvae is None and self.tree.larva.any():
            raise InputError(f"a {self.tree.race} player's score needs the number of larvae")
        self.supply, self.supply_cap, self.larvae = score.supply, score.supply_cap, score.larvae or 0

    def order(self, name: str, source: str | None = None) -> Work | None:
        """Count an order from now. `source` is what turns into it, where there is a choice."""
        tree = self.tree
        if (i := tree.find(name)) is None:
            return None
        item, used = tree.items[i], None
        if item.consumes:
            options = [tree.index[option] for option in item.made_by]
            used = (
                tree.index[source]
                if source and source in item.made_by
                else max(options, key=self.standing.item)
            )
        work = Work(i, self.time, used)
        self.work.append(work)
        self.orders.append((i, self.time))
        self.working[i] += 1
        self.last_ordered[i] = self.time
        self.larvae = max(self.larvae - item.larva, 0)
        self._commit(work, 1)
        return work

    def retime(self, work: Work, started: float) -> Work:
        """An order counts from when it is given, but its time runs only once its worker has got there."""
        self.work.remove(work)
        insort(self.work, work := work._replace(started=started), key=lambda one: one.started)
        return work

    def end(self, work: Work | None, status: Status = "done") -> None:
        if work is None:
            return
        item = self.tree.items[work.item]
        if work not in self.work:
            raise InputError(f"this order of {item.name} has already ended")
        self.work.remove(work)
        self.working[work.item] -= 1
        if status == "done":
            self.standing[work.item] += item.count
            self.last_done[work.item] = self.time
            self.supply_cap += self.tree.provides[work.item]
            if work.source is not None and self.tree.items[work.source].kind == "building":
                self.standing[work.source] = max(self.standing[work.source] - 1, 0)
        elif status == "cancelled":
            self._commit(work, -1)
        else:
            self.made[work.item] -= item.count * self.tree.current[work.item]
            self.supply -= item.count * item.supply

    def _commit(self, work: Work, sign: int) -> None:
        tree, item = self.tree, self.tree.items[work.item]
        self.made[work.item] += sign * item.count
        self.minerals -= sign * item.minerals
        self.gas -= sign * item.gas
        self.supply += sign * tree.supply[work.item]
        if (source := work.source) is not None:
            self.made[source] -= sign * item.consumes * tree.current[source]
            if tree.items[source].kind != "building":  # a Hatchery goes on working until it is a Lair
                self.standing[source] = max(self.standing[source] - sign * item.consumes, 0)

    def lose(self, name: str) -> None:
        if (i := self.tree.find(name)) is not None and self.standing[i] >= 1:
            self.standing[i] -= 1
            self.made[i] = max(self.made[i] - self.tree.current[i], 0)
            self.supply -= self.tree.items[i].supply
            self.supply_cap -= self.tree.items[i].provides

    def see(self, sighting: Sighting) -> None:
        if (i := self.enemy.find(sighting.item)) is not None:
            sighting = sighting._replace(item=self.enemy.names[i])
            self.sightings.append(sighting)
            self.known[[self.enemy.index[name] for name in self.rules.implied(sighting.item)]] = 1

    def meet(self, race: str) -> None:
        """A Random enemy has shown its race."""
        self.enemy, self.sightings = tech_tree(self.rules, race), []
        self.known, self.suspected = np.zeros((2, len(self.enemy.items)))

    def suspect(self, names: Iterable[str]) -> None:
        """From now on, production answers these as it would if they had been seen."""
        self.suspected[[i for name in names if (i := self.enemy.find(name)) is not None]] = 1

    @property
    def supply_left(self) -> float:
        return min(self.supply_cap, self.rules.supply_cap) - self.supply

    @property
    def supply_coming(self) -> float:
        """The supply cap in the time that more supply takes; a town hall that was just begun is no help."""
        tree = self.tree
        soon, giving = self.time + tree.supply_seconds, tree.giving
        return self.supply_cap + sum(
            tree.provides[item]
            for item, started, _ in self.work
            if item in giving and started + tree.seconds[item] <= soon
        )

    def at_once(self) -> Floats:
        """How many of each there are now, with those in progress."""
        return np.where(self.tree.current, self.made, self.standing + self.working)

    def free_geysers(self) -> bool:
        economy, roles = self.rules.economy, self.tree.roles
        bases = min(self.made @ roles["townhall"], economy.bases)
        return bool(not economy.geysers or self.made @ roles["gas"] < bases * len(economy.geysers))

    def unlocked(self) -> Mask:
        """What the tech tree allows now. It is asked far more often than it changes."""
        if (counts := self.standing.tobytes() + self.working.tobytes()) != self._counts:
            self._counts, self._unlocked = counts, self._allowed()
        return self._unlocked.copy()

    def _allowed(self) -> Mask:
        morphs = [w.source for w in self.work if w.source is not None and not self.tree.units[w.source]]
        morphing = np.bincount(morphs, minlength=len(self.made)).astype(float) if morphs else None
        return self.tree.unlocked(self.standing, morphing) & (self.standing + self.working < self.tree.limit)

    def coming(self) -> Mask:
        """What the tech tree allows once the work in progress is done."""
        return self.tree.coming(self.standing, self.working)

    def possible(self) -> Mask:
        """What can be ordered now: unlocked, affordable, within supply, and with a producer free."""
        tree = self.tree
        affordable = (tree.minerals <= max(self.minerals, 0)) & (tree.gas <= max(self.gas, 0))
        free = ~tree.queued | (tree.free_slots(self.standing, self.working) >= 1)
        fits = (tree.supply <= max(self.supply_left, 0)) & (tree.larva <= self.larvae)
        possible: Mask = self.unlocked() & affordable & free & fits
        return possible

    def vector(self) -> Floats:
        """The thesis's state vector; `vector_names` says what each entry is."""
        return np.concatenate(
            [self.made, self.known, (self.time, self.supply, self.mineral_rate, self.gas_rate)]
        )

    def vector_names(self) -> list[str]:
        enemy = [f"enemy {name}" for name in self.enemy.names]
        return [*self.tree.names, *enemy, "time", "supply", "mineral_rate", "gas_rate"]


def at_times(state: State, player: Player, times: Iterable[float]) -> Iterator[State]:
    """Play a record into a fresh state, and yield that same state at each of the rising times."""
    stops = iter(times)
    stop = next(stops, None)
    for time, _ in _playback(state, player):
        while stop is not None and stop < time:
            state.advance(stop)
            yield state
            stop = next(stops, None)
        if stop is None:
            return


def before_orders(state: State, player: Player, until: float) -> Iterator[tuple[State, Order]]:
    """Play a record into a fresh state; yield each order, with the state as it was at the order before."""
    upcoming = (order for order in player.orders if order.time <= until and order.item in state.tree.index)
    ordered = True
    for _, event in _playback(state, player):
        if ordered:
            if (order := next(upcoming, None)) is None:
                return
            yield state, order
        ordered = isinstance(event, Order) and event.item in state.tree.index


def _playback(state: State, player: Player) -> Iterator[tuple[float, object]]:
    """Yield each event just before it is applied, and last of all the end of time."""
    # At one moment: what has ended makes room for what starts, and a score does not yet show either.
    events: list[tuple[float, int, int, Score | Loss | Sighting | Order]] = []
    events += [(row[0], 0, i, Score(*row)) for i, row in enumerate(player.economy.tolist())]
    events += [
        (o.end, 1 if o.end > o.time else 5, i, o) for i, o in enumerate(player.orders) if o.end is not None
    ]
    events += [(loss.time, 2, i, loss) for i, loss in enumerate(player.losses)]
    events += [(seen.time, 3, i, seen) for i, seen in enumerate(player.sightings)]
    events += [(order.time, 4, i, order) for i, order in enumerate(player.orders)]
    events.sort()
    work: dict[int, Work | None] = {}
    for time, rank, i, event in events:
        ends = isinstance(event, Order) and rank != 4
        yield time, None if ends else event
        state.advance(time)
        if isinstance(event, Score):
            state.score(event)
        elif isinstance(event, Loss):
            state.lose(event.item)
        elif isinstance(event, Sighting):
            state.see(event)
        elif not ends:
            work[i] = state.order(event.item, event.producer)
        else:
            state.end(work.pop(i), event.status)
    yield np.inf, None
