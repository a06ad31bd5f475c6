"""Runs an exported Galaxy script, with its XML, in 20.12 fixed point. A number may hold many states."""

import re
from xml.etree import ElementTree

import numpy as np

from mimicraft.models.model import steering
from mimicraft.records.sides import sampled

ONE, LIMIT = 1 << 12, 1 << 31


class Fixed:
    def __init__(self, raw):
        assert np.abs(raw).max() < LIMIT, "a fixed number has overflowed"
        self.raw = raw

    @classmethod
    def of(cls, value):
        return value if isinstance(value, Fixed) else cls(np.trunc(np.multiply(value, ONE)).astype(np.int64))

    def __add__(self, other):
        return Fixed(self.raw + Fixed.of(other).raw)

    def __sub__(self, other):
        return Fixed(self.raw - Fixed.of(other).raw)

    def __neg__(self):
        return Fixed(-self.raw)

    def __mul__(self, other):
        return Fixed(self.raw * Fixed.of(other).raw >> 12)

    def __truediv__(self, other):
        return Fixed((self.raw << 12) // Fixed.of(other).raw)

    def __lt__(self, other):
        return self.raw < Fixed.of(other).raw

    def __le__(self, other):
        return self.raw <= Fixed.of(other).raw

    def __gt__(self, other):
        return self.raw > Fixed.of(other).raw


class Row(list):
    """An array of Galaxy's. It also takes an index for each state."""

    def __getitem__(self, index):
        if isinstance(index, np.ndarray):
            return Fixed(np.array([one.raw for one in self])[index])
        assert index >= 0
        return super().__getitem__(index)


def _blank(kind, sizes):
    if sizes:
        return Row(_blank(kind, sizes[1:]) for _ in range(sizes[0]))
    return {"fixed": Fixed.of(0), "string": ""}.get(kind, 0)


def translate(script):
    """The little of Galaxy that the export uses, as Python."""
    script = re.sub(r"//.*", "", script)
    script = re.sub(
        r"if \((.*)\) \{\s*return (.*);\s*\}\s*return (.*);", r"return _either(\1, \2, \3);", script
    )
    kinds, depth, lines = "(?:fixed|int|bool|string|void)", 0, []
    for line in filter(None, map(str.strip, script.splitlines())):
        line = re.sub(r"\b\d+\.\d+\b", r"Fixed.of(\g<0>)", line).replace("&&", "and").replace("true", "True")
        if line == "}":
            depth -= 1
            continue
        assert line.endswith((";", "{")), line
        for pattern, python in (
            (
                rf"({kinds})((?:\[\d+\])*) (\w+);",
                lambda m: f"{m[3]} = _blank('{m[1]}', {[*map(int, re.findall('[0-9]+', m[2]))]})",
            ),
            (rf"{kinds} (\w+)\((.*)\) {{", lambda m: f"def {m[1]}({re.sub(kinds + ' ', '', m[2])}):"),
            (r"for \((\w+) = 0; \1 < (\d+); \1 \+= 1\) {", lambda m: f"for {m[1]} in range({m[2]}):"),
            (r"(if|else if|while) \((.*)\) {", lambda m: f"{m[1].replace('else ', 'el')} {m[2]}:"),
            (rf"(?:{kinds} )?(.*);", lambda m: m[1]),
        ):
            if match := re.fullmatch(pattern, line):
                lines.append("    " * depth + python(match))
                break
        else:
            raise SyntaxError(line)
        depth += line.endswith("{")
    return "\n".join(lines)


def load(folder, **natives):
    """The script's functions and arrays, by name."""
    values = {
        (f"{array.get('id')}|{row.find('Id').get('value')}", value.get("Id")): float(value.get("Value"))
        for array in ElementTree.parse(folder / "ConversationStateData.xml").getroot()
        for row in array
        for value in row.iter("InfoValue")
    }
    names = {
        "Fixed": Fixed,
        "_blank": _blank,
        "_either": lambda test, one, other: Fixed(np.where(test, one.raw, other.raw)),
        "ConversationDataStateFixedValue": lambda *key: Fixed.of(values[key]),
        "IntToString": str,
        "IntToFixed": Fixed.of,
        "FixedToInt": lambda value: value.raw >> 12,
        "RoundI": lambda value: value.raw + ONE // 2 >> 12,
        "AbsF": lambda value: Fixed(np.abs(value.raw)),
        "MinF": lambda one, other: Fixed(np.minimum(one.raw, other.raw)),
        "MaxI": max,
        "Wait": lambda *_: None,
    }
    script = (folder / "mimicraft.galaxy").read_text(encoding="utf-8")
    names |= {name: name for name in re.findall(r"\bc_\w+", script)} | natives
    exec(translate(script), names)
    return names


def agreement(model, folder, sides):
    """By (state, variable): whether the script's prediction is the model's, rounded."""
    own, script, size = model.production, load(folder), len(model.state().vector())
    states = []
    for number, side in enumerate(sides):
        told = steering(
            own.strategies, model.openings, own.strategies.names[number % len(own.strategies.names)]
        )
        states += [np.append(state.vector(), told(state.sightings)) for state in sampled(side, own.rules)]
    states = np.array(states)
    script["MimicLoad"]()
    for column, values in enumerate(states.T):
        script["mimicState"][column] = Fixed.of(values * (1 if column < size else 100))
    script["MimicScale"]()
    predicted = np.array([script["MimicPredict"](net) for net in range(len(own.learner.variables))]).T
    return predicted == np.floor(own.learner.predict(states) + 0.5)
