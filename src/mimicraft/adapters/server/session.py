"""One game over the API: each request, and its answer."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from s2clientprotocol import common_pb2, error_pb2, sc2api_pb2
from sc2.ids.ability_id import AbilityId

from mimicraft.adapters.sc2.ids import LOOPS, ability_id
from mimicraft.adapters.server.actions import Actions
from mimicraft.adapters.server.data import GENERIC, game_data
from mimicraft.adapters.server.errands import Errands
from mimicraft.adapters.server.guest import Guest
from mimicraft.adapters.server.picture import ENEMY, GUEST, Picture
from mimicraft.adapters.server.plots import Plots, Survey
from mimicraft.adapters.server.refusal import SUCCESS, Refused, require
from mimicraft.adapters.server.scenery import MARGIN, SHOWN_SIZE, Scenery, image, meant, shown
from mimicraft.agent.player import Player
from mimicraft.arena.combat.layout import STEP
from mimicraft.arena.games.forces import Piece
from mimicraft.arena.games.game import Match
from mimicraft.arena.games.maps import SIZE
from mimicraft.errors import InputError
from mimicraft.rules.files import patches

LEAST_BUILD = 82457  # python-sc2 trusts a unit's display type only from this one on


class Table(NamedTuple):
    """A game that is ready to begin."""

    match: Match
    guest: Guest
    opponent: Player
    limit: float
    watch: Callable[[Match], None] | None
    random: bool  # the client is not told the opponent's race


class Session:
    """`set_up` is told the race that the client asks for, or None for Random."""

    def __init__(self, set_up: Callable[[str | None], Table]) -> None:
        self._set_up = set_up
        self.table: Table | None = None
        self.result: int | None = None  # for the client: 1 for a win, -1 for a loss
        self.name, self.left, self._loop, self._due = "", False, 0, 0.0

    @property
    def unsupported(self) -> list[str]:
        asked = self._actions.unsupported if self.table else ()
        return sorted(AbilityId(n).name if AbilityId(n).value else f"ability {n}" for n in asked)

    def answer(self, request: Any) -> Any:
        response, name = sc2api_pb2.Response(), request.WhichOneof("request")
        if request.HasField("id"):
            response.id = request.id
        try:
            if not (handler := getattr(self, f"_on_{name}", None)):
                raise InputError(f"mimicraft serve does not support {name or 'this request'}")
            if not self.table and name not in ("ping", "join_game", "quit"):
                raise InputError("A game has not been started yet")
            if self.result is not None and name in ("step", "action"):
                raise InputError("Game has already ended")  # the words that clients look for
            (reply := getattr(response, name)).SetInParent()
            handler(getattr(request, name), reply)
        except InputError as error:
            response.ClearField("response")
            response.error.append(str(error))
        status = "launched" if not self.table or self.left else "in_game" if self.result is None else "ended"
        response.status = sc2api_pb2.Status.Value("quit" if name == "quit" else status)
        return response

    def _on_ping(self, _: Any, reply: Any) -> None:
        patch = self.table.match.rules.patch if self.table else "5.0.3"
        reply.base_build = reply.data_build = max(patches("sc2")[patch], LEAST_BUILD)
        reply.game_version, reply.data_version = f"{patch}.{reply.base_build}", "mimicraft"

    def _on_join_game(self, request: Any, reply: Any) -> None:
        if self.table:
            raise InputError("mimicraft serve plays one game, and this one has been joined")
        if not request.race or not request.options.raw:
            raise InputError("mimicraft serve takes a player with a race and the raw interface; no observer")
        race = common_pb2.Race.Name(request.race)
        self.table = match, guest, *_ = self._set_up(None if race == "Random" else race)
        self.name, self._joined, reply.player_id = request.player_name, request, GUEST
        self._match, self._guest, enemies = match, guest, dict[int, Piece]()
        self._scenery = scenery = Scenery(match.arena, match.rules.economy)
        self._plots = plots = Plots(guest, match.forces[1 - guest.seat], scenery)
        self._errands = Errands(guest, scenery, plots, enemies)
        self._actions = Actions(guest, scenery, plots, self._errands, enemies)
        self._picture = Picture(match, guest, scenery, plots, self._errands, enemies)

    def _on_data(self, _: Any, reply: Any) -> None:
        reply.CopyFrom(game_data(self._match.rules))

    def _on_game_info(self, _: Any, reply: Any) -> None:
        arena, state = self._match.arena, self._guest.state
        start = arena.maps[self._guest.seat].enemy_bases[0]
        players = [
            {
                "player_id": GUEST,
                "type": "Participant",
                "race_requested": self._joined.race,
                "race_actual": state.tree.race,
            },
            {
                "player_id": ENEMY,
                "type": "Computer",
                "race_requested": "Random" if self.table and self.table.random else state.enemy.race,
                "difficulty": "Harder",
            },
        ]
        ground = {
            "map_size": {"x": SHOWN_SIZE, "y": SHOWN_SIZE},
            "pathing_grid": image(self._plots.pathing(self._picture.known)),
            "terrain_height": image(self._scenery.height),
            "placement_grid": image(self._scenery.placeable),
            "playable_area": {
                "p0": {"x": MARGIN, "y": MARGIN},
                "p1": {"x": MARGIN + SIZE, "y": MARGIN + SIZE},
            },
            "start_locations": [shown(start)],
        }
        about = {"map_name": arena.name, "local_map_path": f"{arena.name}.SC2Map", "mod_names": ["mimicraft"]}
        reply.MergeFrom(
            sc2api_pb2.ResponseGameInfo(
                player_info=players, start_raw=ground, options=self._joined.options, **about
            )
        )

    def _on_observation(self, request: Any, reply: Any) -> None:
        if request.game_loop > self._loop:  # as a client in real time waits for one
            self._run(request.game_loop)
        reply.CopyFrom(self._picture.observe(self._loop))
        if self.result is not None:
            for player, result in ((GUEST, self.result), (ENEMY, -self.result)):
                reply.player_result.add(player_id=player, result=("Tie", "Victory", "Defeat")[result])

    def _on_step(self, request: Any, reply: Any) -> None:
        self._run(self._loop + max(request.count, 1))
        reply.simulation_loop = self._loop

    def _run(self, loop: int) -> None:
        assert self.table
        match, guest, opponent, limit, watch, _ = self.table
        while self.result is None and match.time + STEP <= loop / LOOPS:
            if match.time >= self._due:
                self._due = match.ask(1 - guest.seat, opponent)
            match.advance(match.time + STEP)
            self._errands.run()
            beaten = match.beaten()
            if any(beaten) or match.time >= limit:
                self.result, match.over = int(beaten[1 - guest.seat]) - int(beaten[guest.seat]), True
                loop = int(np.ceil(match.time * LOOPS))
            if watch:
                watch(match)
        self._loop = loop if loop / LOOPS < match.time + STEP else self._loop
        guest.economy.advance(self._loop / LOOPS)
        self._errands.hatch()

    def _on_action(self, request: Any, reply: Any) -> None:
        for action in request.actions:
            raw = action.action_raw
            if raw.HasField("unit_command"):
                reply.result.append(self._actions.obey(raw.unit_command))
            else:
                harmless = action.HasField("action_chat") or raw.HasField("camera_move")
                reply.result.append(SUCCESS if harmless else error_pb2.NotSupported)

    def _on_query(self, request: Any, reply: Any) -> None:
        guest, costs = self._guest, not request.ignore_resource_requirements
        for one in request.pathing:
            walker, end = guest.bodies.get(one.unit_tag), meant(one.end_pos)
            start = walker.at if walker else meant(one.start_pos)
            far = self._scenery.walks.distance(start, end) if np.isfinite(start + end) else np.inf
            reply.pathing.add(distance=max(far, abs(end - start)) if far < np.inf else 0)
        for one in request.abilities:
            body, offered = guest.bodies.get(one.unit_tag), self._actions.available(one.unit_tag, costs)
            reply.abilities.add(
                unit_tag=one.unit_tag,
                unit_type_id=body and guest.type_of(body),
                abilities=[{"ability_id": ability} for ability in offered],
            )
        survey = self._plots.survey()
        for one in request.placements:
            reply.placements.add(result=self._placement(one.ability_id, meant(one.target_pos), survey))

    def _placement(self, ability: int, at: complex, survey: Survey) -> int:
        catalog = self._actions.catalog
        item = catalog.made.get(ability)
        if ability_id("LAND") in (ability, GENERIC.get(ability)):
            item = catalog.rules.items["Barracks"]
        try:
            require(np.isfinite(at), "CantBuildLocationInvalid")
            if ability in catalog.warp_in.values():
                survey.check_warp_in(at)
            elif ability_id("BUILD_CREEPTUMOR") in (ability, GENERIC.get(ability)):
                survey.check_tumour(at)
            else:
                require(item and item.kind == "building", "NotSupported")
                assert item
                survey.check(item, at)
        except Refused as refusal:
            return refusal.result
        return int(SUCCESS)

    def _on_debug(self, request: Any, _: Any) -> None:
        for command in request.debug:
            if (name := command.WhichOneof("command")) != "draw":
                raise InputError(f"mimicraft serve does not support the debug command {name}")

    def _on_leave_game(self, *_: Any) -> None:
        self.result, self.left = -1 if self.result is None else self.result, True

    _on_quit = _on_leave_game
