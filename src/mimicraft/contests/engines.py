"""A series in each engine."""

from pathlib import PurePosixPath
from typing import Any

from mimicraft.adapters.microrts import java
from mimicraft.adapters.microrts import match as microrts
from mimicraft.adapters.microrts.hands import Hands
from mimicraft.agent.scripts import SCRIPTS
from mimicraft.arena.games.footage import Footage
from mimicraft.arena.games.game import Match
from mimicraft.arena.games.maps import NAMES
from mimicraft.contests.series import Ending, Pairing, Series
from mimicraft.errors import InputError


class InArena(Series):
    scripts, maps = SCRIPTS, NAMES
    usual_opponent, usual_matchup, usual_rules = "hard", "TvP", ("sc2", "5.0.3")

    def run(self, pairing: Pairing, footage: Footage | None = None) -> Ending:
        dice, races = self.dice(pairing), self.matchup[:: 1 - 2 * pairing.seat]
        name = self.map or NAMES[dice.integers(len(NAMES))]
        match = Match(self.rules, races, name, int(dice.integers(2**48)))
        match.field.fight_by([contender.kites for contender, _, _ in self.seats(pairing)])
        seats = zip(self.seats(pairing), match.states, strict=True)
        players = [contender.player(state, rng, strategy) for (contender, strategy, rng), state in seats]
        if footage:
            footage.follow(match, pairing.seat, players[pairing.seat])
        winner = match.play(players, self.limit, footage.add if footage else None)
        return Ending(winner, match.time, name, [forces.economy.record() for forces in match.forces])

    def film(self, pairing: Pairing) -> dict[str, Any]:
        winner = self.run(pairing, footage := Footage()).winner
        names = self.ours.name, self.pool[pairing.opponent].name
        return footage.to_dict(names, (pairing.strategy, pairing.enemy_strategy), winner)


class InMicroRTS(Series):
    """There is fog unless a bot that plays needs to see all."""

    scripts, maps = java.BOTS, java.MAPS
    usual_opponent, usual_matchup, usual_rules = "POHeavyRush", "MvM", microrts.RULES

    def run(self, pairing: Pairing) -> Ending:
        dice, seats = self.dice(pairing), self.seats(pairing)
        files = java.MAPS[self.map or next(iter(java.MAPS))]
        file = files[dice.integers(len(files))]
        fog = all(contender.model or contender.source in java.IN_FOG for contender, _, _ in seats)
        match = microrts.Match(self.rules, file, fog, int(dice.integers(2**48)))
        players = []
        for (contender, strategy, rng), ledger in zip(seats, match.ledgers, strict=True):
            if contender.tables or not contender.kites or callable(contender.source):
                raise InputError(
                    "in microRTS the engine moves the units; give a model or a bot, and no micro"
                )
            manager = contender.model and contender.model.manager(rng, strategy, contender.openings)
            players.append(
                Hands(manager, ledger.state, match.types) if manager else match.bot(contender.name)
            )
        winner = match.play(players, self.limit)
        return Ending(winner, match.time, PurePosixPath(file).stem, [one.record() for one in match.ledgers])


ENGINES: dict[str, type[Series]] = {"arena": InArena, "microrts": InMicroRTS}
