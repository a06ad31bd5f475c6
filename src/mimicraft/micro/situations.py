"""The degree to which a unit is in each situation."""

import numpy as np

from mimicraft.micro.senses import Readings
from mimicraft.micro.standoff import Standoff, hypot
from mimicraft.micro.tables import SITUATIONS
from mimicraft.micro.view import FIGHT, MODES, Array, Piece

STALLED_FROM, STALLED_BY = 8, 16  # seconds without a hit
AMBUSH = 1.5  # seconds after a hit


def recognise(piece: Piece, standoff: Standoff, wanted: Array, read: Readings) -> Array:
    """By (situation, unit, fight), from 0 to 1."""
    own, enemies, view, roster = piece.own, piece.enemies, piece.view, piece.view.roster
    health = own.life / roster.life[standoff.kind]
    strength, enemy_strength = (
        np.einsum("nb,nb->b", roster.strength(kind, squad.life), squad.present) + 1
        for squad, kind in ((own, standoff.kind), (enemies, standoff.enemy_kind))
    )
    odds = 2 * np.log(strength / enemy_strength)  # Lanchester's square law
    gap = read["range"][-1]
    outranging = ((read["threat"][-1] - gap) / 2).clip(0, 1)
    mind, lull = piece.mind, view.lull[piece.fights]
    in_sight = {
        "reloading": ~standoff.ready,
        "hurt": 1 - health,
        "weakest": 3 * (own.mean(health) - health),
        "flee": 2 * read["aimed"][-1],
        "threatened": 0.5 - read["threat"][-1],
        "outranging": outranging,
        "outranged": (gap - read["threat"][-1]) / 2,
        "kiting": outranging * (2 * (own.cooldown - view.controls.step)).clip(0, 1),
        "melee": roster.melee[standoff.kind],
        "flying": 1 - roster.walks[standoff.kind],
        "crowded": read["allies"][-1],
        "detour": standoff.nearest - hypot(mind.goal_x - own.x, mind.goal_y - own.y) > 1,
        "quicker": standoff.speed - roster.speed[standoff.enemy_kind[wanted, np.arange(wanted.shape[1])]],
        "outnumbered": -odds,
        "winning": odds,
        "closing": 1 - 2 * own.mean((gap < 0).astype(np.float32)),
        "splashed": 4 * enemies.mean(roster.splashes[standoff.enemy_kind]),
    }
    fighting, blind = mind.mode == FIGHT, ~enemies.present.any(axis=0)
    holds = in_sight | {name: mind.mode == mode for mode, name in enumerate(MODES)}
    holds["fight"], holds["searching"] = fighting & ~blind, fighting & blind
    holds["ambushed"] = holds["searching"] & (lull < AMBUSH)
    holds["racing"] = holds["searching"] & (view.hill is not None and view.hill[piece.fights])
    holds["stalled"] = fighting * (lull - STALLED_FROM) / (STALLED_BY - STALLED_FROM)
    degrees = np.empty((len(SITUATIONS), *gap.shape), np.float32)
    for row, situation in zip(degrees, SITUATIONS, strict=True):
        row[...] = holds[situation]
    degrees.clip(0, 1, out=degrees)
    degrees[len(MODES) : len(MODES) + len(in_sight)] *= degrees[FIGHT]
    # Two careful squads would wait for each other for ever, so the last table takes over from the rest.
    degrees[FIGHT:-1] *= 1 - degrees[-1]
    return degrees
