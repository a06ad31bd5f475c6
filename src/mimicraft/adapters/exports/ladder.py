"""A bot as a zip for AI Arena, whose image has NumPy and python-sc2 and installs nothing."""

import json
import zipfile
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory

import mimicraft
from mimicraft.adapters.exports.files import MARK, rendered
from mimicraft.errors import InputError
from mimicraft.models.model import Model
from mimicraft.text_file import replacing

LEFT_OUT = ("__pycache__", "cli", "contests", "report", "exports", "server", "microrts")
MOST_BYTES = 50_000_000  # AI Arena's limit


def write(models: Sequence[Model], output: Path, seed: int) -> list[Path]:
    output = output / "mimicraft-bot.zip" if output.is_dir() else output
    if output.exists() and output.stat().st_size and not _is_ours(output):
        raise InputError(f"{output}: exists and is not an export of ours; name another file")
    package, names = Path(mimicraft.__file__).parent, [f"models/{model.matchup}.model" for model in models]
    about = {
        "Race": models[0].production.matchup.race,
        "Type": "Python",
        "RootPath": "./",
        "FileName": "run.py",
    }
    with replacing(output) as partial:
        with (
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
            TemporaryDirectory() as folder,
        ):
            archive.comment = MARK.encode()
            archive.writestr("run.py", rendered("run.py.jinja", models=names))
            archive.writestr("ladderbots.json", json.dumps({"Bots": {output.stem: about}}, indent=2))
            archive.writestr(
                "mimicraft/LICENSE", distribution("mimicraft").read_text("licenses/LICENSE") or ""
            )
            for name, model in zip(names, models, strict=True):
                model.save(file := Path(folder, "model"))
                archive.write(file, name)
            for file in sorted(package.rglob("*.*")):
                inside = file.relative_to(package)
                if (
                    file.suffix != ".model"
                    and not file.name.startswith("smax")
                    and set(LEFT_OUT).isdisjoint(inside.parts)
                ):
                    archive.write(file, f"mimicraft/{inside.as_posix()}")
        if partial.stat().st_size > MOST_BYTES:
            raise InputError(
                f"the zip would pass AI Arena's limit of {MOST_BYTES // 10**6} MB; give fewer models"
            )
    return [output]


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == MARK.encode()
    except zipfile.BadZipFile:
        return False
