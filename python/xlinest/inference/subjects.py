"""Recognizing subjects, plots and other units whose rows belong together, and the model to use for them."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlinest.cells import XlinestError
from xlinest.data.levels import Factor, column_factor
from xlinest.data.split import Ints, union
from xlinest.design.variables import Variables
from xlinest.kernel.matrix import is_within
from xlinest.language.syntax import Name
from xlinest.language.terms import Formula, Member, Term, Variable

_UNITS = (
    "subject|subj|participant|patient|person|individual|respondent|volunteer|student|child|athlete|donor|"
    "customer|user|employee|household|animal|mouse|rat|cow|pig|dog|bird|chick|fish|litter|cage|tank|plant|"
    "tree|plot|block|batch"
)
_UNIT_HEADER = re.compile(rf"(?:{_UNITS})s? ?(?:id|no|nr|number|code|name)?|(?:.* )?id")
_FEWEST_NAMED, _FEWEST_UNNAMED = 3, 5


class FixedSubject(NamedTuple):
    subject: Term
    treatment: Variable
    formula: Formula
    """The model with a random intercept for the subject in place of its terms."""


def with_intercepts(formula: Formula, grouping: Term) -> Formula:
    """Give the model with a random intercept for each group."""
    return replace(formula, random=(*formula.random, grouping))


def recurring_subject(formula: Formula, variables: Variables) -> Term | None:
    """Find a column that the model leaves out, and that seems to name subjects with several rows each.

    Most of its rows must share their value with another. Then either its header names a unit, such as
    "patient" or "id", or it is text that is laid out as subjects are: each within one level of a factor of
    the model, or each once at every level of the factors.
    """
    dataset, used = variables.sample.dataset, variables.sample.columns
    factors = [variables.factor(one) for one in formula.variables if one.kind == "factor"]
    modeled = [*factors, *(variables.factor(one) for one in formula.groupings)]
    headers = [name for name in dataset.table_names if name and name not in used]
    for header in sorted(headers, key=lambda name: not _names_a_unit(name)):
        is_named = _names_a_unit(header)
        found = _recurring(variables, header, is_named) if is_named or factors else None
        if not found or any(is_within(one.codes, len(one.levels), found.codes) for one in modeled):
            continue  # the model already tells its values apart
        if is_named or _is_laid_out_as_subjects(found, factors):
            return Term([Member(Variable.of_column(header, is_text=True))])
    return None


def _names_a_unit(header: str) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", header)
    return bool(_UNIT_HEADER.fullmatch(" ".join(words).lower()))


def _recurring(variables: Variables, header: str, is_named: bool) -> Factor | None:
    """Give the column's levels in the used rows, if it has a value in each and most of them recur."""
    sample = variables.sample
    try:
        column = sample.dataset.column(header)
    except XlinestError:  # two columns have this header, so a model could not name it
        return None
    gaps = union([column.missing, column.faults])
    if gaps is not None and gaps[sample.rows].any() or column.is_date or not (is_named or column.is_text):
        return None
    if not column.is_text and (column.numbers[sample.rows] % 1 > 0).any():
        return None
    factor = column_factor(column, sample.rows, limited=False)
    alone = int((np.bincount(factor.codes) == 1).sum())
    has_enough = len(factor.levels) >= (_FEWEST_NAMED if is_named else _FEWEST_UNNAMED)
    return factor if has_enough and 2 * alone < sample.size else None


def _is_laid_out_as_subjects(candidate: Factor, factors: list[Factor]) -> bool:
    count, rows = len(candidate.levels), len(candidate.codes)
    if any(is_within(candidate.codes, count, factor.codes) for factor in factors):
        return True
    cells = math.prod(len(factor.levels) for factor in factors)
    is_nearly_complete = rows <= count * cells <= 1.25 * rows
    return is_nearly_complete and len(np.unique(_cell_codes([candidate, *factors]))) == rows


def _cell_codes(factors: list[Factor]) -> Ints:
    """Give each row's place among the combinations of levels that occur."""
    codes = factors[0].codes
    for factor in factors[1:]:
        codes = np.unique(codes * len(factor.levels) + factor.codes, return_inverse=True)[1]
    return codes


def fixed_subjects(formula: Formula, variables: Variables) -> Iterator[FixedSubject]:
    """Give the factors whose levels each lie within one level of a treatment, by the data or by `a / b`."""
    treatments = [term.members[0].variable for term in formula.terms if len(term.members) == 1]
    for subject in formula.variables:
        if not _could_name_subjects(subject, variables):
            continue
        terms = [term for term in formula.terms if subject in term.factors]
        for treatment in treatments:
            if _lies_within(subject, treatment, variables):
                members = [subject]
            elif (
                treatment != subject
                and _names_a_unit(subject.label)
                and all(treatment in term.factors for term in terms)
            ):
                members = [treatment, subject]
            else:
                continue
            grouping = Term(Member(one.as_grouping()) for one in members)
            kept = formula.with_terms(term for term in formula.terms if term not in terms)
            yield FixedSubject(grouping, treatment, with_intercepts(kept, grouping))
            break


def _could_name_subjects(variable: Variable, variables: Variables) -> bool:
    if variable.kind != "factor" or not isinstance(variable.expression, Name):
        return False
    sample = variables.sample
    return not sample.columns[variable.columns[0]].is_date and len(variables.levels(variable)) < sample.size


def _lies_within(subject: Variable, treatment: Variable, variables: Variables) -> bool:
    """A treatment may be a number, such as a dose or a 0 and 1, as long as several subjects share a value."""
    if treatment.kind == "poly":
        return False
    own, outer = variables.factor(subject), variables.values(treatment)
    count = len(own.levels)
    return subject != treatment and is_within(own.codes, count, outer) and 1 < len(np.unique(outer)) < count
