"""A `counts` model for the map editor, as appendix A of Gemine's thesis has it.

Galaxy's numbers have 12 bits after the point, which is too few for the weights, so all are stored scaled up.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from mimicraft.adapters.exports.files import rendered, write_texts
from mimicraft.errors import InputError
from mimicraft.models.model import Model, steering
from mimicraft.production.counts import HIDDEN, Counts

ONE = 1 << 12
INPUT, WEIGHT, TANH = 16, 256, 64  # what 1 is stored as
CHANCE = 100  # the same, for a strategy's flag and for a belief
TANH_STEPS, TANH_UP_TO = 128, 7  # entries of its table for each 1


def write(models: Sequence[Model], output: Path, seed: int) -> list[Path]:
    if len(models) > 1:
        raise InputError("a Galaxy export is of one model")
    (model,) = models
    own, state = model.production, model.state()
    if not isinstance(counts := own.learner, Counts):
        raise InputError(
            f"Galaxy needs a model of the learner counts, and this one's is {own.learner.name}. To get one: "
            f"mimicraft learn REPLAYS --matchup {own.matchup} --learner counts -o my.model"
        )
    told = steering(own.strategies, model.openings)([])
    scale = np.where(counts.columns < len(state.vector()), 1, CHANCE)
    low, high, nets = counts.low * scale, counts.high * scale, counts.networks
    arrays = {
        "mimicraft": {
            "column": _values(counts.columns),
            "xMin": _values(low),
            "xMax": _values(high),
            "tanh": _values(TANH * np.tanh(np.arange(TANH_STEPS * TANH_UP_TO + 2) / TANH_STEPS)),
        }
    }
    for net in range(len(counts.variables)):
        neurons = {
            str(n): _values(WEIGHT * nets.hidden[:, net, n], WEIGHT * INPUT * nets.hidden_bias[net, n])
            for n in range(HIDDEN)
        }
        output_neuron = _values(WEIGHT * nets.output[net], WEIGHT * TANH * nets.output_bias[net])
        arrays[f"mimicraft{net}"] = {"output": output_neuron} | neurons
    tree, rules = state.tree, own.rules

    def meeting(names: Iterable[str]) -> list[int]:
        return [tree.index[item.name] for item in rules.meeting(names)]

    script = rendered(
        "mimicraft.galaxy.jinja",
        matchup=own.matchup,
        tree=tree,
        needs=[[meeting([name]) for name in item.needs] + [meeting(item.made_by)] for item in tree.items],
        sources=[
            tree.index[i.made_by[0]] if i.consumes and tree.queued[n] else -1
            for n, i in enumerate(tree.items)
        ],
        enemies=[
            (item, sorted(state.enemy.index[name] for name in rules.implied(item.name)))
            for item in state.enemy.items
        ],
        strategies=list(
            zip(own.strategies.names, map(_fixed, np.cumsum(own.strategies.shares)), strict=True)
        ),
        belief=[_fixed(CHANCE * chance) for chance in told[len(own.strategies.names) :]],
        size={
            "state": len(state.vector()) + len(told),
            "inputs": len(low),
            "nets": len(counts.variables),
            "hidden": HIDDEN,
        },
        scale={
            "input": INPUT,
            "weight": WEIGHT,
            "tanh": TANH,
            "chance": CHANCE,
            "steps": TANH_STEPS,
            "up_to": TANH_UP_TO,
        },
    )
    data = rendered("ConversationStateData.xml.jinja", arrays=arrays)
    return write_texts({output / "ConversationStateData.xml": data, output / "mimicraft.galaxy": script})


def _fixed(value: float) -> str:
    """A little past the nearest fixed number, so that a parser finds it whether it rounds or cuts off."""
    steps = round(float(value) * ONE)
    return f"{(steps + 0.25 * np.sign(steps) * bool(steps % ONE)) / ONE:.5f}".rstrip("0").rstrip(".")


def _values(values: Iterable[float], bias: float | None = None) -> dict[str, str]:
    return {str(n): _fixed(value) for n, value in enumerate(values)} | (
        {} if bias is None else {"bias": _fixed(bias)}
    )
