"""How long one call takes."""

import time


def seconds(action, *args, **kwargs):
    start = time.perf_counter()
    action(*args, **kwargs)
    return time.perf_counter() - start
