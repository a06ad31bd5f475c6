"""What Blizzard's s2protocol and sc2reader say of a replay, to hold our reader to."""

import runpy
from collections import defaultdict
from pathlib import Path

import mpyq
import s2protocol
import sc2reader

from mimicraft.readers.sc2.archive import Archive
from mimicraft.readers.sc2.tagged import ABSENT
from mimicraft.readers.sc2.tracker import POSITIONS, STATS, decode_tracker
from mimicraft.rules import shipped_rules

# Tracker events describe themselves, so the newest protocol reads those of any build. It is run by its path,
# because s2protocol's own loader does not work past Python 3.11.
PROTOCOL = runpy.run_path(str(max(Path(s2protocol.__file__).parent.glob("versions/protocol*.py"))))
LOOPS = 22.4
SLACK = 0.15  # seconds: the game itself lets a job start a loop or two before the last one ends

# sc2reader's names for commands, where they are not Train, Build or Morph and the item.
COMMANDS = {
    "TrainViking": "VikingFighter",
    "BuildBattleHellion": "HellionTank",
    "UpgradeToOrbitalCommand": "OrbitalCommand",
    "UpgradeToPlanetaryFortress": "PlanetaryFortress",
    "UpgradeToLair": "Lair",
    "UpgradeToHive": "Hive",
    "ResearchWarpGate": "WarpGateResearch",
    "ResearchBlink": "BlinkTech",
    "ResearchCharge": "Charge",
    "ResearchAdeptPiercingAttack": "AdeptPiercingAttack",
    "ResearchPsiStormTech": "PsiStormTech",
    "ResearchExtendedThermalLance": "ExtendedThermalLance",
    "UpgradeGroundWeapons1": "ProtossGroundWeaponsLevel1",
    "UpgradeGroundArmor1": "ProtossGroundArmorsLevel1",
    "ResearchStimpack": "Stimpack",
    "ResearchCombatShield": "ShieldWall",
    "UpgradeTerranInfantryWeapons1": "TerranInfantryWeaponsLevel1",
    "EvolveMetabolicBoost": "zerglingmovementspeed",
    "EvolveGlialReconstitution": "GlialReconstitution",
    "ResearchZergMeleeWeaponsLevel1": "ZergMeleeWeaponsLevel1",
}


def blizzard_events(path: Path) -> list[dict]:
    archive = mpyq.MPQArchive(str(path), listfile=False)
    return list(PROTOCOL["decode_replay_tracker_events"](archive.read_file("replay.tracker.events")))


def tracker_differences(path: Path) -> int:
    """How many of s2protocol's tracker events ours do not equal, field by field."""
    ours = decode_tracker(Archive(path.read_bytes()).read("replay.tracker.events"))
    theirs = blizzard_events(path)
    scores, positions = iter(ours.scores.tolist()), defaultdict(list)
    for event, *position in ours.positions.tolist():
        positions[event].append(position)
    different = abs(len(theirs) - len(ours.kind))
    for i, (event, loop, kind, row) in enumerate(
        zip(theirs, ours.loop, ours.kind, ours.fields, strict=False)
    ):
        values = [value for key, value in event.items() if key.startswith("m_")]
        same = (loop, kind) == (event["_gameloop"], event["_eventid"])
        if kind == STATS:
            stats = list(values.pop().values())
            same &= next(scores)[: len(stats)] == stats
        elif kind == POSITIONS:
            items, index, expected = values.pop(), values[0], []
            for at in range(0, len(items), 3):
                index += items[at]
                expected.append([index, *items[at + 1 : at + 3]])
            same &= positions[i] == expected
        for got, value in zip(row, values, strict=False):
            if isinstance(value, bytes):
                same &= ours.names[got] == value.decode()
            else:
                same &= got == (ABSENT if value is None else value)
        different += not same
    return different


def impossible_orders(game, events: list[dict]) -> dict[str, tuple[int, int]]:
    """By race: orders that start before a requirement is done or overlap on a producer, and all orders.

    What stood when, and which buildings had Reactors, comes from s2protocol's events.
    """
    rules = shipped_rules(game.game, game.rules)
    units, ready = {}, defaultdict(dict)
    for event in events:
        kind, index, time = event["_eventid"], event.get("m_unitTagIndex"), event["_gameloop"] / LOOPS
        if kind in (1, 6):
            units[index] = [event["m_controlPlayerId"], event["m_unitTypeName"].decode()]
        elif kind == 4:
            units[index][1] = event["m_unitTypeName"].decode()
        if kind in (1, 4, 7):
            owner, name = units[index]
            for met in rules.by_form[name].names if name in rules.by_form else ():
                ready[owner].setdefault(met, time)
        elif kind == 5:
            ready[event["m_playerId"]].setdefault(event["m_upgradeTypeName"].decode(), time)

    tally = defaultdict(lambda: (0, 0))
    for number, player in enumerate(game.players, 1):
        done, running, bad = ready[number], defaultdict(list), 0
        for order in player.orders:
            item = rules.items[order.item]
            maker = min(done.get(name, 1e9) for name in item.made_by)
            early = order.time + SLACK < max([maker, *(done.get(name, 1e9) for name in item.needs)])
            crowded = False
            if order.producer_id is not None:
                busy = running[order.producer_id] = [
                    end for end in running[order.producer_id] if end > order.time + SLACK
                ]
                reactor = done.get("Reactor", 1e9) <= order.end and f"{order.producer}Reactor" in rules.items
                crowded = len(busy) >= 1 + reactor
                busy.append(order.end)
            bad += early or crowded
        tally[player.race] = (tally[player.race][0] + bad, tally[player.race][1] + len(player.orders))
    return dict(tally)


def start_errors(game, path: Path) -> list[tuple[str, str, float, float]]:
    """(race, kind, our error, the error of end less build time) for commands given to idle producers.

    A producer was idle if the job before had ended more than a build time before this one did. The command
    must be the only one of its kind in the time in which the job can have started, boosted or not.
    """
    rules = shipped_rules(game.game, game.rules)
    replay = sc2reader.load_replay(str(path), load_level=4)
    errors = []
    for player, theirs in zip(game.players, replay.players, strict=True):
        commands = defaultdict(list)
        for event in theirs.events:
            if event.name == "BasicCommandEvent":
                name = event.ability_name
                name = COMMANDS.get(name) or name.removeprefix("Train").removeprefix("Build")
                commands[name].append(event.frame / LOOPS)
        last_end = {}
        for order in sorted((o for o in player.orders if o.producer_id is not None), key=lambda o: o.end):
            item = rules.items[order.item]
            naive = order.end - item.seconds
            idle = last_end.get(order.producer_id, -9) < naive - 3
            last_end[order.producer_id] = order.end
            given = [t for t in commands[order.item] if naive - 3 <= t <= order.end - item.seconds / 1.5 + 1]
            if idle and len(given) == 1:
                errors.append((player.race, item.kind, order.time - given[0], naive - given[0]))
    return errors
