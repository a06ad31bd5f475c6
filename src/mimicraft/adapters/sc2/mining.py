"""Keeping a live bot's workers at work."""

from mimicraft.adapters.sc2.frame import Frame, Thing, nearest
from mimicraft.adapters.sc2.ids import ability_id

GATHERING = {ability_id(f"HARVEST_GATHER_{worker}") for worker in ("SCV", "Probe", "Drone")}
BY_A_HALL = 10


class Mining:
    """It moves only workers that are idle or gathering, and none of those that are `away`."""

    def __init__(self) -> None:
        self.away = set[int]()

    def _workers(self, frame: Frame) -> list[Thing]:
        workers = (frame.by_tag.get(unit.tag) for unit in frame.bot.workers)
        return [one for one in workers if one and one.tag not in self.away and frame.is_free(one)]

    def spare(self, frame: Frame) -> list[Thing]:
        """Those that can best be taken for a job."""
        workers = [one for one in self._workers(frame) if not one.doing or one.doing in GATHERING]
        return [one for one in workers if _deposit(one) not in frame.by_tag] or workers

    def step(self, frame: Frame, gas_share: float) -> None:
        workers, gather = self._workers(frame), ability_id("HARVEST_GATHER")
        idle = [one for one in workers if not one.doing]
        at: dict[int, list[Thing]] = {}
        for worker in workers:
            if worker.doing in GATHERING:
                at.setdefault(_deposit(worker), []).append(worker)
        halls = {hall: [p for p in frame.minerals if abs(p.at - hall.at) < BY_A_HALL] for hall in frame.halls}
        halls = {hall: patches for hall, patches in halls.items() if patches}
        miners = {hall: [one for patch in halls[hall] for one in at.get(patch.tag, ())] for hall in halls}
        crowd = {hall: hall.raw.assigned_harvesters - hall.raw.ideal_harvesters for hall in halls}

        wells = [frame.by_tag[unit.tag] for unit in frame.bot.gas_buildings]
        room = [
            well.raw.ideal_harvesters * any(abs(well.at - hall.at) < BY_A_HALL for hall in frame.halls)
            for well in wells
        ]
        left = min(round(gas_share * sum(room)), frame.bot.supply_workers // 2)
        # The fullest first, so that a change of share moves few.
        for well, places in sorted(
            zip(wells, room, strict=True), key=lambda w: -w[0].raw.assigned_harvesters
        ):
            wanted = min(places, left)
            left -= wanted
            if (short := wanted - well.raw.assigned_harvesters) < 0:
                idle += at.get(well.tag, [])[:-short]
            for _ in range(short):
                if miner := nearest(
                    [one for own in miners.values() for one in own if frame.is_free(one)], well.at
                ):
                    frame.command(miner, gather, well)

        room_elsewhere = -sum(min(extra, 0) for extra in crowd.values()) - len(idle)
        for hall, extra in crowd.items():
            leaving = [one for one in miners[hall] if frame.is_free(one)][
                : max(min(extra, room_elsewhere), 0)
            ]
            idle, room_elsewhere = idle + leaving, room_elsewhere - len(leaving)
        busy = {tag: len(own) for tag, own in at.items()}
        for worker in idle:
            if not halls:
                if patch := nearest(frame.minerals, worker.at):
                    frame.command(worker, gather, patch)
                continue
            hall = min(halls, key=lambda hall: (max(crowd[hall] + 1, 0), abs(hall.at - worker.at)))
            patch = min(halls[hall], key=lambda patch: busy.get(patch.tag, 0))
            crowd[hall], busy[patch.tag] = crowd[hall] + 1, busy.get(patch.tag, 0) + 1
            frame.command(worker, gather, patch)


def _deposit(worker: Thing) -> int:
    return int(worker.raw.orders[0].target_unit_tag) if worker.raw.orders else 0
