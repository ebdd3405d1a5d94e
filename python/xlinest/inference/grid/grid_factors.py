"""The factors of a reference grid, and how much each of their levels counts in an average."""

import itertools
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from xlinest.cells import ArgumentError, limits
from xlinest.cells.values import display
from xlinest.cells.wording import quoted, suggestion
from xlinest.data.split import Floats, Ints
from xlinest.kernel.matrix import is_within
from xlinest.language.names import name_key
from xlinest.language.syntax import TextMatch
from xlinest.language.terms import Term, Variable
from xlinest.language.tokens import split_list
from xlinest.models.model import Model


@dataclass(frozen=True, eq=False)
class GridFactor:
    """A factor of the model, with its `variable`, or a numeric column that has just two `values`."""

    label: str
    levels: list[str]
    codes: Ints
    variable: Variable | None = None
    values: Floats | None = None

    @property
    def is_dummy(self) -> bool:
        return self.values is not None and self.values.tolist() == [0, 1]

    def is_in(self, term: Term) -> bool:
        if self.variable:
            return self.variable in term.factors
        return any(self.label in variable.columns for variable, _ in term.monomial)


type Points = Mapping[GridFactor, Ints]
"""The level of each factor at each of some points."""


def spellings(header: str) -> set[str]:
    """Give the keys of the ways to name a column in an argument."""
    return {name_key(text) for text in (header, f"[{header}]", f"`{header.replace('`', '``')}`")}


def grid_factors(model: Model, fixed: Collection[str]) -> Iterator[GridFactor]:
    """Give the model's factors and two-valued columns, except the columns that are `fixed` at a value."""
    seen = set(fixed)
    for variable in model.formula.variables:
        if variable.kind == "factor":
            factor = model.variables.factor(variable)
            yield GridFactor(variable.label, factor.levels, factor.codes, variable)
            continue
        for header in [header for header in variable.columns if header not in seen]:
            seen.add(header)
            values = model.sample.numbers(header)
            ends = np.array([values.min(), values.max()])
            if ends[0] < ends[1] and ((values == ends[0]) | (values == ends[1])).all():
                shown = (False, True) if model.sample.columns[header].is_logical else ends.tolist()
                yield GridFactor(
                    header, list(map(display, shown)), (values == ends[1]).astype(np.intp), None, ends
                )


def named(factors: Sequence[GridFactor], text: str, numeric: Collection[str]) -> list[GridFactor]:
    """Give the factors that a text lists."""
    known: dict[str, GridFactor] = {}
    for factor in reversed(factors):
        known |= dict.fromkeys(spellings(factor.label), factor)
        known[name_key(f"factor({factor.label})")] = factor
        known[name_key(factor.variable.text if factor.variable else factor.label)] = factor
    pieces = [text]
    for separator in ",*:+":
        split = ([piece] if name_key(piece) in known else split_list(piece, separator) for piece in pieces)
        pieces = [part for parts in split for part in parts]
    for piece in pieces or [text]:
        if name_key(piece) not in known:
            hint = suggestion(piece, [factor.label for factor in factors])
            cure = hint if factors else "add one, or wrap codes in factor()."
            if any(name_key(piece) in spellings(header) for header in numeric):
                cure = f"write factor({piece}) there for a group of each value, or choose one with at=."
            raise ArgumentError(f"{quoted(piece)} is not a factor of the model; {cure}")
    return list(dict.fromkeys(known[name_key(piece)] for piece in pieces))


def crossed(factors: Sequence[GridFactor]) -> dict[GridFactor, Ints]:
    """Give every combination of levels, with the first factor changing fastest."""
    codes = np.unravel_index(np.arange(_size(factors)), _shape(factors), order="F") if factors else ()
    return dict(zip(factors, codes, strict=True))


def counts_at(points: Points, factors: Sequence[GridFactor], weights: Floats | None = None) -> Floats:
    """Tell how many rows, or how much weight, share each point's levels of these factors."""
    return np.asarray(_table(factors, weights)[tuple(points[factor] for factor in factors)])


def _shape(factors: Sequence[GridFactor]) -> list[int]:
    return [len(factor.levels) for factor in factors]


def _size(factors: Sequence[GridFactor]) -> int:
    size = math.prod(_shape(factors))
    limits.check_result_size(size, 1)
    return size


def _table(factors: Sequence[GridFactor], weights: Floats | None = None) -> Floats:
    size, shape = _size(factors), _shape(factors)
    cells = np.ravel_multi_index([factor.codes for factor in factors], shape)
    return np.bincount(cells, weights, size).astype(float).reshape(shape)


class Averaging:
    """The share of each combination of levels in an average: as observed, or `equal`.

    A factor that is nested in others, as stores are in regions, is averaged within each of their levels.
    """

    def __init__(self, model: Model, factors: Sequence[GridFactor], equal: bool) -> None:
        self._model, self._equal = model, equal
        self._weights = None if model.row_weights is None else model.row_weights / model.row_weights.max()
        self._terms = {factor: set(filter(factor.is_in, model.formula.terms)) for factor in factors}
        self.parents: dict[GridFactor, list[GridFactor]] = {factor: [] for factor in factors}
        # Of two that split the rows alike, such as hand-made dummies for yes and no, the later is nested.
        for earlier, later in itertools.combinations(factors, 2):
            if self._is_within(later, earlier):
                self.parents[later].append(earlier)
            elif self._is_within(earlier, later):
                self.parents[earlier].append(later)

    def _is_within(self, child: GridFactor, parent: GridFactor) -> bool:
        """Tell whether the child is nested by the model, as in `region / store`, or else by the data."""
        model = self._model
        for name in model.sample.derived:  # I(region = "North") follows from the region
            if name.text == child.label and isinstance(name.derived, TextMatch):
                return any(side.text == parent.label for side in name.derived.columns)
        if child.variable and parent.variable and self._terms[child] < self._terms[parent]:
            return True
        if not model.null_space or len(child.levels) < len(parent.levels):
            return False  # nesting in the data makes columns redundant
        return is_within(child.codes, len(child.levels), parent.codes)

    def with_parents(self, factors: Sequence[GridFactor]) -> list[GridFactor]:
        """Give these factors, and then all in which they are nested."""
        closed = list(factors)
        for factor in closed:
            closed += [parent for parent in self.parents[factor] if parent not in closed]
        return closed

    def shares(self, points: Points, averaged: Sequence[GridFactor]) -> Floats | float:
        """Give the weight of each point's levels of the averaged factors, given its other levels."""
        weights = self._weights
        shares: Floats | float = 1.0
        if free := [factor for factor in averaged if not self.parents[factor]]:
            total = self._model.size if weights is None else weights.sum()
            shares = 1 / _size(free) if self._equal else counts_at(points, free, weights) / total
        for child in averaged:
            if parents := self.parents[child]:
                table = _table([child, *parents], weights)
                table = (table > 0).astype(float) if self._equal else table
                # Parents that no row has get equal shares, which the data then fails to estimate.
                table += ~table.any(axis=0)
                shares = shares * (table / table.sum(axis=0))[tuple(points[one] for one in (child, *parents))]
        return shares
