"""P(direction | senses) for every unit, and what each then does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mimicraft.micro.aim import Aim
from mimicraft.micro.senses import Readings, Scratch, sense
from mimicraft.micro.situations import recognise
from mimicraft.micro.standoff import Standoff
from mimicraft.micro.tables import HABITS, RISE_FROM, RISE_TO, RISES, Tables
from mimicraft.micro.view import Array, Piece, View


class Workings(NamedTuple):
    """How a piece's chances came about."""

    read: Readings
    degrees: Array  # by (situation, unit, fight)
    slopes: Array  # by (rise, unit, fight): the situations' tables, fused
    climbed: Array  # by (rise, option, unit, fight): each reading, held to the rise's stretch


class Decision(NamedTuple):
    """Arrays by (fight, unit). Targets are places in the enemy's squad, or -1."""

    option: Array  # among the controls' headings
    attacks: Array  # it stays, and has a target in range
    target: Array  # the immediate one: the best in range, else the nearest
    wanted: Array  # the best of all
    chances: Array  # by option too
    workings: Workings | None = None  # where the view has just one fight


class Brain:
    """One set of tables, or several side by side. It samples a direction, or else picks the best."""

    def __init__(self, tables: Sequence[Tables], sample: bool = True) -> None:
        self.sample, self._scratch = sample, Scratch()
        self._slopes = np.array([one.rises / (RISE_TO - RISE_FROM) for one in tables], np.float32)
        self._habits = np.array([one.habits for one in tables], np.float32)

    def __len__(self) -> int:
        return len(self._habits)

    def decide(self, view: View, which: Array | None = None) -> Decision:
        """`which` gives each fight's tables."""
        shape, options = view.own.present.shape, len(view.controls.headings)
        option, target, wanted = np.zeros((3, *shape), np.intp)
        attacks, chances = np.zeros(shape, bool), np.zeros((*shape, options), np.float32)
        for piece in view.pieces():
            tables = np.zeros(1, np.intp) if which is None or len(self) == 1 else which[piece.fights]
            habits = dict(zip(HABITS, self._habits[tables].T.copy(), strict=True))
            standoff = Standoff(piece, habits)
            aim = Aim(piece, standoff, habits)
            read = sense(piece, standoff, aim.wanted, habits, self._scratch)
            workings = _fuse(read, recognise(piece, standoff, aim.wanted, read), self._slopes[tables])
            posterior = _posterior(workings)
            chosen = _sampled(posterior, piece) if self.sample else posterior.argmax(axis=0)
            attacking = (chosen == options - 1) & standoff.can_engage

            at = piece.fights, piece.slots
            option[at], attacks[at], chances[at] = chosen, attacking, posterior.transpose(1, 2, 0)
            target[at] = aim.in_view(aim.share_out(attacking & standoff.ready))
            wanted[at] = aim.in_view(aim.wanted)
        return Decision(option, attacks, target, wanted, chances, workings if shape[0] == 1 else None)


def _fuse(read: Readings, degrees: Array, slopes: Array) -> Workings:
    climbed = np.empty((len(RISE_FROM), *read["objective"].shape), np.float32)
    for name, rises in RISES.items():
        climbed[rises] = read.get(name, 0)
    flat = climbed.reshape(len(climbed), -1)
    flat.clip(RISE_FROM[:, None], RISE_TO[:, None], out=flat)
    if len(slopes) == 1:
        return Workings(
            read,
            degrees,
            (slopes[0].T @ degrees.reshape(len(degrees), -1)).reshape(-1, *degrees.shape[1:]),
            climbed,
        )
    return Workings(read, degrees, np.ascontiguousarray((degrees.T.copy() @ slopes).T), climbed)


def _posterior(workings: Workings) -> Array:
    """The senses are independent given the direction, so their logs add up."""
    logs = np.einsum("rdnb,rnb->dnb", workings.climbed, workings.slopes)
    logs -= logs.max(axis=0)
    chances: Array = np.exp(logs.clip(-60, 0, out=logs), out=logs)  # smaller numbers are slow
    chances /= chances.sum(axis=0)
    return chances


def _sampled(chances: Array, piece: Piece) -> Array:
    passed, chosen = np.zeros_like(chances[0]), np.zeros(piece.slots.shape, np.int8)
    for chance in chances[:-1]:
        passed += chance
        chosen += passed <= piece.mind.luck
    return chosen
