"""The thesis's experiment with both learners, on games that nothing was learned or tuned on."""

from tempfile import TemporaryDirectory

from tables import rate, table

import mimicraft
from mimicraft.contests.engines import InArena
from mimicraft.contests.games import play_all, tally
from mimicraft.contests.players import Contender
from mimicraft.models.imitation import compare, dendrogram
from mimicraft.parallel import no_progress
from mimicraft.records.sides import Side
from mimicraft.rules import shipped_rules
from mimicraft.strategies.clustering import widest_gap

TAUGHT, GAMES, SEED = 372, 400, 2012


def fresh(player):
    series = InArena.of(Contender.of(player), [Contender.of("hard")], "TvP", SEED + 1)
    return list(play_all(series, series.pairings(GAMES), True, None, no_progress))


if __name__ == "__main__":
    expert = fresh("expert")
    rows = [["`expert`", rate(tally(expert)), "", "96.5%"], ["`easy`", rate(tally(fresh("easy"))), "", "0%"]]
    with TemporaryDirectory() as store:
        mimicraft.play("expert", games=TAUGHT, record=store, seed=SEED)
        taught = [
            Side(game, *sorted(game.players, key=lambda one: one.computer))
            for game in mimicraft.read_games(store)[0]
        ]
        clusters = widest_gap(dendrogram(taught, shipped_rules(*InArena.usual_rules)))  # as the demo does
        for learner, published in (("next", ""), ("counts", "90%")):
            played = fresh(model := mimicraft.learn(store, "TvP", learner=learner, clusters=clusters))
            likeness = compare(model, *([one.side for one in games] for games in (expert, played)))
            rows.append([f"`{learner}`", rate(tally(played)), f"{likeness.distance:.3f}", published])
    table(["", "Wins", "Mix", "In the thesis"], rows)
