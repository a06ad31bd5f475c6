"""Workers that put up buildings. One leaves early for the coming order, as a player's does."""

from typing import NamedTuple

from mimicraft.adapters.sc2.frame import Frame, Thing, nearest
from mimicraft.adapters.sc2.ids import Catalog, ability_id, type_id
from mimicraft.adapters.sc2.mining import Mining
from mimicraft.adapters.sc2.sites import Sites
from mimicraft.production.learner import Intention
from mimicraft.records.state import State
from mimicraft.rules import Item

SPEED, FORESIGHT, LONGEST_WAIT = 3.5, 12, 15  # cells a second, with detours; seconds
STALLED = 3  # seconds without progress


class Ahead(NamedTuple):
    item: str
    site: Thing | complex
    until: float
    worker: int = 0


def place_of(site: Thing | complex) -> complex:
    return site if isinstance(site, complex) else site.at


class Builders:
    def __init__(self, catalog: Catalog, sites: Sites, mining: Mining) -> None:
        self._catalog, self._sites, self._mining = catalog, sites, mining
        self._ahead: Ahead | None = None
        self._progress: dict[int, tuple[float, float]] = {}  # of each site, and since when
        self.places = set[complex]()

    def build(self, item: Item, frame: Frame) -> bool:
        ahead = self._ahead if self._ahead and self._ahead.item == item.name else None
        site = ahead.site if ahead and item.role != "gas" else self._sites.find(item, frame)
        if site is None:
            return False
        at = place_of(site)
        if not (
            worker := (ahead and frame.by_tag.get(ahead.worker)) or nearest(self._mining.spare(frame), at)
        ):
            return False
        if ahead:
            self._call_off()
        frame.command(worker, self._catalog.ability[item.name], site)
        self._sites.take(item, at, frame.time)
        self.places.add(at)
        return True

    def prepare(self, intention: Intention | None, state: State, frame: Frame) -> None:
        item = intention and state.rules.items[intention.item]
        if self._ahead and not (item and item.name == self._ahead.item and frame.time < self._ahead.until):
            self._call_off()
        if not (intention and item and item.kind == "building") or (self._ahead and self._ahead.worker):
            return
        index = state.tree.index[item.name]
        saving = 60 * max(
            (item.minerals - state.minerals) / max(state.mineral_rate, 1),
            (item.gas - state.gas) / max(state.gas_rate, 1),
        )
        wait = max(intention.time - frame.time, saving)
        if state.tree.queued[index] or wait > FORESIGHT or not state.unlocked()[index]:
            return
        if not self._ahead and (site := self._sites.find(item, frame)) is not None:
            self._ahead = Ahead(item.name, site, frame.time + FORESIGHT + LONGEST_WAIT)
        if self._ahead:
            at = place_of(self._ahead.site)
            if (worker := nearest(self._mining.spare(frame), at)) and abs(worker.at - at) / SPEED > wait:
                self._ahead = self._ahead._replace(worker=worker.tag)
                self._mining.away.add(worker.tag)
                frame.command(worker, ability_id("MOVE_MOVE"), at)

    def _call_off(self) -> None:
        if self._ahead:
            self._mining.away.discard(self._ahead.worker)
        self._ahead = None

    def resume(self, frame: Frame) -> None:
        """A Terran building stands still when its SCV has died."""
        before, self._progress = self._progress, {}
        for site in frame.own:
            if not site.ready and site.at in self.places:
                progress, since = before.get(site.tag, (-1, 0))
                since = frame.time if site.raw.build_progress > progress else since
                if since < frame.time - STALLED and (worker := nearest(self._mining.spare(frame), site.at)):
                    frame.command(worker, ability_id("SMART"), site)
                    since = frame.time + abs(worker.at - site.at) / SPEED
                self._progress[site.tag] = site.raw.build_progress, since
        for depot in frame.by_type[type_id("SupplyDepot")]:
            if depot.ready and depot.at in self.places:
                frame.command(depot, ability_id("MORPH_SUPPLYDEPOT_LOWER"))
