"""Run tasks on the workers of a Dask scheduler."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from typing import Any, TypeVar

from mimicraft.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

PATIENCE = 20  # seconds, for the scheduler and then for its first worker
AHEAD = 3  # tasks for each worker's thread, so that none waits and memory stays bounded

# Tasks hold the GIL, and set limits on threads that are the whole process's.
_ONE_AT_A_TIME = threading.Lock()


class Cluster:
    """Inputs travel with their tasks, so the scheduler can give a lost worker's tasks to another."""

    def __init__(self, client: Any) -> None:
        self._client = client

    def map(self, task: Callable[[T], R], inputs: Iterable[T], together: int) -> Iterator[R]:
        from distributed import KilledWorker

        waiting, running, ours = iter(inputs), deque[Any](), _version()
        try:
            while True:
                room = AHEAD * max(sum(self._client.nthreads().values()), 1) - len(running)
                for _ in range(room):
                    if batch := list(islice(waiting, together)):
                        running.append(self._client.submit(_Batch(ours, task, batch), pure=False))
                if not running:
                    return
                yield from running.popleft().result()
        except KilledWorker as error:
            raise InputError("one task has killed several workers in turn; they may lack memory") from error
        except ModuleNotFoundError as error:
            raise InputError(
                f"the cluster lacks {error.name}; install there what is installed here"
            ) from error


class _Batch:
    """Opaque to Dask, which would search a list of inputs for keys of its own."""

    def __init__(self, ours: str, task: Callable[[Any], Any], inputs: list[Any]) -> None:
        self._version, self._task, self._inputs = ours, task, inputs

    def __call__(self) -> list[Any]:
        if (theirs := _version()) != self._version:
            raise InputError(f"a worker has mimicraft {theirs}, and this machine {self._version}")
        with _ONE_AT_A_TIME:
            return list(map(self._task, self._inputs))


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("mimicraft")


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    import logging

    try:
        from distributed import Client
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise InputError('a cluster needs the extra cluster: pip install "mimicraft[cluster]"') from error
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # what matters is raised
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    with client:
        try:
            client.wait_for_workers(1, PATIENCE)
        except TimeoutError as error:
            raise InputError(
                f"the scheduler has no workers; start one with: dask worker {address}"
            ) from error
        try:
            yield Cluster(client)
        except FutureCancelledError as error:
            raise InputError(f"the scheduler at {address} has gone; run the same command again") from error
