"""The tables of Synnaeve and Bessière's talk: as published, by their model, by our default, by majority.

Five folds of the distinct games, with only the buildings that their model observes.
With `--summary`, only the means.
"""

import sys
from collections import Counter, defaultdict
from functools import partial

import numpy as np
from corpus import MATCHUPS, folds, observed_builds
from joblib import Parallel, delayed
from tables import table

from mimicraft import OpeningModel
from mimicraft.openings.evidence import clues
from mimicraft.openings.scoring import calibration_error, glimpse, hits, truth

SEED = 2011  # not one that anything was tuned on
METHODS = ("build-tree", "fog")
COLUMNS = [(minutes, metric) for minutes in (5, 10) for metric in ("final", "OT", "OO3")]
MISSING = (0, 2, 4, 6, 8, 10, 12, 14, 15)
# Final and OO3 at 5 minutes; final, OT and OO3 at 10. The talk has no OT at 5.
PUBLISHED = {
    "weber": "65 59 69 69 71, 75 71 78 86 83, 73 66 80 86 80, 69 76 60 75 77, 57 65 50 55 62, "
    "84 81 88 91 93, 63 64 87 82 89, 59 59 68 69 72, 69 67 73 74 77, 68 68 73 76 78",
    "synnaeve": "78 68 83 83 83, 62 69 62 73 72, 61 62 66 66 69, 50 54 50 60 69, 72 77 68 89 84, "
    "71 77 72 88 86, 39 52 35 60 57, 54 61 52 67 62, 83 85 81 89 94, 63 67 63 75 75",
}
DIFFERENCES = """Where `build-tree` differs from the published figures:
- A fifth of the table's rows repeat a game. We drop them, so no game is both learned and scored.
- We learn from four fifths of the games. Our trees are those that the games had, not every legal one.
- The talk gives no figures for its wide prior, least sigma or smoothing; ours are in build_trees.py.
- Its model is asked at each new building and takes nothing from absence; `fog` also knows time and coverage.
- OT and OO3 count a game as right if the truth led at any two, or any one, of those moments. That rewards a
  model that changes its mind often, so `final` is the figure to compare."""


def score_fold(labels, matchup, fold):
    train, test = list(folds(observed_builds(labels, matchup), 5, SEED))[fold]
    common = Counter(build.labels for build in train).most_common(1)[0][0]
    scores = {("majority", None): [build.labels == common for build in test]}
    for method in METHODS:
        model = OpeningModel.from_builds(train, method, SEED)
        found = (
            online(model, test) | hidden(model, test) | (forecasts(model, test) if labels == "weber" else {})
        )
        scores |= {(method, key): values for key, values in found.items()}
    return scores


def online(model, builds):
    scores = defaultdict(list)
    for build, right in zip(builds, truth(model, builds), strict=True):
        times = np.array([*sorted({t for t in build.timings.values() if t <= 600}), 300, 600])
        chances = model.chances([clues(build.timings, time) for time in times], times, 1)
        led = right[chances.argmax(axis=1)]
        for minutes, last in ((5, -2), (10, -1)):
            within = led[:-2] & (times[:-2] <= 60 * minutes)
            scores[minutes, "final"].append(led[last])
            scores[minutes, "OT"].append(within.sum() >= 2)
            scores[minutes, "OO3"].append((within & (times[:-2] > 180)).any())
            scores[minutes, "confidence"].append(chances[last].max())
    return scores


def hidden(model, builds):
    rng, names, scores = np.random.default_rng(SEED), np.array(model.items.names), {}
    again = builds * 4
    chances = model.chances([glimpse(build, 600, 0.5, rng) for build in again], [600] * len(again), 0.5)
    scores["half", "final"], scores["half", "confidence"] = (
        hits(chances, truth(model, again)),
        chances.max(axis=1),
    )
    for missing in MISSING:
        kept = [set(rng.permutation(names)[missing:]) for _ in builds]
        seen = [{k: v for k, v in b.timings.items() if k in own} for b, own in zip(builds, kept, strict=True)]
        coverage = max(1 - missing / len(names), 0)
        chances = model.chances([clues(game, 600) for game in seen], [600] * len(builds), coverage)
        scores["missing", missing] = hits(chances, truth(model, builds))
    return scores


def forecasts(model, builds):
    """Asked as each building of the first ten minutes is seen to start."""
    rng, scores = np.random.default_rng(SEED), defaultdict(list)
    for build, coverage in ((build, coverage) for build in builds for coverage in (1, 0.5)):
        seen = {name: time for name, time in sorted(build.timings.items()) if rng.random() < coverage}
        for now in sorted(time for time in seen.values() if time <= 600):
            forecast = model.forecast(seen, now, coverage)
            built = {name for name, time in build.timings.items() if time <= now}
            scores["distance", coverage].append(len(built ^ forecast.tree.keys()))
            if to_come := build.timings.keys() - built:
                following = min(to_come, key=build.timings.get)
                scores["next", coverage].append(following in list(forecast.next)[:1])
                scores["next of 3", coverage].append(following in list(forecast.next)[:3])
            for name in sorted(model.items.names)[int(now) % 4 :: 4]:
                if seen.get(name, np.inf) > now:
                    came = build.timings.get(name, np.inf) <= now + 120
                    scores["Brier", coverage].append((forecast.chance(name, now + 120) - came) ** 2)
    return scores


