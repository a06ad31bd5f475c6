"""A model's orders, carried out in a live game."""

from collections import Counter

import numpy as np

from mimicraft.adapters.sc2.builders import Builders
from mimicraft.adapters.sc2.chart import chart_of
from mimicraft.adapters.sc2.frame import Frame, Thing, nearest
from mimicraft.adapters.sc2.ids import POWER, Catalog, needs_power, type_id
from mimicraft.adapters.sc2.ledger import Ledger
from mimicraft.adapters.sc2.mining import Mining
from mimicraft.adapters.sc2.sites import Sites
from mimicraft.adapters.sc2.swaps import Swaps
from mimicraft.adapters.sc2.walks import cell
from mimicraft.rules import Item

WARP_SPOTS = np.array([x + 1j * y for x in np.arange(-6, 6.1, 1.5) for y in np.arange(-6, 6.1, 1.5)])


class Hands:
    def __init__(self, frame: Frame, catalog: Catalog, ledger: Ledger, mining: Mining) -> None:
        self._catalog, self._ledger, self._chart = catalog, ledger, chart_of(frame.bot)
        self._sites = Sites(frame, self._chart, catalog)
        self.builders, self.swaps = Builders(catalog, self._sites, mining), Swaps(catalog, self._sites)
        self._queued = Counter[int]()  # in this step, by maker
        self._warped: list[complex] = []
        self._charged: dict[int, set[int]] | None = None

    async def give(self, names: list[str], frame: Frame) -> list[str]:
        """Those that were given. An order that cannot be ends the list, since the rest built on it."""
        self._queued.clear()
        self._warped, self._charged, given = [], None, []
        for name in names:
            if not await self._give(item := self._catalog.rules.items[name], frame):
                if (instead := self._remedy(item, frame)) and await self._give(instead, frame):
                    given.append(instead.name)
                break
            given.append(name)
        return given

    async def _give(self, item: Item, frame: Frame) -> bool:
        bot, state, source = frame.bot, self._ledger.state, None
        if item.name not in self._catalog.ability or item.minerals > bot.minerals or item.gas > bot.vespene:
            return False
        index = state.tree.index[item.name]
        if item.larva or (item.kind == "unit" and item.consumes):
            given = (source := self._morph(item, frame)) is not None
        elif not state.tree.queued[index]:
            given = self.builders.build(item, frame)
        else:
            given = (item.name in self._catalog.warp_in and await self._warp(item, frame)) or self._queue(
                item, frame
            )
        if given:
            bot.minerals, bot.vespene = bot.minerals - item.minerals, bot.vespene - item.gas
            supply = max(float(state.tree.supply[index]), 0)
            bot.supply_used, bot.supply_left = bot.supply_used + supply, bot.supply_left - supply
            self._ledger.note(item.name, source)
        return given

    def _makers(self, item: Item, frame: Frame) -> list[Thing]:
        kinds = sorted(self._catalog.makers[item.name])
        return [
            one
            for kind in kinds
            for one in frame.by_type[kind]
            if one.ready and one.tag not in self.swaps.bound
        ]

    def _morph(self, item: Item, frame: Frame) -> str | None:
        """What turned into it. That is one near home, where a cocoon is safe."""
        able = [
            one
            for one in self._makers(item, frame)
            if frame.is_free(one) and one.doing not in self._catalog.made
        ]
        able.sort(key=lambda one: abs(one.at - self._chart.map.bases[0]))
        for first in able:
            alike = sorted(
                (one for one in able if one.type == first.type), key=lambda one: abs(one.at - first.at)
            )
            if len(used := alike[: item.consumes or 1]) == (item.consumes or 1):
                for one in used:
                    frame.command(one, self._catalog.ability[item.name])
                return self._catalog.items[first.type].name if item.consumes else ""
        return None

    def _addon(self, host: Thing, frame: Frame) -> str:
        addon = frame.by_tag.get(host.raw.add_on_tag)
        item = addon and addon.ready and self._catalog.items.get(addon.type)
        return item.role if item else ""

    def _queue(self, item: Item, frame: Frame) -> bool:
        def able(maker: Thing) -> bool:
            addon, jobs = self._addon(maker, frame), len(maker.raw.orders) + self._queued[maker.tag]
            if needs_power(self._catalog.items[maker.type]) and not maker.raw.is_powered:
                return False
            if item.is_addon:
                return not (jobs or maker.raw.add_on_tag) and self._sites.has_room_beside(maker, frame)
            if "TechLab" in item.needs:
                return not jobs and addon == "techlab"
            return bool(jobs < 1 + (addon == "reactor" and item.kind == "unit"))

        def worth(maker: Thing) -> tuple[bool, int, int]:
            """What can make more is kept free."""
            tier = len(self._catalog.items[maker.type].counts_as)
            return self._addon(maker, frame) == "techlab", tier, not maker.raw.add_on_tag

        if not (maker := min(filter(able, self._makers(item, frame)), key=worth, default=None)):
            return False
        site = None
        if item.kind == "building" and not (item.consumes or item.is_addon):  # a Nydus Worm
            if not isinstance(site := self._sites.find(item, frame), complex):
                return False
            self._sites.take(item, site, frame.time)
        frame.command(maker, self._catalog.ability[item.name], site, queue=item.kind == "unit")
        self._queued[maker.tag] += 1
        return True

    async def _warp(self, item: Item, frame: Frame) -> bool:
        ability = self._catalog.warp_in[item.name]
        if not (gates := [gate for gate in frame.named("WarpGate") if frame.is_free(gate)]):
            return False
        if self._charged is None:  # an observation does not show their cooldowns
            offers = await frame.bot.client.query_available_abilities_with_tag(
                [gate.unit for gate in gates], True
            )
            self._charged = {tag: {one.value for one in own} for tag, own in offers.items()}
        gate = next((gate for gate in gates if ability in self._charged.get(gate.tag, ())), None)
        if not gate or (at := self._warp_spot(frame)) is None:
            return False
        frame.command(gate, ability, at)
        self._warped.append(at)
        return True

    def _warp_spot(self, frame: Frame) -> complex | None:
        """By the Pylon nearest to the army's post, of those that a Nexus or Warp Gate makes quick."""
        rallies, pylons = self._chart.map.rallies, frame.named("Pylon")
        rally = rallies[: len(frame.halls) or 1][-1]
        hosts = (*frame.halls, *frame.named("WarpGate"))
        quick = [pylon for pylon in pylons if any(abs(pylon.at - host.at) < POWER + 2 for host in hosts)]
        if not (pylon := nearest(quick or pylons, rally)):
            return None
        near = [
            one
            for one in frame.by_tag.values()
            if abs(one.at - pylon.at) < 2 * POWER and not one.raw.is_flying
        ]
        others = np.array([one.at for one in near] + self._warped)
        room = np.array([one.raw.radius + 0.8 for one in near] + [1.4] * len(self._warped))
        spots = pylon.at + WARP_SPOTS[np.abs(WARP_SPOTS) < POWER - 0.5]
        spots = spots[(np.abs(spots[:, None] - others) > room).all(axis=1)]
        grid, level = frame.bot.game_info.pathing_grid.data_numpy, self._chart.level
        for at in spots[np.abs(spots - rally).argsort()].tolist():
            inside = 0 < at.imag < len(grid) and 0 < at.real < grid.shape[1]
            if inside and grid[cell(at)] and level[cell(at)] == level[cell(pylon.at)]:
                return complex(at)
        return None

    def _remedy(self, item: Item, frame: Frame) -> Item | None:
        """What to order first. A state knows nothing of power, or of where each add-on is."""
        rules, state = self._catalog.rules, self._ledger.state
        if item.minerals > frame.bot.minerals or item.gas > frame.bot.vespene:
            return None
        if needs_power(item):
            return None if state.working[state.tree.index["Pylon"]] else rules.items["Pylon"]
        if not (item.is_addon or item.lab):
            return None
        hosts = frame.named(item.host)
        others = [one for other in sorted(rules.with_reactor - {item.host}) for one in frame.named(other)]
        bare = [
            host for host in hosts if not host.raw.add_on_tag and self._sites.has_room_beside(host, frame)
        ]
        if item.is_addon:
            if not bare:
                self.swaps.swap(hosts, [other for other in others if not other.raw.add_on_tag], frame)
        elif item.lab and not (frame.by_type[type_id(item.lab)] or self.swaps.bound):
            labs = [other for other in others if self._addon(other, frame) == "techlab"]
            if not self.swaps.swap(bare or hosts, labs, frame) and bare:
                return rules.items[item.lab]
        return None
