"""Which cells of a reference grid are compared with which, and in what families."""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np

from xlinest.cells import ArgumentError, limits
from xlinest.cells.wording import quoted, suggestion
from xlinest.data.split import Bools, Ints
from xlinest.inference.grid.grid_factors import GridFactor
from xlinest.inference.grid.reference_grid import ReferenceGrid
from xlinest.language.names import level_key

_TABLE_WIDTH = 7


class Pairing(NamedTuple):
    """Each pair is a later cell against an earlier one, or against the control."""

    earlier: Ints
    later: Ints
    families: list[slice]
    """The runs of pairs that are adjusted together."""


class Cells:
    """The cells of the `compared` factors, at each level of the factors `within` which they are compared."""

    def __init__(self, grid: ReferenceGrid, factors: str, within: str) -> None:
        named = grid.named(factors)
        self.within = grid.named(within) if within else []
        self.compared = [factor for factor in named if factor not in self.within]
        if not self.compared:
            raise ArgumentError(
                f"Within a level of {quoted(within)} there is only one of {quoted(factors)}, so there is "
                "nothing to compare; name another factor in within=."
            )
        self.by = named + [factor for factor in self.within if factor not in named]
        self._codes = grid.cells(self.by)
        self.names = self.labels(self.compared)
        family = np.zeros(len(self.names), np.intp)
        for factor in reversed(self.within):
            family = family * len(factor.levels) + self._codes[factor]
        order = np.argsort(family, kind="stable")
        self.families = np.split(order, np.flatnonzero(np.diff(family[order])) + 1)
        """The cells that share their levels of `within`."""

    def labels(self, factors: Sequence[GridFactor]) -> list[str]:
        """Give each cell's levels of these factors, as in "high, f"."""
        levels = ([factor.levels[code] for code in self._codes[factor].tolist()] for factor in factors)
        return list(map(", ".join, zip(*levels, strict=True)))

    def every_two(self) -> Pairing:
        limits.check_result_size(sum(len(own) * (len(own) - 1) // 2 for own in self.families), _TABLE_WIDTH)
        return _joined([own[np.array(np.triu_indices(len(own), 1))] for own in self.families])

    def against(self, control: str) -> Pairing:
        """Pair each cell with the control of its family, which by default is the first."""
        is_control = self._named(control) if control else np.ones(len(self.names), bool)
        found = []
        for own in self.families:
            # A nested level belongs to one family, and the others then have no control.
            for first in own[is_control[own]][:1]:
                found.append(np.array([np.full(len(own) - 1, first), own[own != first]]))
        return _joined(found)

    def _named(self, control: str) -> Bools:
        """Its exact spelling is tried first, since under case=match levels may differ only in case."""
        bare = control[1:-1] if control[0] + control[-1] in ("''", '""', "[]") else control
        names, keys = np.array(self.names), np.array(list(map(_key, self.names)))
        for matches in (names == control, names == bare, keys == _key(control), keys == _key(bare)):
            if matches.any():
                return np.asarray(matches)
        name = quoted(", ".join(factor.label for factor in self.compared))
        hint = suggestion(control, dict.fromkeys(self.names))
        raise ArgumentError(f"{name} has no level {quoted(control)} to be the control; {hint}")


def _key(name: str) -> str:
    return ",".join(map(level_key, name.split(",")))


def _joined(families: list[Ints]) -> Pairing:
    """Make a pairing from a row of earlier and a row of later cells for each family."""
    ends = np.cumsum([0, *(family.shape[1] for family in families)]).tolist()
    earlier, later = np.hstack(families)
    return Pairing(earlier, later, list(starmap(slice, pairwise(ends))))
