"""Charts of what the model says: its lines through the data, and the means of groups."""

from collections.abc import Sequence

import numpy as np

from xlinest.cells import ArgumentError, Role
from xlinest.data.split import Floats
from xlinest.inference.grid.grid_factors import GridFactor
from xlinest.inference.grid.means import adjusted_means
from xlinest.inference.plots import curves
from xlinest.tables.drawing import ChartKind, ChartTable, Drawing, Mark, PointStack, Trace
from xlinest.tables.plots.subject import MOST_COLORS, MOST_LEVELS, Subject, labels_of

_STEPS = 30
"""The pieces of a line, which may be curved."""
_MOST_BANDS = 4
_HALF_BAR = 0.3


def _held(subject: Subject, shown: Sequence[str]) -> str:
    """Say so if the model has columns besides those that the chart shows."""
    labels = {*subject.covariates, *(factor.label for factor in subject.grid.factors)}
    return ", all else equal" if labels - set(shown) else ""


def line_factors(subject: Subject, header: str) -> list[GridFactor]:
    """Give the factors that change the slope along a column, or else the first that suits a chart."""
    terms = subject.terms_along(header)
    # No line can follow a factor that changes along x, such as the month of a date.
    free = [one for one in subject.grid.factors if not (one.variable and header in one.variable.columns)]
    crossed = [factor for factor in free if any(map(factor.is_in, terms))]
    if crossed:
        return subject.leading(crossed, MOST_COLORS)
    return next(filter(None, (subject.leading([factor], MOST_COLORS) for factor in free)), [])


def lines(subject: Subject, along: str = "", *typed: str) -> ChartTable:
    """Make the data against one column, with the model's line and its confidence band for each group."""
    if not (along or subject.covariates):
        raise ArgumentError("This model has no numeric column to draw lines along; ask for the chart means.")
    header = subject.header(along) if along else subject.covariates[0]
    x, y_title = subject.numbers(header), subject.response_title
    is_outside = len(typed) == 1 and not subject.is_factor(typed[0])
    by = [] if is_outside else subject.factors(typed) or line_factors(subject, header)
    names, groups = subject.groups(by, MOST_COLORS)
    found = curves(subject.grid, header, x, by, subject.scale, subject.options.level, _STEPS)

    stack, traces, drawn = PointStack(header), [], {}
    ends = [name.lower() for name in subject.options.interval_headers]
    rows, has_band = range(len(found.x)), len(names) <= _MOST_BANDS
    for number, name in enumerate(names or ["Fit"]):
        group = number if by else None if is_outside else 1
        figures = [(name, found.fit, Mark.LINE)]
        if has_band:
            figures += [
                (f"{name}: {end}", band, Mark.BAND)
                for end, band in zip(ends, (found.lower, found.upper), strict=True)
            ]
        for title, values, mark in figures:
            column = stack.column(title)
            drawn[column] = values[:, number]
            traces.append(Trace(0, column, rows, mark, group, named=bool(by) and mark is Mark.LINE))
    stack.add(found.x, drawn)

    if is_outside:
        names, groups = subject.outside_groups(typed[0])
    titles = names if is_outside else [f"{name}: {y_title}" for name in names] or [y_title]
    points = {
        stack.column(title): np.where(groups == number, subject.observed, np.nan)
        for number, title in enumerate(titles)
    }
    rows = stack.add(x[subject.rows], points)
    dots = [
        Trace(0, column, rows, group=number, named=is_outside, per_row=True)
        for number, column in enumerate(points)
    ]
    title = f"{y_title} against {header}" + (f" by {labels_of(by)}" if by else "")
    title += _held(subject, [header, *(factor.label for factor in by)])
    if has_band:
        title += f", with {subject.options.level_text} confidence {'bands' if by else 'band'}"
    drawing = Drawing(
        title, header, y_title, dots + traces, x_is_date=subject.is_date(header), shares=subject.shares
    )
    return ChartTable(stack.table(), drawing)


