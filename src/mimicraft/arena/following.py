"""Play a given build in the economy, each order as near to its own time as can be."""

import math
from collections.abc import Sequence

from mimicraft.arena.buildings import Job
from mimicraft.arena.economy import Economy
from mimicraft.records.game import Order

TICK = 0.5
GAS_LOOKAHEAD = 30  # seconds
SPARE_GAS = 100


class Follower:
    """`starts` has, for each order, when it started; infinite until then.

    A build does not say who mines gas or what is boosted, so both are worked out from its times.
    """

    def __init__(self, economy: Economy, orders: Sequence[Order]) -> None:
        self.economy, self.orders = economy, [o for o in orders if o.item in economy.state.tree.index]
        self.starts = [math.inf] * len(self.orders)
        self._waiting = list(range(len(self.orders)))
        self._running: list[tuple[Job, Order]] = []
        economy.casters.auto_boost = False

    def run(self, until: float) -> None:
        economy, state = self.economy, self.economy.state
        while state.time < until:
            self._tend()
            self._give_orders()
            economy.gas_workers = self._gas_workers()
            due = (self.orders[i].time for i in self._waiting)
            economy.step(min(until, state.time + TICK, next((t for t in due if t > state.time), until)))

    def _give_orders(self) -> None:
        now = self.economy.state.time
        for i in [i for i in self._waiting if self.orders[i].time <= now]:
            if (reason := self.economy.why_not(self.orders[i].item)) is None:
                self._running.append((self.economy.order(self.orders[i].item), self.orders[i]))
                self._waiting.remove(i)
                self.starts[i] = now
            elif reason.endswith("minerals"):
                break  # the later ones must not spend what this one waits for

    def _tend(self) -> None:
        now = self.economy.state.time
        self._running = [(job, order) for job, order in self._running if job.end > now and order.end]
        for job, order in self._running:
            end = order.end or math.inf
            if order.status != "done" and end <= now:
                self.economy.cancel(job, order.status)
            elif order.status == "done" and job.end - job.start > end - order.time + 1:
                self.economy.casters.boost(job)

    def _gas_workers(self) -> int | None:
        """All that fit, until the bank has some to spare over what the next orders take."""
        state = self.economy.state
        soon = (self.orders[i] for i in self._waiting if self.orders[i].time < state.time + GAS_LOOKAHEAD)
        return None if state.gas < sum(state.rules.items[order.item].gas for order in soon) + SPARE_GAS else 0
