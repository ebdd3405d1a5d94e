"""The reference grid: every combination of the factors' levels, with the covariates at chosen values.

An adjusted mean is a weighted average of the model's predictions over that grid (Searle, Speed and Milliken,
1980; Lenth's emmeans). The grid is never written out: each term is averaged over just its own factors.
"""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from xlinest.cells import ArgumentError, limits
from xlinest.cells.values import serial
from xlinest.cells.wording import quoted
from xlinest.data.option_columns import header_for
from xlinest.data.split import Floats, Ints
from xlinest.inference.grid.grid_factors import (
    Averaging,
    GridFactor,
    Points,
    counts_at,
    crossed,
    grid_factors,
    named,
)
from xlinest.kernel.contrasts import Contrasts
from xlinest.kernel.matrix import product
from xlinest.language.options import Options
from xlinest.language.terms import Term, Variable
from xlinest.models.model import Model

type Fixed = Mapping[str | Variable, float]
"""Values that override those of some columns or variables."""

_OTHER_COLUMNS = 6  # of a table of means
_YEARS = range(1900, 2100)  # as serial numbers these are days of 1905


class ReferenceGrid:
    """Covariates stand at the values of the option `at`, or else at their means."""

    def __init__(self, model: Model, options: Options) -> None:
        # Where hand-made dummies add up to the constant, the model with an intercept knows that they must.
        self.model = model = model if model.design.groups else model.with_intercept
        """The model that the grid's contrasts refer to."""
        date1904 = model.variables.arithmetic.date1904
        chosen = {
            header_for("at", name, model.sample.dataset): value
            if isinstance(value, float)
            else serial(value, date1904)
            for name, value in options.at
        }
        variables = model.formula.variables
        numeric = (
            header for variable in variables if variable.kind != "factor" for header in variable.columns
        )
        self.covariates = {
            header: chosen.get(header, _mean(model.sample.numbers(header))) for header in numeric
        }
        for header in chosen.keys() & self.covariates.keys():
            if model.sample.columns[header].is_date and chosen[header] in _YEARS:
                raise ArgumentError(
                    f"{quoted(header)} holds dates; in at= write a whole one, like "
                    f"{chosen[header]:.0f}-07-01."
                )
        for header in chosen.keys() - self.covariates.keys():
            if any(header in variable.columns for variable in variables):
                raise ArgumentError(
                    f"at= sets numbers, but {quoted(header)} is a factor; name it beside the other factors."
                )
        self.factors = list(grid_factors(model, chosen))
        self.averaging = Averaging(model, self.factors, equal=options.average == "equal")

    def named(self, text: str) -> list[GridFactor]:
        """Give the factors that a text lists, then those in which they are nested."""
        return self.averaging.with_parents(named(self.factors, text, self.covariates))

    def cells(self, by: Sequence[GridFactor]) -> dict[GridFactor, Ints]:
        """Give every combination of levels that can exist.

        A nested level goes only with the parents that it has. Hand-made dummies that are never 1 together
        code one factor, and are not here either.
        """
        cells = crossed(by)
        for first, second in itertools.combinations([one for one in by if one.is_dummy], 2):
            if not (first.codes & second.codes).any():
                exists = (cells[first] & cells[second]) == 0
                cells = {factor: codes[exists] for factor, codes in cells.items()}
        for child in by:
            if parents := self.averaging.parents[child]:
                exists = counts_at(cells, [child, *parents]) > 0
                cells = {factor: codes[exists] for factor, codes in cells.items()}
        design = self.model.design
        limits.check_result_size(_count(cells), len(by) + _OTHER_COLUMNS)
        most = limits.RESULT_CELLS // max(design.width - design.groups, 1)
        cure = "take the means of fewer factors at a time"
        limits.refuse_above(most, _count(cells), "means in one table for a model this wide", cure)
        return cells

    def contrasts(self, by: Sequence[GridFactor], fixed: Fixed | None = None) -> Contrasts:
        """Give the contrast that gives the adjusted mean of each of the `cells`."""
        design, fixed = self.model.design, fixed or {}
        cells = self.cells(by)
        count = _count(cells)
        dense = np.zeros((count, design.width - design.groups))
        levels, average_weights, group_averages = (
            np.zeros((count, 0), np.intp),
            np.zeros((count, 0)),
            np.zeros((0, design.groups)),
        )
        for number, part in enumerate(design.fitted):
            inside = [
                one
                for one in self.factors
                if one.is_in(part.term) and (one.variable or one.label not in fixed)
            ]
            closed = self.averaging.with_parents(inside)
            averaged = [factor for factor in closed if factor not in by]
            # Cells that agree in this term's factors have the same average, which is taken once.
            known = [factor for factor in closed if factor in by]
            distinct, places = _distinct({factor: cells[factor] for factor in known}, count)
            if number == 0 and design.groups and inside and inside[0] in by:
                levels = cells[inside[0]][:, None]
            elif number == 0 and design.groups:
                group_averages = self._averages(number, distinct, averaged, fixed, 0, design.groups)
                average_weights = np.eye(len(group_averages))[places]
            else:
                start, stop = design.starts[number], design.starts[number + 1]
                averages = self._averages(number, distinct, averaged, fixed, start, stop)
                dense[:, start - design.groups : stop - design.groups] = averages[places]
        return Contrasts(levels, np.ones(levels.shape), average_weights, group_averages, dense)

    def _averages(
        self, number: int, cells: Points, averaged: Sequence[GridFactor], fixed: Fixed, start: int, stop: int
    ) -> Floats:
        """Give a term's columns for each cell, over a point for each combination of the averaged factors."""
        design, others = self.model.design, crossed(averaged)
        count, size = _count(cells), _count(others)
        limits.check_result_size(count, size)
        points = {factor: np.repeat(codes, size) for factor, codes in cells.items()}
        points |= {factor: np.tile(codes, count) for factor, codes in others.items()}
        owners = np.repeat(np.arange(count), size)
        shares = self.averaging.shares(points, averaged)
        values = self._values(design.fitted[number].term, points, len(owners), fixed)
        table = np.zeros((count, stop - start + 1))  # the last column catches baselines
        for own_cells, columns, powers in design.part_strips(number, values, {}):
            places = np.maximum((columns[0] if own_cells is None else columns[own_cells]) - start, -1)
            numbers = product(powers)
            np.add.at(table, (owners, places), shares * (1.0 if numbers is None else numbers))
        return table[:, :-1]

    def _values(self, term: Term, points: Points, size: int, fixed: Fixed) -> dict[Variable, Any]:
        values: dict[Variable, Any] = {one.variable: codes for one, codes in points.items() if one.variable}
        columns = {one.label: one.values[codes] for one, codes in points.items() if one.values is not None}

        def numbers(header: str) -> Floats:
            return columns.get(header, np.full(size, fixed.get(header, self.covariates[header])))

        for variable, _ in term.monomial:
            if variable in fixed:
                values[variable] = np.full(size, fixed[variable])
            else:
                values[variable] = self.model.variables.replay_numbers(variable, numbers)
            if not np.isfinite(values[variable]).all():
                raise ArgumentError(
                    f"{variable.label} is undefined where the means are taken; set that with at=."
                )
        return values


def _mean(values: Floats) -> float:
    """Give the mean, in a way that is exact for a constant and does not overflow near 1e308."""
    return float(values[0] + (values / len(values) - values[0] / len(values)).sum())


def _count(points: Points) -> int:
    return len(next(iter(points.values()))) if points else 1


def _distinct(points: Points, count: int) -> tuple[Points, Ints]:
    """Give the distinct points, and which of them each one is."""
    if not points:
        return {}, np.zeros(count, np.intp)
    cells = np.ravel_multi_index(list(points.values()), [len(factor.levels) for factor in points])
    _, first, places = np.unique(cells, return_index=True, return_inverse=True)
    return {factor: codes[first] for factor, codes in points.items()}, places
