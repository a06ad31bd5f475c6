"""Focus fire: the wanted target, the immediate one, and no more shots at an enemy than will kill it."""

import numpy as np

from mimicraft.micro.standoff import Standoff
from mimicraft.micro.view import Array, Piece

LEAST_COST = 0.02  # of each cell beyond its range
OUT_OF_RANGE = 200
DOOMED = 100  # less than the above: a shot to be sure is better than none


class Aim:
    """Fire on what does the most damage, has the least life, and takes the most from the unit's weapon."""

    def __init__(self, piece: Piece, standoff: Standoff, habits: dict[str, Array]) -> None:
        own, enemies = piece.own, piece.enemies
        self._standoff, self._weak = standoff, habits["weak"]
        self._life = enemies.life
        self._slots = np.where(enemies.present * enemies.life > 0, piece.enemy_slots, -1)
        life = enemies.life.clip(1)
        share = own.present / own.present.sum(axis=0).clip(1)
        danger = np.einsum("mnb,nb->mb", standoff.enemy_dps, share)
        answered = np.einsum("mnb,nb->mb", np.sign(standoff.blow), share)
        worth_each = habits["danger"] * np.log(danger + 1) - habits["weak"] * np.log(life)
        worth_each += habits["rare"] * (1 - answered)
        worth_each += habits["together"] * np.minimum(standoff.volley / life, 1)
        blow = np.log(standoff.blow + 0.01)
        worth = habits["blow"] * blow + worth_each[:, None]
        worth -= habits["waste"] * np.maximum(blow - np.log(life)[:, None], 0)
        worth += habits["last"] * (own.target == piece.enemy_slots[:, None].astype(np.float32))
        worth -= 0.1 * habits["near"] * np.minimum(standoff.gap, 0)
        beyond = np.maximum(standoff.gap, 0)
        doomed = DOOMED * (enemies.life <= 0).astype(np.float32)[:, None]
        self.wanted = (worth - (LEAST_COST + np.abs(habits["walk"])) * beyond - doomed).argmax(axis=0)
        worth -= (LEAST_COST + np.abs(habits["stretch"])) * beyond
        worth -= (OUT_OF_RANGE + 10 * beyond) * ~standoff.in_range
        self._worth = worth

    def in_view(self, targets: Array) -> Array:
        """As places in the view; -1 where the best that a unit had cannot be hit, or is as good as dead."""
        fight = np.arange(targets.shape[1])
        can_hit = self._standoff.blow[targets, np.arange(len(targets))[:, None], fight] > 0
        return np.where(can_hit, self._slots[targets, fight], -1)

    def share_out(self, firing: Array) -> Array:
        """Each unit's immediate target. Those that fire choose in turn, those with few choices first."""
        targets: Array = self._worth.argmax(axis=0)
        turns = firing.sum(axis=0).max()
        if turns < 2:
            return targets
        enemies, _, fights = self._worth.shape
        fight = np.arange(fights)
        choices = np.where(firing, self._standoff.shots.sum(axis=0, dtype=np.int16), enemies + 1)
        order = np.argsort(choices, axis=0, kind="stable")[:turns]
        worth = self._worth.transpose(1, 2, 0)[order, fight]
        blows = self._standoff.blow.transpose(1, 2, 0)[order, fight] * firing[order, fight][..., None]
        left = self._life.T.copy().reshape(-1)
        before = np.log(left.clip(1))
        gain = np.zeros((fights, enemies), np.float32)
        flat_gain, first = gain.reshape(-1), fight * enemies
        picks = np.empty((turns, fights), np.intp)
        for turn in range(turns):
            picks[turn] = pick = (worth[turn] + gain).argmax(axis=1)
            pick += first
            left[pick] = after = left[pick] - blows[turn].take(pick)
            weakened = self._weak * (before[pick] - np.log(np.maximum(after, 1)))
            flat_gain[pick] = np.where(after > 0, weakened, -DOOMED)
        targets[order, fight] = picks
        return targets
