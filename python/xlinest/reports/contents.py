"""Which tables and charts suit a model's report."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from xlinest.cells import Table, XlinestError
from xlinest.cells.literals import text_literal
from xlinest.data.time.occasions import first_and_last
from xlinest.inference.grid.grid_factors import GridFactor
from xlinest.language.names import quote_name
from xlinest.reports.formulas import model_call, more_options
from xlinest.reports.study import Study
from xlinest.tables.plots.effects import line_factors
from xlinest.tables.plots.subject import MOST_COLORS, MOST_LEVELS, labels_of

_MOST_OF_A_KIND = 3
_MOST_PAIRS = 21
_MOST_CELLS_OF_TWO = 60


class Section(NamedTuple):
    """The arguments of `Page.table`."""

    title: str
    call: str
    table: Table
    spare: int = 0
    left_out: Sequence[int] = ()


def _named(*factors: GridFactor) -> str:
    """Give the factors as an argument names them."""
    return ", ".join(
        one.label if one.variable and one.label not in one.variable.columns else quote_name(one.label)
        for one in factors
    )


def _crossed(study: Study) -> Iterator[tuple[GridFactor, GridFactor]]:
    """Yield the pairs of factors that share a term, with the one for a chart's x axis first.

    That is the one with too many levels for colors, else the one of visits, else the one with more levels.
    """

    def claim(factor: GridFactor) -> tuple[bool, int]:
        count = len(factor.levels)
        return count > MOST_COLORS or bool(first_and_last(factor.label, factor.levels)), count

    for pair in itertools.combinations(study.subject.grid.factors, 2):
        if any(all(factor.is_in(term) for factor in pair) for term in study.model.formula.terms):
            first, second = sorted(pair, key=claim, reverse=True)
            yield first, second


def _slope_factors(study: Study, header: str) -> list[GridFactor]:
    """Give the factors that change the slope along a column."""
    terms = study.subject.terms_along(header)
    return [factor for factor in study.subject.grid.factors if any(map(factor.is_in, terms))]


def _section(study: Study, title: str, function: str, argument: str, options: str = "") -> list[Section]:
    """Give none if the model refuses it: a curved model has no lines, for example."""
    with contextlib.suppress(XlinestError):
        table = study.table(function, argument, options=options)
        # An intercept is a figure at 0, which may be a price of 0 or a date in 1900.
        left_out = [at for at, name in enumerate(table.header) if name == "Intercept"]
        call = model_call(function, text_literal(argument), options=more_options(options))
        return [Section(title, call, table, 0, left_out)]
    return []


def _slopes(study: Study) -> Iterator[Section]:
    for variable in study.model.formula.variables:
        header = variable.columns[0]
        if variable.kind == "number" and header in study.subject.covariates and _slope_factors(study, header):
            yield from _section(
                study, f"Slope along {variable.label} in each group", "LM_LINES", variable.text
            )


def _pairs(study: Study) -> Iterator[Section]:
    """Of two factors that interact, the one that the model names first is compared within the other."""
    factors = study.subject.grid.factors
    crossed = [sorted(pair, key=factors.index) for pair in _crossed(study)]
    # A single difference in the model's own units is a coefficient already.
    fewest = 2 if study.model.formula.intercept and not study.options.original_scale else 1
    for factor in factors:
        title, count = f"Every two levels of {factor.label} compared", math.comb(len(factor.levels), 2)
        within = [second for first, second in crossed if first is factor]
        if within and count * len(within[0].levels) <= _MOST_PAIRS:
            title += f", for each {within[0].label}"
            yield from _section(study, title, "LM_PAIRS", _named(factor), f"within={_named(within[0])}")
        elif fewest <= count <= _MOST_PAIRS and not any(factor in pair for pair in crossed):
            yield from _section(study, title, "LM_PAIRS", _named(factor))


def leading_sections(study: Study) -> list[Section]:
    """Give the coefficients, and then each group's slope and the differences between groups."""
    table = study.table("LM_COEF")
    title, left_out = "Coefficients", []
    if study.model.link:  # Beside the intervals of the ratios, those of their logarithms say nothing new.
        title += f" and {study.model.link.ratio}s"
        left_out = [table.header.index(name) for name in study.options.interval_headers]
    slopes, pairs = (itertools.islice(make(study), _MOST_OF_A_KIND) for make in (_slopes, _pairs))
    return [Section(title, model_call("LM_COEF"), table, 1, left_out), *slopes, *pairs]


