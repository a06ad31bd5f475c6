"""The agent's commands in a live game. Each holds until the next, and units take their stances."""

from collections.abc import Collection, Iterable
from itertools import cycle
from typing import NamedTuple

import numpy as np

from mimicraft.adapters.sc2.eyes import in_stance
from mimicraft.adapters.sc2.frame import Frame, Thing
from mimicraft.adapters.sc2.ids import STANCES, Catalog, ability_id
from mimicraft.agent.observation import Command, Observation
from mimicraft.agent.roles import roles
from mimicraft.arena.combat.abilities import CLOAKS_FROM, SPARE_ENERGY, SPARE_HEALTH, STAYS_ROOTED, WARNING
from mimicraft.rules.combat import Fighter, army_of

ABILITIES = {"move": "MOVE_MOVE", "attack_move": "ATTACK", "attack": "ATTACK", "hold": "HOLDPOSITION"}
ERRANDS = {ability_id(name) for name in ("EFFECT_INJECTLARVA", "BUILD_CREEPTUMOR_QUEEN")}
SAME_PLACE, STRAYED, REMINDS = 0.5, 7, 2  # cells, cells, seconds


class Post(NamedTuple):
    action: str
    to: complex
    target: int


class Officer:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._posts = catalog, dict[int, Post]()
        self._sent: dict[int, tuple[Post, float]] = {}
        self._fought: dict[int, float] = {}  # when a unit with a stance last had a target

    def command(
        self, commands: Iterable[Command], seen: Observation, frame: Frame, busy: Collection[int] = ()
    ) -> None:
        """Those that are `busy` are left alone."""
        for command in commands:
            tags, to, targets = (column.tolist() for column in command.checked())
            for tag, at, target in zip(tags, cycle(to), cycle(targets)):
                self._posts[tag] = Post(command.action, at, target)
                # All get it anew, so that they go as one group.
                together = len(to) == 1 < len(tags) and command.action in ("move", "attack_move")
                if together and self._sent.get(tag, (None, 0))[1] <= frame.time - REMINDS:
                    self._sent.pop(tag, None)
        self._posts = {
            t: post for t, post in self._posts.items() if t in frame.by_tag and post.action != "mine"
        }
        self._sent = {tag: sent for tag, sent in self._sent.items() if tag in self._posts}
        rooted = self._take_stances(seen, frame)
        # python-sc2 makes one command of like ones in a row, and the game spreads such a group out.
        for tag, post in sorted(self._posts.items(), key=lambda entry: (entry[1].action, entry[1].to.real)):
            thing = frame.by_tag[tag]
            if not (tag in busy or tag in rooted or self._knows(thing, post, frame.time)):
                errand = (
                    thing.doing in ERRANDS or thing.doing in self._catalog.made or not frame.is_free(thing)
                )
                target = frame.by_tag.get(post.target) if post.action == "attack" else post.to
                if target is not None and not errand and thing.ready and thing.type in self._catalog.items:
                    self._sent[tag] = post, frame.time
                    frame.command(
                        thing, ability_id(ABILITIES[post.action]), None if post.action == "hold" else target
                    )

    def keep_only(self, tags: Collection[int]) -> None:
        self._posts = {tag: post for tag, post in self._posts.items() if tag in tags}

    def _knows(self, thing: Thing, post: Post, time: float) -> bool:
        sent, when = self._sent.get(thing.tag, (None, 0))
        if (
            not sent
            or (sent.action, sent.target) != (post.action, post.target)
            or abs(sent.to - post.to) > SAME_PLACE
        ):
            return False
        forgot = post.action in ("move", "attack_move") and abs(thing.at - post.to) > STRAYED
        return not (forgot and time > when + REMINDS and not thing.doing)

    def _take_stances(self, seen: Observation, frame: Frame) -> set[int]:
        """Gives those that cannot walk now."""
        state, rooted = seen.state, set[int]()
        own = [state.tree.index[name] for name in STANCES if name in state.tree.index]
        if not len(units := seen.army[np.isin(seen.army["item"], own)]):
            return rooted
        fighters = army_of(state.tree, (state.tree.names[item] for item in np.flatnonzero(state.standing)))
        theirs, items = roles(state.enemy), seen.enemies["item"]
        gaps = np.abs(units["at"][:, None] - seen.enemies["at"]) - theirs.size[items] / 2 - 1
        soldiers, walkers = theirs.armed[items], ~theirs.flies[items]
        near = [
            gaps[:, kind].min(axis=1, initial=np.inf).tolist()
            for kind in (soldiers, walkers, walkers & (theirs.size[items] == 0))
        ]
        for tag, item, soldier, ground, walker in zip(
            units["tag"].tolist(), units["item"].tolist(), *near, strict=True
        ):
            fighter, thing = fighters[state.tree.names[item]], frame.by_tag[tag]
            if fighter.stance:
                taken, weapon = in_stance(thing), fighter.stance.form.weapons[0]
                gap = (
                    soldier
                    if weapon.targets == "any" or not fighter.stance.change
                    else walker
                    if weapon.spares
                    else ground
                )
                wanted = self._wants(thing, fighter, taken, gap - weapon.range, frame.time)
                if wanted != taken and (ability := STANCES[fighter.name][taken]):
                    aims = fighter.name == "Liberator" and wanted
                    foes = seen.enemies["at"]
                    at = complex(foes[np.abs(foes - thing.at).argmin()]) if aims else None
                    frame.command(thing, ability_id(ability), at)
                    self._sent.pop(tag, None)
                if fighter.stance.change and (taken or wanted):
                    rooted.add(tag)
        return rooted

    def _wants(self, thing: Thing, fighter: Fighter, taken: bool, gap: float, time: float) -> bool:
        """`gap` is from the range in its stance to the nearest target."""
        assert fighter.stance
        stance, post = fighter.stance, self._posts.get(thing.tag)
        if stance.lasts:
            return taken or (gap < 1 and thing.raw.health > SPARE_HEALTH * stance.cost)
        if stance.drain:
            return gap < CLOAKS_FROM * (1 + taken) and (
                taken or thing.raw.energy > stance.cost + SPARE_ENERGY
            )
        if gap < WARNING and not (post and post.action == "move"):
            self._fought[thing.tag] = time + stance.change * (not taken)
        settles = post is not None and not (thing.doing or thing.raw.is_flying)
        posted = not post or abs(post.to - thing.at) < STRAYED
        return time < self._fought.get(thing.tag, -np.inf) + STAYS_ROOTED or (posted and (taken or settles))
