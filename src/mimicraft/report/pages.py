"""Pages that are one HTML file each, and need no network."""

from pathlib import Path
from typing import Any

from mimicraft.errors import InputError
from mimicraft.text_file import replace_text

MARK = b'<meta name="generator" content="mimicraft">'


def check_target(path: Path) -> None:
    """A page may replace another of ours, and nothing else."""
    if path.exists():
        with path.open("rb") as file:
            opening = file.read(1024)
        if opening and MARK not in opening:
            raise InputError(f"{path}: exists and is not a page of ours; name another file")


def write(path: Path, template: str, **content: Any) -> None:
    from jinja2 import Environment, PackageLoader

    pages = Environment(loader=PackageLoader("mimicraft.report"), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    replace_text(path, pages.get_template(template).render(content))
