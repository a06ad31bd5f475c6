"""`demo`: the experiment of Gemine's thesis, from recording the games to the report."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mimicraft.contests.engines import InArena
from mimicraft.contests.fights import check_numbers
from mimicraft.contests.games import filmed, play_all, recorded, tally
from mimicraft.contests.players import Contender
from mimicraft.contests.series import Played
from mimicraft.errors import unknown_name
from mimicraft.models import imitation
from mimicraft.models.learning import learn
from mimicraft.models.model import LEARNERS, Model
from mimicraft.parallel import Progress, no_progress, run_all
from mimicraft.readers.files import PathLike
from mimicraft.records.sides import Side
from mimicraft.report import charts, pages, thesis
from mimicraft.strategies.clustering import widest_gap

MATCHUP, OPPONENT = "TvP", "hard"
FULL, QUICK = (372, 200), (20, 6)  # games to record, and to play with each other agent
REPORT = "mimicraft-demo.html"


def demo(
    output: PathLike = REPORT,
    *,
    quick: bool = False,
    learner: str = "next",
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """What `mimicraft demo --json` prints."""
    check_numbers(seed=seed)
    if learner not in LEARNERS:
        raise unknown_name("learner", learner, LEARNERS)
    pages.check_target(report := Path(output), "demo.html")
    taught, tested = QUICK if quick else FULL

    def series(player: str | Model, fresh: bool) -> InArena:
        return InArena.of(Contender.of(player), [Contender.of(OPPONENT)], MATCHUP, 2 * seed + fresh)

    def played(games: InArena, count: int, what: str) -> list[Played]:
        return list(play_all(games, games.pairings(count), True, jobs, progress, what))

    teacher = series("expert", False)
    expert = played(teacher, taught, "Recording the expert")
    progress("Learning", 0, 1)
    # A script varies so little that `learn` would take its habits of timing for strategies too.
    top = imitation.dendrogram(_sides(expert), teacher.rules)
    with TemporaryDirectory() as store:
        list(recorded(expert, store, set()))
        learning = run_all(partial(_learn, store, widest_gap(top), seed), LEARNERS, len(LEARNERS), jobs)
        models = dict(zip(LEARNERS, learning, strict=True))
    progress("Learning", 1, 1)
    model, pupil = models[learner], series(models[learner], True)
    learned = played(pupil, tested, "Playing the learned agent")
    weak = played(series("easy", True), tested, "Playing the weak script")

    progress("Writing the report", 0, 1)
    likeness = imitation.compare(model, _sides(expert), _sides(learned))
    rates = {"expert": tally(expert), "learned": tally(learned), "weak": tally(weak)}
    errors = imitation.count_errors(models["counts"], _sides(expert), thesis.PREDICTED)
    own = model.production.strategies
    figures = {"dendrogram": charts.dendrogram(top, own), "errors": thesis.errors(errors)}
    figures |= {"frequencies": thesis.frequencies(likeness.shares)}
    over_time = {item: charts.over_time(item, *likeness) for item in thesis.BUILT}
    summary = {"learner": learner, "strategies": likeness.shares, "strategy_mix_distance": likeness.distance}
    shown = {"listed": own.listed, "rules": teacher.rules, "game": filmed(pupil, learned[0].pairing)}
    pages.write(report, "demo.html", rates=rates, **summary, **shown, figures=figures, over_time=over_time)
    progress("Writing the report", 1, 1)
    return rates | summary | {"report": str(report)}


def _learn(store: str, clusters: int, seed: int, learner: str) -> Model:
    return learn(store, MATCHUP, learner=learner, clusters=clusters, seed=seed)


def _sides(played: Sequence[Played]) -> list[Side]:
    return [one.side for one in played if one.side]
