"""How sure a win rate is."""

from math import sqrt
from typing import Any

Z_95 = 1.959964


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible for few games and for rates near 0 or 1."""
    if not games:
        return 0.0, 1.0
    centre, total = wins + Z_95**2 / 2, games + Z_95**2
    half = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return max((centre - half) / total, 0.0), min((centre + half) / total, 1.0)


def win_record(results: list[int]) -> dict[str, Any]:
    """A result is 1 for a win, -1 for a loss and 0 for a draw."""
    games, wins = len(results), results.count(1)
    counts = {"games": games, "wins": wins, "losses": results.count(-1), "draws": results.count(0)}
    return counts | {"win_rate": wins / games, "interval": list(wilson(wins, games))}
