"""Work on a long stream of text in chunks, on all cores, in bounded memory."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each worker holds its own analysers, about 400 MB.
_MAX_WORKERS = 16
# Below this, starting the workers takes longer than they save.
_MIN_CHUNKS = 5


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def chunks(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    stream = iter(items)
    return iter(lambda: list(islice(stream, size)), [])


def map_chunks(
    function: Callable[[list[Item]], Result], items: Iterable[Item], size: int = 4000
) -> Iterator[Result]:
    """Yield `function(chunk)` in order. The function and its results must be picklable."""
    from joblib import Parallel, delayed

    stream = chunks(items, size)
    head = list(islice(stream, _MIN_CHUNKS))
    workers = min(usable_cores(), _MAX_WORKERS) if len(head) == _MIN_CHUNKS else 1
    # joblib spawns its workers; a forked one would hang in Kiwi. Feeding it a few chunks at a
    # time keeps `items` on this thread, and results from piling up behind a slow consumer.
    with Parallel(workers, return_as="generator", batch_size=1) as pool:
        for group in chunks(chain(head, stream), 8 * workers):
            yield from pool(map(delayed(function), group))


def stop_workers() -> None:
    """Idle workers wait for the next `map_chunks`, and hold on to their analysers meanwhile."""
    from joblib.externals.loky import get_reusable_executor

    get_reusable_executor(max_workers=1).shutdown()
