"""What a player's later commands prove of the earlier ones.

The game takes a command that the player cannot pay for, and does nothing. But it offers no button for what is
locked or already under way, and a larva that has morphed is never selected as a larva again.
"""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

from mimicraft.readers.broodwar import commands as kinds
from mimicraft.rules import Item

CANCELS = {
    kinds.CANCEL_BUILD: (kinds.BUILD, kinds.MORPH_BUILDING),
    kinds.CANCEL_MORPH: (kinds.BUILD, kinds.MORPH_BUILDING, kinds.MORPH),
    kinds.CANCEL_ADDON: (kinds.BUILD,),
    kinds.CANCEL_TECH: (kinds.TECH,),
    kinds.CANCEL_UPGRADE: (kinds.UPGRADE,),
}
# Nobody starts a second while the first is going up.
ONE_AT_A_TIME = {
    *(
        "Academy",
        "Science Facility",
        "Spawning Pool",
        "Hydralisk Den",
        "Spire",
        "Queens Nest",
        "Defiler Mound",
    ),
    *("Ultralisk Cavern", "Cybernetics Core", "Citadel of Adun", "Templar Archives", "Observatory"),
    *("Robotics Support Bay", "Fleet Beacon", "Arbiter Tribunal"),
}
NOTICED = 45  # seconds after it should have stood, by when a player has seen that it was never begun
SAME_UNIT = 240  # seconds; after longer, a tag may have gone to another unit
TWICE = 2  # seconds in which a second cancel is the same one
BUSY = {
    "SCV": None,
    "Probe": 0.9,
    "Drone": SAME_UNIT,
}  # seconds that a site takes a worker; an SCV, all of it
GAS = {"Terran": "Refinery", "Protoss": "Assimilator", "Zerg": "Extractor"}
NEAR = 100  # attempts: how far from one another is looked for


@dataclass(slots=True, eq=False)
class Attempt:
    place: int  # among the player's commands
    time: float
    kind: int
    item: Item
    tags: list[int]  # of the units that were selected
    x: int
    y: int
    times: int = 1  # how many it may have started; none, if it is proved to have failed
    cancelled: float = inf

    @property
    def is_site(self) -> bool:
        """Whether a worker was sent to build it."""
        return self.item.made_by[0] in BUSY

    @property
    def stands(self) -> bool:
        return self.times > 0 and self.cancelled == inf

    def overlaps(self, other: "Attempt") -> bool:
        (width, height), (its_width, its_height) = self.item.size, other.item.size
        return -its_width < other.x - self.x < width and -its_height < other.y - self.y < height


def judge(commands: list[Attempt], levels: dict[str, list[Item]]) -> list[Attempt]:
    """The attempts among them, each with its `times`, when it was `cancelled`, and its level."""
    attempts, cancels, last = list[Attempt](), [], dict[int, float]()
    for one in commands:
        if one.kind in CANCELS:
            cancels += [
                (one, tag, len(attempts)) for tag in one.tags if one.time > last.get(tag, -inf) + TWICE
            ]
            last |= dict.fromkeys(one.tags, one.time)
        else:
            attempts.append(one)
    for cancel, tag, before in cancels:
        _cancel(cancel, tag, attempts[max(before - NEAR, 0) : before], attempts[before : before + NEAR])
    _strike_repeated(attempts, levels)
    _restore_proved(attempts)
    _number_levels(attempts, levels)
    return attempts


def _number_levels(attempts: list[Attempt], levels: dict[str, list[Item]]) -> None:
    ready, reached = dict[str, float](), defaultdict[str, list[Attempt]](list)
    for one in attempts:
        if one.item.kind == "building" and one.stands:
            ready.setdefault(one.item.name, one.time + one.item.seconds)
        elif one.times and (ladder := levels.get(one.item.name)):
            earlier = reached[one.item.name]
            following = ladder[len(earlier) :][:1]
            # Where the next level has no button, this is another try at the last one.
            if earlier and not (
                following and all(ready.get(n, inf) <= one.time for n in following[0].needs[1:])
            ):
                earlier.pop().times = 0
            one.item = ladder[len(earlier)]
            earlier += [one] * one.stands


