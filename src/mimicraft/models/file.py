"""The model file: a zip of `model.json` and NumPy arrays. Nothing in it is ever run."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from mimicraft.errors import InputError
from mimicraft.production.learner import Arrays

FORMAT = 1
MAX_UNPACKED_BYTES = 1 << 30
ABOUT = "model.json"


def check_target(path: Path) -> None:
    """A model may replace another model, and nothing else."""
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or _is_model(path))):
        raise InputError(f"{path}: exists and is not a model; name another file")


def _is_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "mimicraft_format" in json.loads(archive.read(ABOUT))
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError):
        return False


def write_model(path: Path, about: dict[str, Any], arrays: Arrays) -> None:
    check_target(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")

    def entry(name: str) -> zipfile.ZipInfo:
        info = zipfile.ZipInfo(name)  # undated, so that the same model is the same bytes
        info.compress_type = zipfile.ZIP_DEFLATED
        return info

    try:
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr(entry(ABOUT), json.dumps({"mimicraft_format": FORMAT, **about}))
            for name, array in arrays.items():
                with archive.open(entry(f"{name}.npy"), "w") as file:
                    np.save(file, array, allow_pickle=False)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_model(path: Path) -> tuple[dict[str, Any], Arrays]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(f"{path}: too large; a model may unpack to {MAX_UNPACKED_BYTES >> 20} MB")
            about = json.loads(archive.read(ABOUT))
            if (version := about.pop("mimicraft_format")) != FORMAT:
                raise InputError(f"{path}: a model of format {version}, which needs a newer mimicraft")
            names = [name for name in archive.namelist() if name.endswith(".npy")]
            return about, {name[:-4]: np.lib.format.read_array(archive.open(name)) for name in names}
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
    ) as error:
        raise InputError(f"{path}: not a model, or a damaged one") from error
