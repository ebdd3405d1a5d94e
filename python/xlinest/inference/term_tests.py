"""Wald tests of whole terms, for a model that ends in a weighted least-squares solution."""

import math
from collections.abc import Sequence

import numpy as np

from xlinest.cells import DataError, limits
from xlinest.cells.wording import NAMED, counted, listed
from xlinest.data.split import Floats
from xlinest.design.design import lowered
from xlinest.inference.coefficients import coefficients
from xlinest.language.terms import Term
from xlinest.models.model import Model
from xlinest.models.weighted import BlockTest, WeightedModel


def term_tests(model: WeightedModel, anova_type: int) -> list[BlockTest]:
    """Give a test for each of the formula's terms.

    Type 1 tests a term after those before it, type 2 after all that do not contain it, and type 3 after all
    others under sum-to-zero contrasts.
    """
    model = model.with_intercept
    terms = model.formula.terms
    if not terms:
        return []
    if anova_type == 1:
        contrasts = TermContrasts(model, centered=is_in_order(model))
        tests = contrasts.tests([[term] for term in reversed(terms)], classical=True)[::-1]
        return (
            [one._replace(test=one.test._replace(untestable=True)) for one in tests]
            if model.robust
            else tests
        )
    if anova_type == 2:
        contrasts = TermContrasts(model, centered=True)
        singles = contrasts.single_tests([term for term in terms if not model.formula.containing[term]])
        return [
            singles.get(term) or contrasts.tests([model.formula.containing[term], [term]])[1]
            for term in terms
        ]
    refuse_empty_cells(model)
    contrasts = TermContrasts(model, centered=False, deviation=True)
    singles = contrasts.single_tests(terms)
    return [singles.get(term) or contrasts.tests([[term]])[0] for term in terms]


def is_in_order(model: Model) -> bool:
    """Tell whether each term follows those that its centering draws on, which in `x^2 + x` it does not."""
    earlier = {frozenset[tuple[object, int]]()}
    for term in model.formula.terms:
        centered = (variable for variable, _ in term.monomial if model.design.scalings.get(variable, (0,))[0])
        if any(lowered(term, variable) not in earlier for variable in centered):
            return False
        earlier.add(frozenset(term.powers.items()))
    return True


def refuse_empty_cells(model: Model) -> None:
    """Fail where type 3 tests would have no meaning."""
    for term in model.formula.terms:
        if cells := empty_cells(model, term):
            raise DataError(
                f"Type 3 tests need data in every cell, but {term.label} has {cells}; use type 2."
            )


def empty_cells(model: Model, term: Term) -> str:
    """Give the combinations of the term's factors that no row has, in words, or "" if there are none."""
    if len(term.factors) < 2:
        return ""
    levels = [model.variables.levels(factor) for factor in term.factors]
    shape = list(map(len, levels))
    cells = np.ravel_multi_index([model.variables.values(factor) for factor in term.factors], shape)
    empty = np.flatnonzero(np.bincount(cells, minlength=math.prod(shape)) == 0)
    named = [
        "(" + ", ".join(names[code] for names, code in zip(levels, codes, strict=True)) + ")"
        for codes in zip(*np.unravel_index(empty[:NAMED], shape), strict=True)
    ]
    return f"{counted(len(empty), 'empty cell')}: {listed(named, len(empty))}" if named else ""


class TermContrasts:
    """The contrasts that are 0 when a term is left out of the model.

    They are the user's coefficients of the term or, if `centered`, those of its centered fitted columns. The
    latter are better conditioned, and mean the same as long as the terms that stay in the model keep all the
    lower terms that their centering draws on.
    """

    def __init__(self, model: WeightedModel, centered: bool, deviation: bool = False) -> None:
        self._model, self._centered, self._deviation = model, centered, deviation
        design = model.design
        self._fitted_place = {part.term: number for number, part in enumerate(design.fitted)}
        self._shown_place = {part.term: number for number, part in enumerate(design.parts)}
        self._absorbed = design.fitted[0].term if design.groups > 1 else None

    def tests(self, blocks: list[list[Term]], classical: bool = False) -> list[BlockTest]:
        """Test each block of terms, given that the terms of the blocks before it are out."""
        model, design = self._model, self._model.design
        is_wald = model.robust and not classical
        reduced = not is_wald or design.groups - 1 > limits.MODEL_COLUMNS
        rows = [[self.rows(term, reduced) for term in block] for block in blocks]
        stacked = [np.vstack([np.zeros((0, design.width)), *block]) for block in rows]
        tests = model.test_blocks(stacked, classical=classical)
        for number, block in enumerate(blocks):
            if self._absorbed in block:
                left_out = design.groups - 1 - len(rows[number][block.index(self._absorbed)])
                if left_out:
                    test, squares = model.classical_test(
                        tests[number].test.df + left_out, tests[number].squares
                    )
                    tests[number] = BlockTest(test._replace(untestable=is_wald), squares)
        return tests

    def single_tests(self, terms: Sequence[Term]) -> dict[Term, BlockTest]:
        """Test the terms of one column together, since each robust test reads the whole covariance."""
        model = self._model
        numbers = [term for term in terms if all(variable.kind == "number" for variable in term.powers)]
        if not (numbers and model.robust) or model.perfect or model.null_space:
            return {}
        rows = np.vstack([self.rows(term, reduced=False) for term in numbers])
        return dict(zip(numbers, model.test_each(rows), strict=True))

    def rows(self, term: Term, reduced: bool) -> Floats:
        """Give a term's contrasts, each with a weight for every fitted column."""
        design = self._model.design
        if term is self._absorbed and (self._centered or not design.formula.containing[term]):
            return self._group_contrasts(reduced)
        if self._centered:
            columns = design.columns_of(self._fitted_place[term])
            return np.eye(len(columns), design.width, columns.start)
        user = coefficients(self._model, self._deviation)
        span = np.array(user.spans[self._shown_place[term]])
        return user.defined[span[~user.derived[span]]].full()

    def _group_contrasts(self, reduced: bool) -> Floats:
        """Give the absorbed groups' contrasts or, if `reduced`, only those that add to a sum of squares.

        A contrast that is orthogonal to the groups' effects, and to all that ties them to other columns,
        adds only a degree of freedom.
        """
        solution, groups = self._model.solution, self._model.design.groups
        basis = solution.basis
        ties = [basis.null_space[:groups], solution.coefficients[:groups], basis.inverse_factor[:groups]]
        spanning = np.column_stack([np.ones(groups), *ties])
        if reduced and spanning.shape[1] < groups:
            lengths = np.sqrt(basis.group_weights)[:, None]
            contrasts = (np.linalg.qr(spanning * lengths).Q[:, 1:] * lengths).T
        else:
            contrasts = np.eye(groups - 1, groups, 1)
            contrasts[:, 0] = -1
        return np.hstack([contrasts, np.zeros((len(contrasts), solution.matrix.width - groups))])
