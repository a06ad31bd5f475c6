"""Names as people and games spell them."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """The same for `Supply Depot`, `supply_depot` and `SUPPLYDEPOT`."""
    return "".join(filter(str.isalnum, name)).casefold()
