"""Times as players write them."""

import re

from mimicraft.errors import InputError

MAX_SECONDS = 24 * 3600


def parse_time(text: str | float) -> float:
    """Seconds from `240`, `4:00` or `1:04:00`."""
    if isinstance(text, float) and 0 <= text <= MAX_SECONDS:
        return text
    if not re.fullmatch(r"\d+(:[0-5]\d){0,2}(\.\d+)?", str(text).strip(), re.ASCII):
        raise InputError(f"{text!r} is not a time; give seconds (240) or m:ss (4:00)")
    seconds = sum(float(part) * 60**power for power, part in enumerate(reversed(str(text).split(":"))))
    if seconds > MAX_SECONDS:
        raise InputError(f"{text!r} is too late; a time may be up to {MAX_SECONDS // 3600} hours")
    return float(seconds)


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
