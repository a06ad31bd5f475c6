"""What each opponent has opened with before: a prior that is updated from game to game."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from mimicraft.errors import InputError
from mimicraft.text_file import read_text, replace_text

MAX_FILE_BYTES = 64 << 20
STRANGER_GAMES = 4.0  # what everyone's habits count for, in games of this opponent
MEMORY = 0.9  # of a game's weight that is left after the next; players change


class Opponents:
    """Kept in a JSON file, if a path is given: `{opponent: {opening: games}}`."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = None if path is None else Path(path)
        self._games = self._read({})

    def prior(self, opponent: str, usual: Mapping[str, float]) -> dict[str, float]:
        """For `predict`; `usual` is the model's own `prior`."""
        games = self._games.get(opponent, {})
        weights = {name: STRANGER_GAMES * share + games.get(name, 0) for name, share in usual.items()}
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    def remember(self, opponent: str, belief: Mapping[str, float]) -> None:
        """Count one game, by the last prediction made in it."""
        self._games = self._read(self._games)  # another game may have ended meanwhile
        games = self._games.setdefault(opponent, {})
        for name, chance in belief.items():  # openings of other models, for other match-ups, are left alone
            games[name] = MEMORY * games.get(name, 0) + chance
        if self._path:
            replace_text(self._path, json.dumps(self._games, indent=1))

    def _read(self, default: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
        if not (self._path and self._path.exists()):
            return default
        try:
            saved = json.loads(read_text(self._path, MAX_FILE_BYTES) or "{}")
            return {name: {key: abs(games) for key, games in own.items()} for name, own in saved.items()}
        except (ValueError, AttributeError, TypeError) as error:
            raise InputError(f"{self._path}: not a file of opponents' openings ({error})") from error
