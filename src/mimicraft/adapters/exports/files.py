"""An export may replace an earlier export, and nothing else."""

import re
import zlib
from pathlib import Path
from typing import Any

from mimicraft.errors import InputError
from mimicraft.text_file import replace_text

MARK = "Written by mimicraft export"
SEAL = re.compile(rf"{MARK} \(\w+\)".encode())


def check_target(path: Path) -> None:
    if path.exists() and (old := path.read_bytes()) and old != _sealed(SEAL.sub(MARK.encode(), old, 1)):
        raise InputError(f"{path}: exists and is not an export of ours as we wrote it; name another place")


def write_texts(texts: dict[Path, str]) -> list[Path]:
    """Each carries a digest of itself, since people edit these files."""
    for path in texts:
        check_target(path)
    for path, text in texts.items():
        replace_text(path, _sealed(text.encode()).decode())
    return list(texts)


def _sealed(text: bytes) -> bytes:
    mark = f"{MARK} ({zlib.crc32(text):08x})".encode()
    return text.replace(MARK.encode(), mark, 1) if MARK.encode() in text else b""


def rendered(template: str, **content: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "keep_trailing_newline": True}
    templates = Environment(
        loader=PackageLoader("mimicraft.adapters.exports"), undefined=StrictUndefined, **options
    )
    templates.filters["words"] = lambda text: re.sub(r"[^\w ,:+']", " ", text, flags=re.ASCII)
    return templates.get_template(template).render(content, mark=MARK)
