"""Progress reports and threads for slow work."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

Progress = Callable[[float], None]
"""Told the fraction done. It may raise, which is how work is cancelled."""

THREADS = min(os.cpu_count() or 1, 8)
# Below this many elements, starting threads costs more than it saves.
WORTH_THREADS = 200_000
# Arrays of this many doubles, with their temporaries, stay in the processor's cache.
BLOCK = 1 << 15


def unwatched(fraction: float) -> None:
    """The `Progress` of work that nobody watches."""


def in_parallel[Item, Value](
    function: Callable[[Item], Value], items: Iterable[Item], size: int, progress: Progress = unwatched
) -> list[Value]:
    """`function` of each item, in order. Threads are used if the work spans enough (`size`) array elements."""
    listed = list(items)
    values: list[Value] = []
    pool = ThreadPoolExecutor(THREADS)
    try:
        for value in (pool.map if size >= WORTH_THREADS else map)(function, listed):
            values.append(value)
            progress(len(values) / len(listed))
    finally:
        pool.shutdown(cancel_futures=True)
    return values


def streamed[Item, Value](function: Callable[[Item], Value], items: Iterable[Item]) -> Iterator[Value]:
    """`function` of each item, in order, on threads that work only a few items ahead."""
    with ThreadPoolExecutor(THREADS) as pool:
        ahead: deque[Future[Value]] = deque()
        for item in items:
            ahead.append(pool.submit(function, item))
            if len(ahead) > THREADS + 1:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
