"""Two hints about memory, to Python's garbage collector and to the C library."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_LARGEST_REUSED_BLOCK = 31 * 2**20


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the collector while many objects are made, since it can take longer than making them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def reuse_freed_memory() -> None:
    """Keep Linux from taking back each freed array, since getting the pages again can double a fit's time.

    glibc keeps up to twice the largest block that it has seen freed (see `man mallopt`), up to 32 MB each.
    """
    if sys.platform == "linux":
        bytes(_LARGEST_REUSED_BLOCK)
