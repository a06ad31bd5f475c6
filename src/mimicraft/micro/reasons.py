"""Why a unit did what it did."""

from dataclasses import dataclass

import numpy as np

from mimicraft.micro.inference import Workings
from mimicraft.micro.tables import RISES, SENSES, SITUATIONS
from mimicraft.micro.view import Controls

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
TOLD, WORTH_TELLING = 3, 0.05


def option_names(controls: Controls) -> tuple[str, ...]:
    return (*COMPASS[:: len(COMPASS) // controls.directions], "stay")


@dataclass(frozen=True)
class Reasons:
    """A choice against the best of the other options."""

    option: str
    rather_than: str
    situations: dict[str, float]  # the degree to which each holds
    points: dict[str, float]  # what each sense adds to the log odds between the two
    levels: dict[str, str]  # what each sense reads for the option chosen

    def __str__(self) -> str:
        strongest = sorted(self.points, key=lambda sense: -self.points[sense])[:TOLD]
        told = [
            f"{s}: {self.levels[s]} ({self.points[s]:+.1f})"
            for s in strongest
            if self.points[s] > WORTH_TELLING
        ]
        chance = ["by chance"] * (sum(self.points.values()) < 0 or not told)
        holding = ", ".join(name for name, degree in self.situations.items() if degree >= 0.5)
        return f"{self.option} rather than {self.rather_than} [{holding}]; {', '.join(chance + told)}"


def reasons(workings: Workings, unit: int, option: int, controls: Controls) -> Reasons:
    """`unit` counts the units that were present."""
    logs = workings.climbed[:, :, unit, 0] * workings.slopes[:, unit]
    other = int(np.where(np.arange(logs.shape[1]) == option, -np.inf, logs.sum(axis=0)).argmax())
    gains = (logs[:, option] - logs[:, other]).tolist()
    points, levels = {}, {}
    for sense, readings in workings.read.items():
        reading = float(readings[option, unit % readings.shape[1], 0])
        points[sense] = sum(gains[RISES[sense]])
        levels[sense] = min(SENSES[sense].items(), key=lambda level: abs(level[1] - reading))[0]
    degrees = dict(zip(SITUATIONS, workings.degrees[:, unit, 0].tolist(), strict=True))
    names = option_names(controls)
    return Reasons(names[option], names[other], {k: v for k, v in degrees.items() if v}, points, levels)
