"""Run independent tasks on several cores, with results in the order given."""

import os
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TypeVar

from mimicraft.cluster import Cluster, connected
from mimicraft.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

Jobs = int | Cluster | None
TASKS_A_START = 5  # a cluster's task is worth sending if so many take as long as a process takes to start
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and of how much


def no_progress(_what: str, _done: int, _total: int) -> None:
    pass


@contextmanager
def workers(jobs: int | None, cluster: str | None) -> Iterator[Jobs]:
    """What to give `run_all`: the cluster at an address, or else so many processes here."""
    if cluster is not None and jobs is not None:
        raise InputError("give jobs or a cluster, not both; a cluster uses all its workers")
    with nullcontext(jobs) if cluster is None else connected(cluster) as chosen:
        yield chosen


def run_all(
    task: Callable[[T], R], inputs: Iterable[T], count: int, jobs: Jobs, per_worker: int = 1
) -> Iterator[R]:
    """`jobs=None` uses a core for every `per_worker` inputs, since a worker takes a moment to start."""
    if isinstance(jobs, Cluster):
        yield from jobs.map(task, inputs, max(per_worker // TASKS_A_START, 1))
        return
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be at least 1, not {jobs}")
    if jobs == 1 or count < (2 if jobs else 2 * per_worker):
        yield from map(task, inputs)
        return
    # joblib's workers start afresh on every system, and a script needs no `__main__` guard for them.
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, cpu_count, delayed

    # A worker that has grown, as by learning, is replaced and nothing is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given")
    processes = min(jobs, count) if jobs else min(cpu_count(), count // per_worker)
    pool = Parallel(processes, return_as="generator", initializer=_die_with, initargs=(os.getpid(),))
    try:
        yield from pool(map(delayed(task), inputs))
    except BrokenExecutor as error:
        raise InputError(
            "a worker was killed, perhaps for want of memory; run it again, with fewer jobs"
        ) from error


def _die_with(parent: int) -> None:
    """A killed parent cannot stop its workers, so they watch it."""

    def watch(first: int) -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a launcher stands between the two, and the parent's id never changes.
    threading.Thread(
        target=watch, args=(parent if os.name == "posix" else os.getppid(),), daemon=True
    ).start()