def measure(labels):
    tasks = [(matchup, fold) for matchup in MATCHUPS for fold in range(5)]
    results = defaultdict(lambda: defaultdict(list))
    for (matchup, _), scores in zip(
        tasks, Parallel(-1)(delayed(score_fold)(labels, *t) for t in tasks), strict=True
    ):
        for key, values in scores.items():
            results[matchup][key].extend(values)

    return results


def mean_of(results, method, key, matchups=MATCHUPS):
    return np.mean([np.mean(results[matchup][method, key]) for matchup in matchups])


def summary(results):
    rows = []
    for labels, name, key, place in (
        ("weber", "Weber's labels, at 5 minutes", (5, "final"), 0),
        ("weber", "at 10 minutes", (10, "final"), 2),
        ("weber", "at 10, half the buildings unseen", ("half", "final"), None),
        ("synnaeve", "Synnaeve's labels, at 5 minutes", (5, "final"), 0),
        ("synnaeve", "at 10 minutes", (10, "final"), 2),
    ):
        published = "" if place is None else f"0.{PUBLISHED[labels].split(', ')[-1].split()[place]}"
        majority, *ours = (
            mean_of(results[labels], *pair) for pair in (("majority", None), *((m, key) for m in METHODS))
        )
        rows.append([name, f"{majority:.2f}", published, *(f"{own:.2f}" for own in ours)])
    worst = (
        max(calibration(own, method, when)[0] for own in results.values() for when in (5, 10, "half"))
        for method in METHODS
    )
    rows.append(["Expected calibration error, the worst", "", "", *(f"{error:.2g}" for error in worst)])
    table(["Accuracy", "Majority", "Published", "`build-tree`", "`fog`"], rows)
    forecasts = (
        ("Distance to the true build tree", "distance", "0.54 / 0.82", 2),
        ("Next building right", "next", "", 2),
        ('Brier score of "within two minutes"', "Brier", "", 3),
    )
    table(
        ["Forecast at each sighting, with all / half seen", "Published", "`build-tree`", "`fog`"],
        [
            [
                name,
                published,
                *(
                    " / ".join(f"{mean_of(results['weber'], m, (key, seen)):.{digits}f}" for seen in (1, 0.5))
                    for m in METHODS
                ),
            ]
            for name, key, published, digits in forecasts
        ],
    )


def calibration(results, method, when):
    """Pooled, and the mean of the match-ups' own."""
    pairs = [[np.array(results[m][method, (when, key)]) for key in ("confidence", "final")] for m in MATCHUPS]
    pooled = calibration_error(*map(np.concatenate, zip(*pairs, strict=True)))
    return pooled, np.mean([calibration_error(*pair) for pair in pairs])


def report(labels, results):
    mean = partial(mean_of, results)
    print(f"\n## {labels.title()}'s labels\n\nEach cell: published / build-tree / fog\n")
    print("| | majority |", " | ".join(f"{metric} at {minutes}" for minutes, metric in COLUMNS), "|")
    for name, figures in zip([*MATCHUPS, "overall"], PUBLISHED[labels].split(", "), strict=True):
        published, chosen = [f"0.{n}" for n in figures.split()], [name] if name in MATCHUPS else MATCHUPS
        published.insert(1, " -  ")
        cells = [
            " / ".join(
                [theirs, *(f"{mean(method, key, chosen):.{2 + (name == 'overall')}f}" for method in METHODS)]
            )
            for theirs, key in zip(published, COLUMNS, strict=True)
        ]
        print(f"| {name} | {mean('majority', None, chosen):.2f} |", " | ".join(cells), "|")
    for method in METHODS:
        print(f"\n{method}: final at 10 with half unseen {mean(method, ('half', 'final')):.3f}")
        for when in (5, 10, "half"):
            pooled, each = calibration(results, method, when)
            print(f"  calibration error ({when}): {pooled:.3f} pooled, {each:.3f} a match-up")
        for name, chosen in (("all", MATCHUPS), ("ZvP", ["ZvP"]), ("PvZ", ["PvZ"])):
            print(
                f"  {name}, by buildings missing:",
                *(f"{n}: {mean(method, ('missing', n), chosen):.2f} " for n in MISSING),
            )
        for coverage in (1, 0.5) if labels == "weber" else ():
            figures = (
                f"{key} {mean(method, (key, coverage)):.3f}"
                for key in ("distance", "next", "next of 3", "Brier")
            )
            print(f"  forecast, {coverage:.0%} seen:", ", ".join(figures))


if __name__ == "__main__":
    found = {labels: measure(labels) for labels in PUBLISHED}
    summary(found)
    if "--summary" not in sys.argv:
        for labels, results in found.items():
            report(labels, results)
        print(f"\n{DIFFERENCES}")
