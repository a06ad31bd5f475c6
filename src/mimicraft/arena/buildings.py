"""Finished buildings: what each is working on, and which add-on stands beside it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mimicraft.records.state import Work
from mimicraft.rules import Item, Rules


@dataclass(eq=False)
class Job:
    """Anything that ends at a set time: an order, a cooldown, a worker's walk."""

    start: float
    end: float
    work: Work | None = None
    building: "Building | None" = None
    maker: "Building | None" = None  # also of what does not hold up its queue
    built: "Building | None" = None  # once it is done
    addon: "Building | None" = None  # that it cannot do without
    pairs: bool = False  # with a Reactor, another job may run beside it
    then: Callable[[], None] | None = None


@dataclass(eq=False)
class Building:
    item: Item
    number: int = 0
    jobs: list[Job] = field(default_factory=list)
    partner: "Building | None" = None  # its add-on, or an add-on's building
    used_until: float = 0  # for an add-on: by its own jobs or its building's
    boosted_until: float = 0
    injected_until: float = 0
    larvae: float = 0
    warps: bool = False


class Place(NamedTuple):
    """Where a job can start. If the two are not partners yet, they become so."""

    building: Building
    partner: Building | None = None


class Buildings(list[Building]):
    def __init__(self, rules: Rules) -> None:
        self._rules, self.swaps = rules, True
        self._addons = {name for item in rules.items.values() if item.is_addon for name in item.names}

    def named(self, name: str) -> list[Building]:
        return [building for building in self if name in building.item.names]

    def place(self, item: Item, now: float) -> Place | None:
        """The best place to make an item now: one that needs no swap, and leaves most possible."""
        places = self._places(item, now)
        return min((one for one in places if self.swaps or _as_it_stands(item, one)), key=_cost, default=None)

    def _places(self, item: Item, now: float) -> Iterator[Place]:
        makers = [maker.name for maker in self._rules.makers(item)]
        needed = next((name for name in item.needs if name in self._addons), None)
        for building in (building for building in self if building.item.name in makers):
            if building.jobs:
                first = building.jobs[0]
                if len(building.jobs) == 1 and item.kind == "unit" and not needed and first.pairs:
                    yield from self._with_reactor(building, first.start)
            elif building.item.is_addon:  # its research depends on the building that it stands beside
                hosts = self.named(item.needs[0]) if item.needs else [building.partner]
                yield from (Place(building, host) for host in hosts if _may_join(host, building, now))
            elif needed:
                addons = self.named(needed)
                yield from (Place(building, addon) for addon in addons if _may_join(building, addon, now))
            elif not (item.is_addon and building.partner and building.partner.jobs):
                yield Place(building)

    def _with_reactor(self, building: Building, since: float) -> Iterator[Place]:
        for addon in self if building.item.name in self._rules.with_reactor else ():
            if addon.item.role == "reactor" and _may_join(building, addon, since):
                yield Place(building, addon)


def join(one: Building, other: Building | None) -> None:
    """Their former partners take each other's place, as in a swap."""
    left, right = one.partner, other and other.partner
    if left is not other:
        if left:
            left.partner = right
        if right:
            right.partner = left
        one.partner = other
        if other:
            other.partner = one


def _as_it_stands(item: Item, place: Place) -> bool:
    building, partner = place
    return not building.partner if item.is_addon else partner in (None, building.partner)


def _may_join(host: Building | None, addon: Building, since: float) -> bool:
    """Players swap ahead of need, so a swap is allowed if nothing has depended on its not being made."""
    if host is None or host.partner is addon:
        return True
    taken = not all(job.pairs and not job.addon for job in host.jobs)
    return addon.used_until <= since and not taken and not (host.partner and host.partner.jobs)


def _cost(place: Place) -> tuple[bool, bool, int, float]:
    building, partner = place
    has_lab = bool(not partner and building.partner and building.partner.item.role == "techlab")
    tier = len(building.item.counts_as) + bool(building.partner)
    return bool(partner and building.partner is not partner), has_lab, tier, -building.boosted_until
