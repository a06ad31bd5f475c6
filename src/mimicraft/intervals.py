"""How sure a win rate is."""

from math import sqrt

Z_95 = 1.959964


def wilson(wins: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays sensible for few games and for rates near 0 or 1."""
    if not games:
        return 0.0, 1.0
    centre, total = wins + Z_95**2 / 2, games + Z_95**2
    half = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return max((centre - half) / total, 0.0), min((centre + half) / total, 1.0)
