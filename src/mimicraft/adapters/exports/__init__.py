"""`export`: a model in a form that other people's tools take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mimicraft.adapters.exports import ares, galaxy, ladder
from mimicraft.errors import InputError, unknown_name
from mimicraft.models.model import Model, opened
from mimicraft.readers.files import PathLike

WRITERS = {"ladder": ladder.write, "ares": ares.write, "galaxy": galaxy.write}


def export(
    model: Model | PathLike | Sequence[Model | PathLike], to: str, output: PathLike, *, seed: int = 0
) -> dict[str, Any]:
    """What `mimicraft export --json` prints. Several models must be of one race, against different ones."""
    if to.lower() not in WRITERS:
        raise unknown_name("export", to, WRITERS)
    given = model if isinstance(model, Sequence) and not isinstance(model, str) else [model]
    models = [opened(one) for one in given]
    matchups = [one.production.matchup for one in models]
    for one in models:
        if one.production.rules.game != "sc2":
            raise InputError(
                f"exports are for StarCraft II, and this model is of {one.production.rules.game}"
            )
    if len({matchup.race for matchup in matchups}) != 1 or len(set(matchups)) < len(matchups):
        raise InputError(
            f"give one model for each match-up of one race, not {', '.join(map(str, matchups)) or 'none'}"
        )
    return {
        "to": to.lower(),
        "files": [str(file) for file in WRITERS[to.lower()](models, Path(output), seed)],
    }