def _factors(subject: Subject, typed: Sequence[str], most: int) -> list[GridFactor]:
    by = subject.factors(typed) or subject.leading(subject.grid.factors, most)
    if not by:
        raise ArgumentError(
            "This model has no factor with few enough levels to draw; ask for the chart lines."
        )
    return by


def means(subject: Subject, *typed: str) -> ChartTable:
    """Make the adjusted means of a factor's levels, with a line for each level of a second factor."""
    by = _factors(subject, typed, MOST_LEVELS)[: None if typed else 1]
    by = subject.grid.averaging.with_parents(by)
    is_crossed = len(by) == len(typed) == 2 and not any(subject.grid.averaging.parents[one] for one in by)
    along = by[:1] if is_crossed else by
    labels = subject.groups(along, MOST_LEVELS)[0]
    if len(along) == 1:  # The axis's title names the factor.
        labels = along[0].levels
    y_title = subject.response_title
    names = subject.groups(by[1:], MOST_COLORS)[0] if is_crossed else [y_title]
    estimates, (lower, upper) = adjusted_means(subject.grid, by, subject.scale, subject.options.level)

    # Hand-made dummies that are never 1 together leave a cell out of the grid.
    cells = subject.grid.cells(by)
    places = (cells[by[1]], cells[by[0]]) if is_crossed else (0, np.arange(len(labels)))
    figures = np.full((3, len(names), len(labels)), np.nan)
    figures[0][places] = np.where(estimates.inestimable, np.nan, estimates.value)
    figures[1][places], figures[2][places] = np.where(estimates.untestable, np.nan, [lower, upper])

    stack, traces, rows = PointStack(labels_of(along), Role.LABEL), [], range(len(labels))
    drawn: dict[int, Floats] = {}
    for number, (name, mean, low, high) in enumerate(zip(names, *figures, strict=True)):
        level = subject.options.level_text
        parts = {"": mean, f": lower {level}": low, f": upper {level}": high}
        parts |= {": bar down": mean - low, ": bar up": high - mean}
        own = {stack.column(name + ending): values for ending, values in parts.items()}
        center, *ends, down, up = own
        mark = Mark.JOINED if is_crossed else Mark.POINTS
        traces.append(Trace(0, center, rows, mark, number, is_crossed, (down, up)))
        traces += [Trace(0, end, rows, Mark.UNSEEN) for end in ends]
        drawn |= own
    stack.add(labels, drawn)
    held = _held(subject, [factor.label for factor in by])
    title = f"{y_title} by {labels_of(by)}{held}, with {subject.options.level_text} confidence intervals"
    return ChartTable(
        stack.table(),
        Drawing(title, labels_of(along), y_title, traces, ChartKind.LEVELS, shares=subject.shares),
    )


def dots(subject: Subject, *typed: str) -> ChartTable:
    """Make the data by group, with a bar at each adjusted mean and thin ones at the ends of its interval."""
    by = _factors(subject, typed, MOST_LEVELS // 2)
    estimates, interval = adjusted_means(subject.grid, by, subject.scale, subject.options.level)
    y_title, stack, bars = subject.response_title, PointStack(labels_of(by)), []
    columns = [stack.column(name) for name in ("Mean", *subject.options.interval_headers)]
    figures = np.where(
        [estimates.inestimable, *[estimates.untestable] * 2], np.nan, [estimates.value, *interval]
    )
    for place, own in enumerate(figures.T, 1):
        series = {column: [value] * 2 for column, value in zip(columns, own, strict=True)}
        rows = stack.add([place - _HALF_BAR, place + _HALF_BAR], series)
        bars += [Trace(0, column, rows, Mark.BAND if column > 1 else Mark.LINE, 1) for column in columns]
    strip, *names = subject.strips(stack, by, y_title, subject.observed)
    title = f"{y_title} by {labels_of(by)}, with means and {subject.options.level_text} confidence intervals"
    drawing = Drawing(
        title, labels_of(by), y_title, [strip, *bars, *names], ChartKind.STRIPS, shares=subject.shares
    )
    return ChartTable(stack.table(), drawing)
