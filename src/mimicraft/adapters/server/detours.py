"""The arena's paths know nothing of buildings, which will not do in a client's crowded base."""

from mimicraft.adapters.sc2.walks import Walks, cell
from mimicraft.adapters.server.guest import Body, Guest, Task
from mimicraft.adapters.server.plots import Plots

PATIENCE, HEADWAY = 1.0, 1.0  # a unit that has not come so many cells nearer in so many seconds is stuck
STRIDE, LONGEST, PASSED = 2, 20, 0.8  # cells


class Detours:
    def __init__(self, guest: Guest, plots: Plots) -> None:
        self._guest, self._plots = guest, plots
        self._walks: tuple[bytes, Walks] | None = None

    def steer(self, body: Body, task: Task) -> complex | None:
        """For a unit that is walking: where to head for from now on, if that changes."""
        assert task.at is not None
        now, (then, was) = self._guest.state.time, task.mark
        if task.way and abs(body.at - task.way[0]) < PASSED:
            del task.way[0]
            task.mark = now, body.at
            return task.way[0] if task.way else task.at
        if now < then + PATIENCE:
            return None
        task.mark = now, body.at
        by_a_building = self._guest.field.floor.room[0][cell(body.at)] < 2
        goal = task.way[0] if task.way else task.at
        if (
            abs(was - goal) - abs(body.at - goal) > HEADWAY
            or not by_a_building
            or abs(body.at - task.at) < STRIDE
        ):
            return None
        grid = self._plots.pathing(None, deposits=False)
        if not self._walks or self._walks[0] != grid.tobytes():
            self._walks = grid.tobytes(), Walks(grid)
        task.way = self._walks[1].way(body.at, task.at)[STRIDE:LONGEST:STRIDE]
        return task.way[0] if task.way else task.at
