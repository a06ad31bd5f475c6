"""Mending an economy that has gone astray, whoever chooses its orders."""

from mimicraft.records.state import State

SPARE_GAS, SOME_GAS = 300, 0.35  # more than half the minerals; the share of the places that stay filled then
FLOATING, SETTLED = 250, 150  # minerals; seconds before which the build is left to save up
CROWDED = 25  # workers for each town hall


def gas_share(state: State) -> float:
    return 1 if state.gas < SPARE_GAS + state.minerals / 2 else SOME_GAS


def floating(state: State) -> bool:
    """People bank more than they mean to, and a model learns that too."""
    return state.minerals > FLOATING and state.time > SETTLED


def crowded(state: State) -> bool:
    """Another worker would have nowhere to mine."""
    roles = state.tree.roles
    halls = state.made @ roles["townhall"]
    return bool(state.made @ roles["worker"] >= CROWDED * halls and halls < state.rules.economy.bases)
