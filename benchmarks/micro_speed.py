"""The arena beside SMAX, both with scripts; how its cost grows; and the time of a decision."""

import time
from functools import partial

import jax
import numpy as np
from stopwatch import seconds
from threadpoolctl import threadpool_limits

import mimicraft
from mimicraft.adapters.smax import open_smax

ROUNDS = 5


def cpu_seconds(action):
    start = time.process_time()
    result = action()
    return time.process_time() - start, result


def arena_rate(red, blue, games):
    """All that `battle` does counts, setting up too."""
    asked = partial(mimicraft.battle, f"{red} Marine", f"{blue} Marine", red="focus", blue="closest", jobs=1)
    spent, result = cpu_seconds(partial(asked, games=games))
    return result["seconds"] * games / spent


def smax_runner(scenario, batch):
    """One compiled loop. Our side's script is next to free, and steps after an episode's end count too."""
    env, steps = open_smax(scenario).env, 24

    def episode(key):
        def step(state, key):
            target = 5 + state.state.unit_alive[env.num_allies :].argmax()
            return env.step_env(key, state, dict.fromkeys(env.agents, target))[1], None

        return jax.lax.scan(step, env.reset(key)[1], jax.random.split(key, steps))[0]

    episodes = 1024 if scenario == "10m_vs_11m" else 128
    keys = jax.random.split(jax.random.PRNGKey(0), episodes)
    run = jax.jit(partial(jax.lax.map, episode, batch_size=batch))
    jax.block_until_ready(run(keys))
    return lambda: episodes * steps * 0.5 / cpu_seconds(lambda: jax.block_until_ready(run(keys)))[0]


def decision(count):
    rng, kinds = np.random.default_rng(0), ["Marine", "Marauder", "Stalker", "Zealot"]
    own, enemies = (
        [mimicraft.Unit(kinds[i % 4], *rng.uniform((x, 20), (x + 8, 40)).tolist()) for i in range(count)]
        for x in (20, 30)
    )
    micro = mimicraft.Micro(walkable=np.ones((64, 64)))
    return np.median([seconds(micro.decide, own, enemies) for _ in range(300)])


with threadpool_limits(1):
    arena_rate(3, 3, 2)
    for scenario, red, blue in (("10m_vs_11m", 10, 11), ("27m_vs_30m", 27, 30)):
        runners = [smax_runner(scenario, batch) for batch in (None, 16, 128)]
        rounds = [
            (arena_rate(red, blue, 20_000 // red), max(run() for run in runners)) for _ in range(ROUNDS)
        ]
        ours, theirs = np.median(rounds, axis=0)
        print(f"- At {red} Marines against {blue}, it is {ours / theirs:.1f} times as fast as SMAX.")
    few, many = np.median(
        [[1 / arena_rate(n, n, 4000 // n) / n for n in (12, 200)] for _ in range(ROUNDS)], axis=0
    )
    print(f"- A unit costs {many / few:.2f} times as much among 400 as among 24.")
    for count in (12, 100):
        print(f"- `Micro.decide` takes {1000 * decision(count):.1f} ms for {count} against {count}.")
