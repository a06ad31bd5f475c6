"""Names as people and games spell them."""

from functools import lru_cache
from unicodedata import normalize


def folded(name: str) -> str:
    """The same in any letter case, and however its accents and wide letters are encoded."""
    return normalize("NFKC", name).casefold()


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """The same for `Supply Depot`, `supply_depot` and `SUPPLYDEPOT`."""
    return "".join(filter(str.isalnum, folded(name)))