def later_sections(study: Study) -> list[Section]:
    """Give the tests of the terms and the groups' means."""
    groups: list[Sequence[GridFactor]] = [
        pair for pair in _crossed(study) if len(pair[0].levels) * len(pair[1].levels) <= _MOST_CELLS_OF_TWO
    ]
    groups += [[factor] for factor in study.subject.grid.factors if len(factor.levels) <= MOST_LEVELS]
    sections = _section(study, "A test of each term", "LM_ANOVA", "2")
    for by in groups[:_MOST_OF_A_KIND]:
        sections += _section(study, f"Adjusted means by {labels_of(by)}", "LM_MEANS", _named(*by))
    return sections


def _possible(study: Study, charts: Iterable[str]) -> list[str]:
    possible = []
    for chart in dict.fromkeys(charts):
        with contextlib.suppress(XlinestError):
            study.plot(chart)
            possible.append(chart)
    return possible


def lines_chart(study: Study, header: str, by: str = "") -> str:
    """Name the chart with its groups, so that an edit of the data cannot choose others."""
    groups = quote_name(by) if by else _named(*line_factors(study.subject, header))
    return f"lines: {quote_name(header)}, {groups}".removesuffix(", ")


def chosen_chart(study: Study, along: str, by: str) -> list[str]:
    """Give the chart that the user has asked for, if any. One that cannot be drawn is an `XlinestError`."""
    if not (along or by):
        return []
    header = along or next(iter(study.subject.covariates), "")
    chart = lines_chart(study, header, by) if header else f"dots: {quote_name(by)}"
    study.plot(chart)
    return [chart]


def effect_charts(study: Study, along: str = "", by: str = "") -> list[str]:
    """Give the charts of what the model says. The first shows what the answer's first sentence is about.

    `along` and `by` choose the first one's columns instead, which may be outside the model.
    """
    subject = study.subject
    factors = [factor for factor in subject.grid.factors if len(factor.levels) <= MOST_LEVELS]
    crossed = [pair for pair in _crossed(study) if pair[0] in factors and len(pair[1].levels) <= MOST_COLORS]
    about: dict[str, set[str]] = {}
    for header in subject.covariates:
        shown = {header, *(factor.label for factor in _slope_factors(study, header))}
        about[lines_chart(study, header)] = shown
    about |= {f"means: {_named(*pair)}": {factor.label for factor in pair} for pair in crossed}
    is_alone = len(subject.grid.factors) == 1 and not subject.covariates and not study.model.link
    for factor in factors:
        if not any(factor in pair for pair in crossed):
            kind = "dots" if is_alone and len(factor.levels) <= MOST_LEVELS // 2 else "means"
            about[f"{kind}: {_named(factor)}"] = {factor.label}
    charts = sorted(about, key=lambda chart: not about[chart] & study.first_subjects)
    charts = [*chosen_chart(study, along, by), *charts]
    return _possible(study, charts[: 2 * _MOST_OF_A_KIND + 1])[: 2 * _MOST_OF_A_KIND - 1]


def residual_charts(study: Study) -> list[str]:
    """Give the charts of whether the model can be trusted. A yes or no has its own."""
    if classifying := _possible(study, ["roc", "calibration"]):
        return classifying
    subject = study.subject
    columns = [*map(quote_name, subject.covariates), *map(_named, subject.grid.factors)]
    against = _possible(study, (f"residuals: {column}" for column in columns[:1]))
    shapes = (
        ["scale-location", "leverage"]
        if study.model.link
        else ["histogram", "qq", "scale-location", "leverage"]
    )
    return _possible(study, ["residuals", *against, *shapes])
