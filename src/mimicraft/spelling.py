"""Names as people and games spell them."""


def plain(name: str) -> str:
    """The same for `Supply Depot`, `supply_depot` and `SUPPLYDEPOT`."""
    return "".join(filter(str.isalnum, name)).casefold()
