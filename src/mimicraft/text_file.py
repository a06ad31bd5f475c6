"""Text that users write."""

from pathlib import Path

from mimicraft.errors import InputError


def read_text(path: Path, limit: int) -> str:
    """Errors leave the path to the caller, who puts it on those of parsing too."""
    try:
        if path.stat().st_size > limit:
            raise InputError(f"too large: it may have up to {limit >> 20} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text; save it as UTF-8") from error
