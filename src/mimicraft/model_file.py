"""The model file: a zip of `model.json` and NumPy arrays. Nothing in it is ever run."""

import json
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from mimicraft.errors import InputError
from mimicraft.text_file import check_place, replacing

FORMAT = 1
MAX_UNPACKED_BYTES = 1 << 30
ABOUT = "model.json"
ARRAY = "$array"  # in the JSON, {ARRAY: file} stands for an array

T = TypeVar("T")


def check_target(path: Path) -> None:
    """A model may replace another model, and nothing else."""
    check_place(path)
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or _is_model(path))):
        raise InputError(f"{path}: exists and is not a model that this version reads; name another file")


def _is_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(json.loads(archive.read(ABOUT))["mimicraft_format"] == FORMAT)
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError):
        return False


def write_model(path: Path, saved: dict[str, Any]) -> None:
    check_target(path)

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)  # undated, so that the same model is the same bytes
        info.compress_type = zipfile.ZIP_DEFLATED
        return info

    def set_down(array: NDArray[Any]) -> dict[str, str]:
        name = f"{len(archive.namelist())}.npy"
        with archive.open(entry(name), "w") as file:
            np.save(file, np.ascontiguousarray(array), allow_pickle=False)
        return {ARRAY: name}

    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        about = json.dumps({"mimicraft_format": FORMAT, **saved}, default=set_down)
        archive.writestr(entry(ABOUT), about)


def read_model(path: Path, build: Callable[[dict[str, Any]], T]) -> T:
    def pick_up(entry: dict[str, Any]) -> Any:
        return np.lib.format.read_array(archive.open(entry[ARRAY])) if [*entry] == [ARRAY] else entry

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: too large; a model may unpack to {MAX_UNPACKED_BYTES >> 20} MB")
            about = archive.read(ABOUT)
            if (version := json.loads(about)["mimicraft_format"]) != FORMAT:
                raise InputError(f"{path}: a model of format {version}, which needs a newer mimicraft")
            return build(json.loads(about, object_hook=pick_up))
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
    ) as error:
        raise InputError(f"{path}: not a model, or a damaged one") from error
