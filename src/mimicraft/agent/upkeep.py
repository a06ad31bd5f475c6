"""What a player does whatever the build: arm against a rush, expand when crowded, spend the bank."""

import numpy as np

from mimicraft.agent.roles import roles
from mimicraft.records.state import State
from mimicraft.rules import Item

SPARE_GAS, SOME_GAS = 300, 0.35  # more than half the minerals; the share of the places that stay filled then
FLOATING, SETTLED = 250, 150  # minerals; seconds before which the build is left to save up
CROWDED = 25  # workers for each town hall
SAFE_ARMY = 1.0  # supply for each worker, against a rush
SUSPECTS_FROM, SWARMS_UNTIL = 200, 170  # seconds
WORTH_BOOSTING = 10  # seconds left
SUPPLY_FOR_BOOST = 3  # a boost is wasted on a building that is about to be blocked


def gas_share(state: State) -> float:
    return 1 if state.gas < SPARE_GAS + state.minerals / 2 else SOME_GAS


def boost_worth(item: Item, left: float, state: State) -> float:
    """For Chrono Boost: research and costly units first, then workers."""
    if item.role == "worker":
        return left * (left > WORTH_BOOSTING and state.supply_left >= SUPPLY_FOR_BOOST)
    return (item.minerals + 2 * item.gas) * (left > 2 * WORTH_BOOSTING)


def advise(state: State, rushed: bool, outmatched: bool) -> None:
    """Leave word in the state, for production to heed."""
    made, own, theirs = state.made, roles(state.tree), roles(state.enemy)
    workers, halls = made.dot(own.workers_and_halls).tolist()
    state.alarmed = outmatched or bool(rushed and state.supply - workers < SAFE_ARMY * workers)
    # People bank more than they mean to, and a model learns that too.
    state.floating = state.minerals > FLOATING and state.time > SETTLED
    crowded = workers >= CROWDED * halls and halls < state.rules.economy.bases
    state.pressing = (
        own.expands.copy() if crowded and not (rushed or outmatched) else np.zeros(len(made), bool)
    )
    state.barred = own.idle
    # Melee units get in each other's way, so it follows an enemy that moves on to ranged ones.
    outranged = own.swarms and not theirs.needs_tech_for_range and state.time > SWARMS_UNTIL
    believed = state.known + state.suspected if state.time > SUSPECTS_FROM else state.known
    if outranged or believed.dot(theirs.first_ranged):
        state.pressing |= own.first_ranged & (made == 0)
        if own.ranged.dot(state.unlocked()):
            state.barred = own.idle | own.melee
