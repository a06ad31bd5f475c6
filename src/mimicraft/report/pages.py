"""Pages that are one HTML file each, and need no network."""

from pathlib import Path
from typing import Any

from mimicraft.clock import clock
from mimicraft.errors import InputError
from mimicraft.text_file import check_place, replace_text

# Okabe and Ito's, which stay apart for the colour-blind; grey takes the place of their black.
COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#0072b2", "#bbbbbb")
MARK = '<meta name="generator" content="mimicraft {}">'


def check_target(path: Path, template: str) -> None:
    """A page may replace one of its own kind, and nothing else."""
    check_place(path)
    if path.exists():
        with path.open("rb") as file:
            opening = file.read(1024)
        if opening and MARK.format(template).encode() not in opening:
            raise InputError(f"{path}: exists and is not a page of ours of this kind; name another file")


def _plotly() -> str:
    from plotly.offline import get_plotlyjs

    return str(get_plotlyjs())


def write(path: Path, template: str, **content: Any) -> None:
    from jinja2 import Environment, PackageLoader

    pages = Environment(loader=PackageLoader("mimicraft.report"), autoescape=True)
    pages.filters |= {
        "clock": clock,
        "percent": "{:.0%}".format,
        "number": "{:,}".format,
        "games": lambda n: f"{n:,} game{'s' * (n != 1)}",
    }
    pages.filters["file_name"] = lambda path: Path(path).name  # a page is passed on, and folders are private
    pages.globals |= {"colours": COLOURS, "plotly": _plotly}
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    replace_text(path, pages.get_template(template).render(content, mark=MARK.format(template)))
