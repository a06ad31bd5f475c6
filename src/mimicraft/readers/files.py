"""Find the replays among the files, folders and zips that a user names, and read them."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from mimicraft.errors import InputError
from mimicraft.readers.broodwar import replay as broodwar
from mimicraft.readers.sc2 import replay as sc2
from mimicraft.records import Game
from mimicraft.records.game import STORE_MARKER

MAX_FILE_BYTES = 64 << 20
SUFFIXES = (".sc2replay", ".rep")
# RuntimeError: a password, or an unknown compression. ValueError: a name that is not what it claims.
ZIP_ERRORS = (OSError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)

PathLike = str | os.PathLike[str]


class Skipped(NamedTuple):
    path: str
    reason: str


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
    """Read one replay, which may be `pack.zip/name`. Raises InputError, with the path and the cause."""
    path = Path(path)
    pack = next((folder for folder in path.parents if folder.is_file()), None)
    source = Source(pack, path.relative_to(pack).as_posix()) if pack else Source(path)
    [content] = contents([source])
    if isinstance(game := try_reading(content), InputError):
        raise InputError(f"{source}: {game}") from game
    return game


def contents(sources: Iterable[Source]) -> Iterator[bytes | InputError]:
    """What to hand a worker for each source. It is read here, so that workers need none of our files."""
    for (path, zipped), group in groupby(sources, lambda source: (source.path, bool(source.member))):
        if not zipped:
            yield from (_file_contents(path) for _ in group)
            continue
        try:
            pack = zipfile.ZipFile(path)
        except ZIP_ERRORS as error:
            yield from [InputError(f"cannot be unzipped: {error}")] * len(list(group))
            continue
        with pack:
            for source in group:
                try:
                    size = _within_limit(pack.getinfo(source.member or "").file_size)
                    with pack.open(source.member or "") as file:
                        yield file.read(size)
                except (*ZIP_ERRORS, KeyError) as error:
                    yield InputError(f"cannot be unzipped: {error}")


def _file_contents(path: Path) -> bytes | InputError:
    try:
        if path.is_dir():
            raise InputError("a folder, not a replay")
        size = _within_limit(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        return InputError(f"cannot be read: {error.strerror or error}")
    except InputError as error:
        return error


def try_reading(content: bytes | InputError) -> Game | InputError:
    if isinstance(content, InputError):
        return content
    try:
        return broodwar.parse_replay(content) if broodwar.is_replay(content) else sc2.parse_replay(content)
    except InputError as error:
        return error


def _within_limit(size: int) -> int:
    if size > MAX_FILE_BYTES:
        raise InputError(f"too large: a replay may have up to {MAX_FILE_BYTES >> 20} MB")
    return size


def find_sources(paths: Iterable[Path]) -> Iterator[Source | Path | Skipped]:
    """Each replay under the paths, each store as its path, and what cannot be searched."""
    for path in paths:
        found = [entry for file in (_walk(path) if path.is_dir() else [path]) for entry in _look_into(file)]
        yield from found or [Skipped(str(Source(path)), "holds no replays")]


def _walk(top: Path) -> list[Path]:
    files, visited = [], set()
    for folder, below, names in os.walk(top, followlinks=True):
        below.sort()
        if (real := os.path.realpath(folder)) in visited:
            below.clear()
        elif STORE_MARKER in names:
            below.clear()
            files.append(Path(folder))
        else:
            files += [Path(folder, name) for name in sorted(names) if _wanted(name)]
        visited.add(real)
    return files


def _look_into(file: Path) -> Iterator[Source | Path | Skipped]:
    try:
        status = file.stat()
        source = Source(file, None, f"{status.st_size}:{status.st_mtime_ns}")
        if file.suffix.lower() != ".zip" or file.is_dir():
            yield file if file.is_dir() else source
            return
        with zipfile.ZipFile(file) as pack:
            names = sorted(set(filter(_wanted, pack.namelist())))
    except ZIP_ERRORS as error:
        yield Skipped(str(Source(file)), f"cannot be opened: {error}")
        return
    for name in names:
        member = source._replace(member=name)
        yield Skipped(str(member), "a zip inside a zip; unpack it") if name[-4:].lower() == ".zip" else member


def _wanted(name: str) -> bool:
    # macOS leaves a "._" file of attributes beside each file that it zips or copies.
    return name.lower().endswith((*SUFFIXES, ".zip")) and not Path(name).name.startswith("._")
