"""Let a model run an economy."""

from collections import deque
from collections.abc import Iterable

from mimicraft.arena.economy import Economy
from mimicraft.production.manager import OrderManager
from mimicraft.records.game import Sighting

TICK = 0.5


def produce(
    economy: Economy, manager: OrderManager, until: float, sightings: Iterable[Sighting] = ()
) -> None:
    """Each of the `sightings` is made at its time."""
    state, unseen = economy.state, deque(sorted(sightings, key=lambda sighting: sighting.time))
    while state.time < until:
        while unseen and unseen[0].time <= state.time:
            state.see(unseen.popleft())
        for name in manager.step(state):
            if economy.why_not(name):
                break  # the state knows less than the economy, of add-ons for one
            economy.order(name)
        economy.gas_workers = round(manager.gas_share * economy.geysers.room)
        economy.step(min(until, state.time + TICK))
