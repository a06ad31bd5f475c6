"""The one error that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user gave cannot be used. The text names the cause in one line."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or else the choices."""
    from difflib import get_close_matches

    choices = {choice.casefold(): choice for choice in known}
    longer = [choice for choice in choices if name and name.casefold() in choice]
    if near := get_close_matches(name.casefold(), choices, n=1, cutoff=0.75) or sorted(longer, key=len):
        return InputError(f"unknown {kind} {name!r}; did you mean {choices[near[0]]!r}?")
    listed = ", ".join(list(choices.values())[:12]) + (", ..." if len(choices) > 12 else "")
    return InputError(f"unknown {kind} {name!r}; choose from: {listed}")
