"""Next-order error on tournaments that were not learned from: `next` beside `counts` and three baselines.

Usage: next_order.py FOLDER [MATCHUP...]. FOLDER has a folder of replays for each tournament, as
tournament_replays in ZephyrBlu/sc2-replay-analysis has. Those that nothing was tuned on are held out.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import lightgbm
import numpy as np
from corpus import MATCHUPS
from joblib import Parallel, delayed
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from tables import table

import mimicraft
from mimicraft.models.dataset import gather
from mimicraft.production.features import snapshot
from mimicraft.records.sides import Selection
from mimicraft.records.state import before_orders

HELD_OUT = ("ASUS ROG", "Blizzcon", "Cheeseadelphia", "QLASH Invitational")
SEED = 2013


def examples(store, model):
    """For each order: Justesen and Risi's inputs, the boosted trees' inputs, and the item."""
    plain, timed, ordered = [], [], []
    for side in gather(store, Selection(model.matchup), 1).sides:
        for state, order in before_orders(side.start(model.rules), side.player, 600):
            count = len(state.made)
            left, since = (
                snapshot(state, ())[4 * count : 5 * count],
                (state.time - state.last_ordered).clip(max=1e4),
            )
            plain.append(
                np.r_[
                    state.standing,
                    state.working,
                    state.known,
                    state.supply,
                    state.supply_cap,
                    state.supply_left,
                ]
            )
            money = (state.time, state.minerals, state.gas, state.mineral_rate, state.gas_rate, state.larvae)
            timed.append(np.r_[plain[-1], since, left, money, state.orders[-1][0] if state.orders else -1])
            ordered.append(state.tree.index[order.item])
    return np.array(plain, np.float32), np.array(timed, np.float32), np.array(ordered)


def errors(chances, known, ordered):
    best = known[np.argsort(-chances, axis=1)[:, :3]]
    return np.mean(best[:, 0] != ordered), np.mean((best != ordered[:, None]).all(axis=1))


def row(train, test, matchup):
    models = [
        mimicraft.learn(train, matchup, learner=n, holdout=0, seed=SEED, jobs=1) for n in ("counts", "next")
    ]
    (plain, timed, ordered), (new_plain, new_timed, truth) = (
        examples(store, models[0]) for store in (train, test)
    )
    known, classes, frequency = np.unique(ordered, return_inverse=True, return_counts=True)
    scale = StandardScaler().fit(plain).transform
    with warnings.catch_warnings(action="ignore"):
        network = MLPClassifier((128,) * 4, max_iter=8, random_state=SEED).fit(scale(plain), classes)
    settings = {
        "objective": "multiclass",
        "num_class": len(known),
        "verbose": -1,
        "num_threads": 1,
        "max_bin": 63,
    }
    settings |= {
        "learning_rate": 0.15,
        "num_leaves": 24,
        "feature_fraction": 0.4,
        "lambda_l2": 10,
        "max_delta_step": 3,
    }
    trees = lightgbm.train(settings | {"min_sum_hessian_in_leaf": 1}, lightgbm.Dataset(timed, classes), 60)
    chances = (
        np.tile(frequency, (len(truth), 1)),
        network.predict_proba(scale(new_plain)),
        trees.predict(new_timed),
    )
    scores = [mimicraft.evaluate(model, test, jobs=1)["production"] for model in models]
    return len(truth), [errors(c, known, truth) for c in chances] + [
        (s["top1_error"], s["top3_error"]) for s in scores
    ]


if __name__ == "__main__":
    tournaments, matchups = (
        [path for path in Path(sys.argv[1]).iterdir() if path.is_dir()],
        sys.argv[2:] or MATCHUPS,
    )
    with tempfile.TemporaryDirectory() as folder:
        train, test = Path(folder, "train"), Path(folder, "test")
        mimicraft.ingest([path for path in tournaments if path.name not in HELD_OUT], train)
        mimicraft.ingest([path for path in tournaments if path.name in HELD_OUT], test)
        rows = Parallel(-1)(delayed(row)(train, test, matchup) for matchup in matchups)
    table(
        ["Top-1 / top-3 error", "Orders", "Frequency", "4 x 128 network", "LightGBM", "`counts`", "`next`"],
        [
            [matchup, f"{orders:,}", *(f"{a:.3f} / {b:.3f}" for a, b in found)]
            for matchup, (orders, found) in zip(matchups, rows, strict=True)
        ],
    )
