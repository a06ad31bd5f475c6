"""Names as people and games spell them."""

from collections.abc import Callable
from functools import lru_cache
from unicodedata import normalize


def folded(name: str) -> str:
    """The same in any letter case, and however its accents and wide letters are encoded."""
    return normalize("NFKC", name).casefold()


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """The same for `Supply Depot`, `supply_depot` and `SUPPLYDEPOT`."""
    return "".join(filter(str.isalnum, folded(name)))


def without_race(name: str, known: Callable[[str], object]) -> str:
    """BWAPI puts the race before a unit's name, as in `Terran_SCV`."""
    race, _, rest = name.partition("_")
    return rest if race in ("Terran", "Protoss", "Zerg") and known(rest) else name
