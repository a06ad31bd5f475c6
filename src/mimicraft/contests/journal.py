"""The file from which tuning goes on after a stop."""

import json
from hashlib import sha256
from pathlib import Path

from mimicraft.errors import InputError
from mimicraft.micro.tables import Tables
from mimicraft.text_file import replace_text


class Journal:
    """A heading, then a line for each generation's scores, and one for the digest of each output written."""

    def __init__(self, output: Path, settings: str, population: int) -> None:
        self.output, self.path = output, output.with_name(f"{output.name}.progress")
        heading = f"mimicraft tuning {_digest(f'{settings} {population}'.encode())}\n".encode()
        kept = self.path.read_bytes() if self.path.exists() else b""
        if kept and not kept.startswith(heading):
            raise InputError(f"{self.path}: is not from a run with these settings; name another output")
        kept = kept[: kept.rfind(b"\n") + 1]  # a run that was killed may have left half a line
        try:
            lines = [json.loads(line) for line in kept.splitlines()[1:]]
            self.scores = [[*map(float, line)] for line in lines if not isinstance(line, str)]
            if any(len(scores) != population for scores in self.scores):
                raise ValueError
        except (ValueError, TypeError) as error:
            raise InputError(f"{self.path}: is damaged; delete it to start again") from error
        # Tables may have been edited by hand, so only what this run wrote is replaced.
        if output.exists() and output.stat().st_size and _digest(output.read_bytes()) not in lines:
            raise InputError(f"{output}: exists, and is not as this run wrote it; name another file")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            file.truncate(len(kept))
            file.write(b"" if kept else heading)

    def add(self, scores: list[float]) -> None:
        self.scores.append(scores)
        self._note(scores)

    def write_output(self, tables: Tables) -> None:
        text = tables.to_text()
        self._note(_digest(text.encode()))
        replace_text(self.output, text)

    def _note(self, line: object) -> None:
        with self.path.open("ab") as file:
            file.write(f"{json.dumps(line)}\n".encode())


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
