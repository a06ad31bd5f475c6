"""What every method of predicting openings offers."""

from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from mimicraft.fitting.network import Weights
from mimicraft.openings.evidence import Evidence

AHEAD = np.array([0, 15, 30, 60, 90, 120, 180, 300, 600], np.float32)  # seconds from now


class Outlook(NamedTuple):
    started: Weights  # (rows, items, AHEAD): the chance that each has been started by then
    next: Weights  # (rows, items): that it is the next building


class Predictor(Protocol):
    name: ClassVar[str]

    def openings(self, evidence: Evidence) -> Weights:
        """(rows, openings)"""

    def outlook(self, evidence: Evidence) -> Outlook: ...

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self: ...
