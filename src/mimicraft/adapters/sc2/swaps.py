"""Terran buildings changing places for an add-on. Replays are full of that, so models count on it."""

from mimicraft.adapters.sc2.frame import Frame, Thing
from mimicraft.adapters.sc2.ids import Catalog, ability_id
from mimicraft.adapters.sc2.sites import Sites

PATIENCE = 40  # seconds, after which it lands elsewhere
FARTHEST = 30  # cells


class Swaps:
    def __init__(self, catalog: Catalog, sites: Sites) -> None:
        self._catalog, self._sites = catalog, sites
        self.bound: dict[int, tuple[complex, float]] = {}  # where each is to land, and since when

    def swap(self, ones: list[Thing], others: list[Thing], frame: Frame) -> bool:
        """The nearest pair of those that have nothing to research. Each first finishes what it is making."""

        def able(thing: Thing) -> bool:
            addon = frame.by_tag.get(thing.raw.add_on_tag)
            return thing.tag not in self.bound and not (addon and (addon.doing or not addon.ready))

        pairs = [
            (a, b) for a in filter(able, ones) for b in filter(able, others) if abs(a.at - b.at) < FARTHEST
        ]
        if self.bound or not pairs:
            return False
        one, other = min(pairs, key=lambda pair: abs(pair[0].at - pair[1].at))
        self.bound = {one.tag: (other.at, frame.time), other.tag: (one.at, frame.time)}
        return True

    def step(self, frame: Frame) -> None:
        things = [thing for tag in self.bound if (thing := frame.by_tag.get(tag))]
        self.bound = {thing.tag: self.bound[thing.tag] for thing in things}
        waiting = any(thing.doing and not thing.raw.is_flying for thing in things)
        for thing in things:
            (to, since), item = self.bound[thing.tag], self._catalog.items[thing.type]
            late = frame.time > since + PATIENCE
            if not thing.raw.is_flying:
                if late or abs(thing.at - to) < 1:
                    del self.bound[thing.tag]
                elif not waiting:
                    frame.command(thing, ability_id(f"LIFT_{item.name}"))
                    self._sites.take(item, thing.at, frame.time)
            elif not thing.doing:
                if late and isinstance(site := self._sites.find(item, frame), complex):
                    self.bound[thing.tag] = to, _ = site, frame.time
                self._sites.take(item, to, frame.time)
                frame.command(thing, ability_id(f"LAND_{item.name}"), to)
