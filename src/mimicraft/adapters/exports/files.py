"""An export may replace an earlier export, and nothing else."""

import re
from pathlib import Path
from typing import Any

from mimicraft.errors import InputError
from mimicraft.text_file import replace_text

MARK = "Written by mimicraft export"


def write_texts(texts: dict[Path, str]) -> list[Path]:
    for path in texts:
        if path.exists():
            with path.open("rb") as file:
                opening = file.read(256)
            if opening and MARK.encode() not in opening:
                raise InputError(f"{path}: exists and is not an export of ours; name another place")
    for path, text in texts.items():
        replace_text(path, text)
    return list(texts)


def rendered(template: str, **content: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    options: dict[str, Any] = {"trim_blocks": True, "lstrip_blocks": True, "keep_trailing_newline": True}
    templates = Environment(
        loader=PackageLoader("mimicraft.adapters.exports"), undefined=StrictUndefined, **options
    )
    templates.filters["words"] = lambda text: re.sub(r"[^\w ,:+']", " ", text, flags=re.ASCII)
    return templates.get_template(template).render(content, mark=MARK)
