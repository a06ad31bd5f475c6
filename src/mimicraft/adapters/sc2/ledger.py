"""Our own side of a live game as a `State`, whoever gave the orders.

The API reports no orders' starts and ends, so they are told from what is in progress and what is new.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from mimicraft.adapters.sc2.frame import Frame, Thing
from mimicraft.adapters.sc2.ids import Catalog
from mimicraft.records.game import Score
from mimicraft.records.state import State, Work
from mimicraft.rules import tech_tree
from mimicraft.rules.combat import combat_rules

GONE = 10  # seconds; a worker is out of sight for less in a refinery
LAG, REALTIME_LAG = 0.15, 0.6  # seconds until the game shows an order
AT_THE_SITE = 8  # cells


class Job(NamedTuple):
    """Work in progress, as the game shows it."""

    key: int | complex  # a building's place, else the tag of what it is made in
    holder: int  # whose death would end it
    progress: float | None  # None while its worker walks
    source: str | None = None


@dataclass(eq=False)
class Entry:
    work: Work
    job: Job | None = None  # until the game shows it


class Ledger:
    def __init__(self, frame: Frame, catalog: Catalog, race: str, enemy: str) -> None:
        self._tree = tree = tech_tree(catalog.rules, race)
        self._items, self._cocoons, self._upgrades, self._made = (
            {number: tree.index[item.name] for number, item in table.items() if item.race == race}
            for table in (catalog.items, catalog.cocoons, catalog.upgrades, catalog.made)
        )
        self._bodily = np.isin(tree.names, list(combat_rules("sc2").fighters))
        self._own: dict[int, int] = {}  # items by tag, of what is finished
        self._last: dict[int, tuple[float, complex]] = {}  # when and where each was seen
        self._researched, self._spoken_for = set[int](), set[int]()
        self._entries = defaultdict[int, list[Entry]](list)
        self._lag = REALTIME_LAG if frame.bot.realtime else LAG
        start = {tree.names[item]: count for item, count in self._read(frame)[1].items()}
        self.state = State(catalog.rules, race, enemy, start)
        self.update(frame)

    def note(self, name: str, source: str | None = None) -> None:
        """Count an order that has just been given. If the game does not take it, it is dropped again."""
        if work := self.state.order(name, source):
            self._entries[work.item].append(Entry(work))

    def update(self, frame: Frame) -> None:
        self.state.advance(frame.time)
        jobs, born = self._read(frame)
        for item in sorted({*jobs, *born, *(item for item, entries in self._entries.items() if entries)}):
            self._settle(item, jobs[item], ceil(born[item] / self._tree.items[item].count), frame.dead)
        unshown = [entry for entries in self._entries.values() for entry in entries if not entry.job]
        self._count(sure=not unshown)
        self._score(frame, [entry.work.item for entry in unshown])

    def _read(self, frame: Frame) -> tuple[defaultdict[int, list[Job]], Counter[int]]:
        """What is in progress, and what has been finished since the last time."""
        jobs, born, items = defaultdict[int, list[Job]](list), Counter[int](), self._tree.items
        expected, self._spoken_for = self._spoken_for, set()
        sites: list[Thing] = []
        for thing in frame.own:
            raw, tag, item = thing.raw, thing.tag, self._items.get(thing.type)
            if tag not in self._last and raw.build_progress < 1:
                sites.append(thing)
            self._last[tag] = frame.time, thing.at
            if (cocoon := self._cocoons.get(thing.type)) is not None:
                jobs[cocoon].append(Job(tag, tag, raw.orders[0].progress if raw.orders else 0))
                self._spoken_for.add(tag)
            elif raw.build_progress < 1:
                if item is not None:
                    key = thing.at if items[item].kind == "building" else tag
                    jobs[item].append(Job(key, tag, raw.build_progress))
            else:
                # An add-on that is swapped changes its type too, but nothing was made.
                before = self._own.get(tag)
                if item is not None and before != item and (before is None or self._turns(before, item)):
                    self._own[tag] = item
                    born[item] += 1
                if raw.orders:
                    self._read_orders(thing, frame, jobs)
                if raw.cargo_space_taken:
                    self._last |= {rider.tag: (frame.time, thing.at) for rider in raw.passengers}
        for item, shares in jobs.items():
            del shares[
                : len(shares) // 2 * (items[item].consumes > 1 and all(j.progress is None for j in shares))
            ]
        born.update(self._upgrades[new] for new in frame.upgrades - self._researched if new in self._upgrades)
        self._researched = frame.upgrades
        self._forget(frame, sites, expected)
        return jobs, born

    def _turns(self, source: int, item: int) -> bool:
        made = self._tree.items[item]
        return bool(made.consumes) and self._tree.names[source] in made.made_by

    def _read_orders(self, thing: Thing, frame: Frame, jobs: defaultdict[int, list[Job]]) -> None:
        for place, order in enumerate(thing.raw.orders):
            if (made := self._made.get(order.ability_id)) is None:
                continue
            item, own = self._tree.items[made], self._own.get(thing.tag)
            source = None if own is None else self._tree.names[own]
            if item.kind == "building" and not (item.consumes and self._tree.queued[made]):
                at = frame.aim_of(order)
                built = (one.at for one in frame.own if self._items.get(one.type) == made)
                if item.is_addon or at is None or any(abs(at - other) < 1.5 for other in built):
                    continue  # its site counts
                jobs[made].append(Job(at, thing.tag, None))
            elif place == 0 or order.progress > 0:  # the rest wait in the queue
                jobs[made].append(
                    Job(thing.tag, thing.tag, None if item.consumes > 1 else order.progress, source)
                )
            if item.consumes and not self._tree.queued[made]:
                self._spoken_for.add(thing.tag)

    def _forget(self, frame: Frame, sites: list[Thing], expected: set[int]) -> None:
        """Those that have died, or have turned into one of the new `sites`."""
        absent = {tag: at for tag, (time, at) in self._last.items() if time < frame.time}
        gone = {tag for tag in absent if tag in frame.dead or self._last[tag][0] < frame.time - GONE}
        used = set[int]()
        for site in sites:
            if (item := self._items.get(site.type)) is not None:
                sources = [tag for tag in absent if tag in self._own and self._turns(self._own[tag], item)]
                made = self._tree.items[item]
                reach = np.inf if made.kind == "unit" else AT_THE_SITE
                sources = [tag for tag in sources if tag not in used and abs(absent[tag] - site.at) < reach]
                # A worker in a refinery is absent too, so those that were on their way come first.
                sources.sort(
                    key=lambda tag: (tag not in expected, -self._last[tag][0], abs(absent[tag] - site.at))
                )
                used.update(sources[: made.consumes])
        for tag in gone | used:
            del self._last[tag]
            self._own.pop(tag, None)

    def _settle(self, index: int, jobs: list[Job], done: int, dead: set[int]) -> None:
        state, item, entries = self.state, self._tree.items[index], self._entries[index]
        fresh, lost = jobs.copy(), list[Entry]()
        for entry in reversed(entries):  # so of two in one building, the older is the one that has ended
            if job := next((job for job in fresh if entry.job and job.key == entry.job.key), None):
                fresh.remove(job)
                self._show(entry, job)
            else:
                lost.insert(0, entry)
        for _ in range(done):
            ended = sorted(
                (e for e in lost if e.job),
                key=lambda e: bool(e.job and e.job.holder in dead and item.kind != "unit"),
            )
            if ended:
                lost.remove(entry := ended[0])
            elif following := next((e for e in entries if e.job and e.job.progress is not None), None):
                entry = following  # the next in its queue has taken its place
                fresh += [entry.job] if entry.job else []
            else:
                entries.append(entry := self._open(index, None))
            entries.remove(entry)
            state.end(entry.work)
        for job in fresh:
            begun = next((e for e in lost if not e.job or e.job.progress is None), None)
            if begun:
                lost.remove(begun)
            else:
                entries.append(begun := self._open(index, job))
            self._show(begun, job)
        for entry in lost:
            if entry.job or state.time > entry.work.started + self._lag:
                entries.remove(entry)
                killed = entry.job and entry.job.holder in dead and entry.job.progress is not None
                unseen = not self._bodily[index] and item.kind == "unit" and entry.job  # a Nuke
                state.end(entry.work, "destroyed" if killed else "done" if unseen else "cancelled")

    def _open(self, index: int, job: Job | None) -> Entry:
        work = self.state.order(self._tree.names[index], job.source if job else None)
        assert work
        return Entry(work, job and job._replace(progress=None))

    def _show(self, entry: Entry, job: Job) -> None:
        """Its time runs from when work really began."""
        was_waiting = entry.job.progress is None if entry.job else isinstance(job.key, complex)
        if was_waiting and job.progress is not None:
            started = self.state.time - job.progress * self._tree.seconds[entry.work.item]
            entry.work = self.state.retime(entry.work, float(started))
        entry.job = job

    def _count(self, sure: bool) -> None:
        state = self.state
        own = [item for tag, item in self._own.items() if tag not in self._spoken_for]
        extra = (np.bincount(own, minlength=len(state.made)) - state.standing) * self._bodily
        for item in np.flatnonzero(extra).tolist():
            for _ in range(-int(extra[item])):
                state.lose(self._tree.names[item])
            if sure and extra[item] > 0:  # as a Drone, when its building is cancelled
                state.standing[item] += extra[item]
                state.made[item] += extra[item] * self._tree.current[item]

    def _score(self, frame: Frame, unshown: list[int]) -> None:
        """The game rounds supply down and caps it, so our own sums stand while they agree with it."""
        state, bot, tree = self.state, frame.bot, self._tree
        entries = (entry for entries in self._entries.values() for entry in entries)
        walking = [entry.work.item for entry in entries if entry.job and entry.job.progress is None]
        supply = bot.supply_used + tree.supply[unshown + walking].sum()
        capped = bot.supply_cap >= state.rules.supply_cap
        rates = frame.source.observation.score.score_details
        state.score(
            Score(
                frame.time,
                bot.minerals - tree.minerals[unshown].sum(),
                bot.vespene - tree.gas[unshown].sum(),
                rates.collection_rate_minerals,
                rates.collection_rate_vespene,
                state.standing @ tree.roles["worker"],
                state.supply if abs(state.supply - supply) < 1 else supply,
                max(state.supply_cap * capped, bot.supply_cap),
                max(len(bot.larva) - tree.larva[unshown].sum(), 0),
            )
        )
        state.missing = 0, 0  # it stands for orders that a replay does not show yet
