"""Find the replays among the files, folders and zips that a user names, and read them."""

import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from mimicraft.errors import InputError
from mimicraft.readers.sc2.replay import parse_replay
from mimicraft.records import Game

MAX_FILE_BYTES = 64 << 20
SUFFIXES = (".sc2replay",)

PathLike = str | os.PathLike[str]


class Source(NamedTuple):
    """A replay file, or one inside a zip."""

    path: Path
    member: str | None = None
    stamp: str = ""  # changes when the contents do

    def __str__(self) -> str:
        name = str(self.path / self.member if self.member else self.path)
        return name.encode(errors="replace").decode()  # a file's name need not be valid Unicode

    def key(self) -> tuple[str, str]:
        """What a store remembers of a file that it has read."""
        return str(self._replace(path=self.path.absolute())), self.stamp


def read_replay(path: PathLike) -> Game:
    """Read one replay. Raises InputError, with the path and the cause, where it cannot be read."""
    source = Source(Path(path))
    try:
        return read_source(source)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error


def read_source(source: Source) -> Game:
    try:
        if source.path.is_dir():
            raise InputError("a folder, not a replay")
        with _zip(source).open(source.member) if source.member else source.path.open("rb") as file:
            size = (
                _zip(source).getinfo(source.member).file_size if source.member else source.path.stat().st_size
            )
            if size > MAX_FILE_BYTES:
                raise InputError(f"too large: a replay may have up to {MAX_FILE_BYTES >> 20} MB")
            data = file.read(size)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:  # RuntimeError: a password
        raise InputError(f"cannot be unzipped: {error}") from error
    return parse_replay(data)


def find_sources(paths: Iterable[Path]) -> Iterator[Source | tuple[str, str]]:
    """Each replay under the paths, or (path, reason) for what cannot be searched."""
    for path in paths:
        files = [path]
        if path.is_dir():
            walk = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
            files = sorted(file for file in walk if _wanted(file.name, (*SUFFIXES, ".zip")))
        for file in files:
            try:
                status = file.stat()
                source = Source(file, None, f"{status.st_size}:{status.st_mtime_ns}")
                if file.suffix.lower() != ".zip":
                    yield source
                    continue
                names = (name for name in _zip(source).namelist() if _wanted(name, SUFFIXES))
                yield from (source._replace(member=name) for name in sorted(set(names)))
            except (OSError, zipfile.BadZipFile, NotImplementedError) as error:
                yield str(Source(file)), f"cannot be opened: {error}"


def _wanted(name: str, suffixes: tuple[str, ...]) -> bool:
    # macOS leaves a "._" file of attributes beside each file that it zips or copies.
    return name.lower().endswith(suffixes) and not Path(name).name.startswith("._")


def _zip(source: Source) -> zipfile.ZipFile:
    return _open_zip(source.path, source.stamp)


@lru_cache(maxsize=1)
def _open_zip(path: Path, _stamp: str) -> zipfile.ZipFile:
    """Kept open, since a pack's directory takes longer to read than a replay."""
    return zipfile.ZipFile(path)
