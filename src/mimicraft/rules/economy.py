"""How a game's resources are mined and its production is hurried. docs/rules.md explains the fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self


@dataclass(frozen=True)
class Ability:
    """It does one of three things: mines, spawns larvae, or boosts a building by its caster's `boost`."""

    caster: str
    energy: float
    start: float
    seconds: float
    minerals: float = 0
    larvae: int = 0
    share: float = 1  # of the energy that comes, what players spend on it


@dataclass(frozen=True)
class Warp:
    research: str
    building: str
    transform: float
    seconds: float
    cooldowns: dict[str, float]


@dataclass(frozen=True)
class EconomyRules:
    """Times are real seconds, and rates are for a real minute."""

    bases: int = 1
    patches: Sequence[float] = ()
    geysers: Sequence[float] = ()
    mineral_rates: Sequence[float] = ()
    gas_rates: Sequence[float] = ()
    first_trip: float = 0
    walk: float = 0
    far_walk: float = 0
    stay: Sequence[str] = ()
    refund: float = 1
    swap: float = 0
    larvae: int = 0
    most_larvae: int = 0
    larva_seconds: float = 1
    energy_rate: float = 0
    most_energy: float = 0
    abilities: dict[str, Ability] = field(default_factory=dict)
    warp: Warp | None = None

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> Self:
        abilities = {name: Ability(**ability) for name, ability in saved.get("abilities", {}).items()}
        warp = Warp(**saved["warp"]) if saved.get("warp") else None
        return replace(cls(**saved), abilities=abilities, warp=warp)
