"""The records that combat runs on. Times are real seconds, and lengths are cells."""

import numpy as np

TICK = 1 / 16
TICKS_A_STEP = 4  # orders are given once a step
STEP = TICK * TICKS_A_STEP

OPENING_LULL = 2.0  # a battle does not begin as if someone had just been hit

HOLD, MOVE, ATTACK = range(3)  # a unit on hold fires at its target, but does not chase it
OUTSIDE, CLOSEST, FOCUS, KITE, STAND = range(5)  # who gives a seat's orders
# What a unit has been told in a whole game. In a battle it roams.
ROAM, GO, CHARGE, HUNT, STAY, MINE = range(6)
NO_TAG = -1
SHAPES = ("", "circle", "line", "sweep", "burst", "bounce")
SINGLE, CIRCLE, LINE, SWEEP, BURST, BOUNCE = range(6)
RINGS = 3


def _record(floats: str, integers: str = "", flags: str = "", **arrays: tuple[str, int]) -> np.dtype:
    fields: list[tuple[object, ...]] = [(name, kind, (size,)) for name, (kind, size) in arrays.items()]
    for names, kind in ((floats, "f8"), (integers, "i4"), (flags, "?")):
        fields += [(name, kind) for name in names.split()]
    return np.dtype(fields, align=True)


KIND = _record(
    "health shields armour shield_armour heals speed radius sight longest firepower detects"
    " energy most_energy"
    " change lasts drain cost"  # of its stance
    " mend_rate mend_range per_energy",
    "size stance",  # the kind that it turns into: the next one, or the one before; else 0
    "flies melee cloaked shy biological mends_shields"
    " harmless"  # a building that neither fires nor mends
    " unled",  # it follows the script under any controller
)

# What one kind's weapon does to another kind. `blow` and `dps` are the roster's estimates.
DUEL = _record(
    "reach least damage share cooldown windup missile blow dps",
    "hits shape",
    "friendly",
    radii=("f8", RINGS),
    shares=("f8", RINGS),
)

UNIT = _record(
    "x y vx vy radius health shields cooldown windup"
    " unhurt"  # for how long
    " blow"  # of the attack that it is winding up
    " incoming"  # damage on its way
    " claimed"  # that, and what a script has just aimed at it
    " to_x to_y"  # where it was told to move
    " way_x way_y"  # the next point on its path
    " goal_x goal_y"  # the next point on its path to the enemy
    " step_x step_y next_x next_y push_x push_y swerve"
    " distance"  # to the nearest
    " luck"  # drawn anew at each step, for a controller that samples
    " energy changing"  # seconds until it has changed its stance
    " left"  # of a stance that lasts for a time
    " unbuilt growth"  # seconds to go, and the share of its life that each brings
    " post_x post_y slack"  # where its task takes it, and how near is near enough
    " known_life mended",  # as the enemy last saw it; when it last was
    "kind order target task known_kind"
    " victim"  # of its last attack
    " nearest"  # the seen enemy that it can attack
    " witness",  # who saw it last
    "alive seen flies firm detour"
    " bumps"  # into other units
    " asleep stirred"  # it has a new task
    " news",  # it has died, or the enemy has learned something of it
    tags=("i4", 2),  # what each seat calls it
)

SHOT = _record("x y blow left", "shooter kind victim")

# `hunt` is where each seat goes when it sees no enemy.
BATTLE = _record(
    "time lull",
    "map shots news",
    "over",
    dice=("i8", 1),
    hunt_x=("f8", 2),
    hunt_y=("f8", 2),
    alive=("i4", 2),
    script=("i4", 2),
    used=("i4", 2),  # slots
    tags=("i4", 2),  # given out
    by_hand=("i4", 2),  # its units take no stance unless they are told
    haunted=("i4", 2),  # one more than the slot of a cloaked attacker
    scan_x=("f8", 2),
    scan_y=("f8", 2),
    scan_until=("f8", 2),
)

LAWS = _record(
    "least_damage shield_rate shield_delay early late uphill_miss time_limit widest fastest farthest"
    " energy_rate notice",  # how far off an enemy can be a unit's nearest
    flags="whole",  # a game, not a battle
)
