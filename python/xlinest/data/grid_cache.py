"""The recent grids, so that all the formulas that pass the same cells share one, with its fits."""

import operator
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

from xlinest.cells import Block
from xlinest.data.grid import CACHE_LOCK, Grid, have_same_types

_CACHED_CELLS = 8_000_000
_CACHED_GRIDS = 64
_CACHED_VERSIONS = 2  # of one range: each stale one may cost a comparison down to its last cell


def _signature(block: Block) -> tuple[object, ...]:
    return (
        block.height,
        block.top,
        block.left,
        block.sheet,
        block.date1904,
        block.decimal_mark,
        block.date_columns,
    )


@dataclass(frozen=True, eq=False)
class _CachedGrid:
    signature: tuple[object, ...]
    grid: Grid
    rows: Sequence[Sequence[Any]] | None
    """The caller's own rows, if they are tuples: these very objects cannot hold anything else later."""
    threads: set[int]
    """The threads that were given this grid, and may still be reading it."""

    def adopts(self, grid: Grid) -> bool:
        """Tell whether this entry can stand for that grid too.

        If so, it holds that grid's cells from now on.
        """
        if not self.grid.matches(grid):
            return False
        # Columns that were not read yet may differ in TRUE and 1, which no other thread must see change.
        if self.threads != {threading.get_ident()} and not have_same_types(self.grid.cells, grid.cells):
            return False
        self.grid.cells = grid.cells
        return True

    def holds(self, rows: Sequence[Sequence[Any]]) -> bool:
        return self.rows is not None and (
            rows is self.rows or all(map(operator.is_, rows, self.rows, strict=False))
        )


_recent: list[_CachedGrid] = []


def shared_grid(block: Block) -> Grid:
    """Give the grid of these very cells, with all that was already worked out from them.

    The key is the full content. A hash would not do: `hash(-1.0) == hash(-2.0)`.
    """
    with CACHE_LOCK:
        entry = _entry_for(block)
        entry.threads.add(threading.get_ident())
        _recent.append(entry)
        while len(_recent) > 1 and (
            len(_recent) > _CACHED_GRIDS or sum(len(kept.grid.cells) for kept in _recent) > _CACHED_CELLS
        ):
            _forget(_recent[0])
        return entry.grid


def _entry_for(block: Block) -> _CachedGrid:
    """Take the block's entry out of the recent ones, or make a new one."""
    signature, rows = _signature(block), block.rows
    versions = [entry for entry in reversed(_recent) if entry.signature == signature]
    if found := next((entry for entry in versions if entry.holds(rows)), None):
        _recent.remove(found)
        return found
    grid = Grid(block)
    frozen = tuple(rows) if all(map(isinstance, rows, repeat(tuple))) else None
    versions = [entry for entry in versions if entry.grid.width == grid.width]
    if found := next((entry for entry in versions if entry.adopts(grid)), None):
        _recent.remove(found)
        return replace(found, rows=frozen)
    if len(versions) >= _CACHED_VERSIONS:
        _forget(versions[-1])
    return _CachedGrid(signature, grid, frozen, set())


def _forget(entry: _CachedGrid) -> None:
    _recent.remove(entry)
    entry.grid.forget_results()
