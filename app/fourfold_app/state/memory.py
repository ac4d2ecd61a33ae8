"""Keeps a long run's memory from creeping up under glibc."""

import ctypes
import sys

# The parameter of mallopt that limits how many heaps the threads get.
M_ARENA_MAX = -8


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


def share_one_heap() -> None:
    """With a heap for each thread, what one has freed is of no use to the next."""
    _call("mallopt", M_ARENA_MAX, 1)


def give_back() -> None:
    """Returns the heap's free pages to the system."""
    _call("malloc_trim", 0)
