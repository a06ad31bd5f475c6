"""Train `counts` beside an MLPRegressor for each variable, and Adam beside Levenberg-Marquardt."""

import time
import warnings

import numpy as np
from corpus import folder_of
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from tables import table
from threadpoolctl import threadpool_limits

from mimicraft.models.dataset import gather, split
from mimicraft.production.counts import HIDDEN
from mimicraft.production.counts_training import fit_counts
from mimicraft.records.sides import Matchup, Selection, state_vectors

FEW_GAMES = 30  # Levenberg-Marquardt takes minutes on these, and an hour on all


def report(name, start, predicted, model, held_out):
    taken = time.perf_counter() - start
    count = len(model.variables)
    error = predicted - held_out[:, model.variables]
    scaled = np.mean((2 * error / (model.high - model.low)[:count]) ** 2)
    return name, taken, scaled


def ours(name, games, held_out, items, optimiser):
    start = time.perf_counter()
    model = fit_counts(games, items, np.random.default_rng(1), optimiser)
    return model, report(name, start, model.predict(held_out), model, held_out)


def scikit_learn(model, games, held_out):
    train, test = model.scale(np.concatenate(games)), model.scale(held_out)
    start, columns = time.perf_counter(), []
    for variable in range(len(model.variables)):
        network = MLPRegressor(hidden_layer_sizes=(HIDDEN,), activation="tanh", random_state=1)
        network.fit(np.delete(train, variable, 1), train[:, variable])
        scaled = network.predict(np.delete(test, variable, 1))
        columns.append((scaled + 1) / 2 * (model.high - model.low)[variable] + model.low[variable])
    return report(
        "a scikit-learn `MLPRegressor` for each variable", start, np.column_stack(columns), model, held_out
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    dataset = gather(folder_of("TvP"), Selection(Matchup.parse("TvP")))
    rules = dataset.rules
    games, rest = (
        [state_vectors(side, rules) for side in part] for part in split(dataset.sides, 0.2, seed=1)
    )
    held_out, items = np.concatenate(rest), len(rules.of_race("Terran"))
    with threadpool_limits(1):
        model, adam = ours("`counts` with Adam", games, held_out, items, "adam")
        pairs = {
            len(games): (adam, scikit_learn(model, games, held_out)),
            FEW_GAMES: [
                ours(name, games[:FEW_GAMES], held_out, items, optimiser)[1]
                for name, optimiser in (("Adam", "adam"), ("Levenberg-Marquardt", "lm"))
            ],
        }
    rows = []
    for count, ((name, taken, error), (other, its_time, its_error)) in pairs.items():
        rows += [
            [count, name, f"{taken:.1f} s", f"{error:.2g}"],
            [count, other, f"{its_time / taken:.0f} times that", f"{its_error:.2g}"],
        ]
    table(["Games", "Training", "Time", "Error"], rows)