def _cancel(cancel: Attempt, tag: int, before: list[Attempt], after: list[Attempt]) -> None:
    running = [
        one
        for one in reversed(before)
        # It may have begun a good while after its command, once its worker got there.
        if one.kind in CANCELS[cancel.kind]
        and cancel.time < one.time + 1.25 * one.item.seconds + 5
        and one.stands
    ]
    target = next((one for one in running if tag in one.tags), None)
    if target and len(target.tags) > 1:  # one egg of several
        target.tags.remove(tag)
        return
    if not target and cancel.kind == kinds.CANCEL_BUILD:
        # Only a Drone's building keeps its worker's tag. The likeliest other is one that is built over.
        sites = [one for one in running if one.is_site and (not one.item.consumes or one.item.role == "gas")]
        later = [one for one in after if one.kind == kinds.BUILD and one.time < cancel.time + 2 * NOTICED]
        target = max(sites, key=lambda one: any(map(one.overlaps, later)), default=None)
    if target:
        target.cancelled = cancel.time


def _strike_repeated(attempts: list[Attempt], levels: dict[str, list[Item]]) -> None:
    """Of the same thing tried again too soon, only the last try can have worked."""
    tried: dict[object, float] = {}  # when next, by item or by maker and tag
    sites: list[Attempt] = []
    for one in reversed(attempts):
        if one.kind == kinds.TRAIN:
            continue
        item, time, maker = one.item, one.time, one.item.made_by[0]
        if item.kind == "unit":
            morphed = 0
            for tag in one.tags:
                morphed += tried.get((maker, item.kind, tag), inf) > time + SAME_UNIT
                tried[maker, item.kind, tag] = time
            one.times = morphed // (item.consumes or 1)
        elif item.kind == "upgrade":
            one.times = tried.get(item.name, inf) >= time + (item.seconds if levels[item.name][1:] else inf)
        else:
            again, done = tried.get((maker, one.tags[0]), inf), time + item.seconds
            tried[maker, one.tags[0]] = time
            if maker in BUSY:
                one.times = again > time + (BUSY[maker] or item.seconds) and not _built_over(one, sites)
                one.times &= item.name not in ONE_AT_A_TIME or tried.get(item.name, inf) > done
                sites.append(one)
            else:  # a Lair, or an add-on
                one.times = again > (time + SAME_UNIT if item.consumes else done + NOTICED)
        one.times = one.times or one.cancelled < inf
        tried[item.name] = time


def _built_over(one: Attempt, later: list[Attempt]) -> bool:
    for other in later[:-NEAR:-1]:
        if other.time > one.time + one.item.seconds + NOTICED:
            break
        if abs(other.x - one.x) < 4 and one.overlaps(other):
            return True
    return False


def _restore_proved(attempts: list[Attempt]) -> None:
    """A command proves that its requirements stand, and each building that trains proves itself."""
    tries, producers = defaultdict[str, list[Attempt]](list), defaultdict[str, set[int]](set)
    proved = defaultdict[str, int](int, dict.fromkeys((*BUSY, "Command Center", "Nexus", "Hatchery"), 1))
    for one in attempts:
        item = one.item
        if one.kind == kinds.TRAIN and item.role != "worker":
            producers[item.made_by[0]].add(one.tags[0])
        paid_gas = (GAS[item.race],) if item.gas and one.kind == kinds.BUILD else ()
        for name in item.made_by + item.needs + paid_gas:
            if proved[name] < (wanted := len(producers[name]) or 1):
                in_time = [own for own in tries[name][-NEAR:] if own.time + own.item.seconds <= one.time]
                doubted = [own for own in reversed(in_time) if not own.stands]
                proved[name] = len(in_time) - len(doubted)
                if doubted and proved[name] < wanted:
                    best = max(
                        doubted, key=lambda own: own.times
                    )  # a guess at a cancel is the weaker evidence
                    best.times, best.cancelled = 1, inf
                    proved[name] += 1
        if item.kind != "unit":
            tries[item.name].append(one)
