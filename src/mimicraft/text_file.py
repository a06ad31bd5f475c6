"""Text that users write, and files that we write for them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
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


def check_place(path: Path) -> None:
    """That a file could be written there, before the work that leads up to it."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file")
    for above in filter(Path.is_file, path.parents):
        raise InputError(f"{path}: {above} is a file, not a folder")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path` whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def replace_text(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_bytes(text.encode())
