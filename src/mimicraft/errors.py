"""The one error that users are meant to see."""

from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user gave cannot be used. The text names the cause in one line."""


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among `known`, with the nearest one or else the choices."""
    from difflib import get_close_matches

    choices = {choice.casefold(): choice for choice in known}
    typed = name.casefold()
    initials = [
        key for key, choice in choices.items() if "".join(filter(str.isupper, choice)) == name.upper()
    ]
    longer = sorted(
        (key for key in choices if typed in key and len(typed) > 2),
        key=lambda key: (not key.startswith(typed), " " in key, len(key)),
    )
    by_word = [key for key in choices if get_close_matches(typed, key.split(), cutoff=0.8)]
    if near := get_close_matches(typed, choices, n=1, cutoff=0.75) or initials or longer or by_word:
        meant = " or ".join(repr(choices[key]) for key in near[:2])
        return InputError(f"unknown {kind} {name!r}; did you mean {meant}?")
    listed = ", ".join(list(choices.values())[:12]) + (", ..." if len(choices) > 12 else "")
    return InputError(f"unknown {kind} {name!r}; choose from: {listed}")
