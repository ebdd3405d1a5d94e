"""The criterion of each model in a stepwise search by least squares, mostly without a refit.

Let the contrasts b of the terms have the unscaled covariance V. Dropping the term J raises the RSS by
b_J' V_JJ⁻¹ b_J. The sweep operator then updates b and V to those of the smaller model, and leaves them in a
form in which the same expression, now negative, is the change from adding J back (Goodnight, The American
Statistician 33, 1979). So one factorization serves the whole search.
"""

import itertools
import math

import numpy as np

from xlinest.data.split import Floats
from xlinest.design.coding import code_terms
from xlinest.design.design import lowered
from xlinest.inference.step import Candidate, Scorer, refuse_long_search
from xlinest.inference.term_tests import TermContrasts
from xlinest.kernel.contrasts import Contrasts
from xlinest.language.terms import Term
from xlinest.models.least_squares import LeastSquares

_SAFE_INFLATION = 1e6  # sweeps lose about as many digits as the largest variance inflation has


class Submodels:
    """The models that have only some of a full model's terms."""

    def __init__(self, model: LeastSquares) -> None:
        self._full = model
        self._codings = set(model.design.parts)
        self._term_contrasts = TermContrasts(model, centered=True)
        self._sweep: _Sweep | None = None
        self._swept: dict[frozenset[Term], tuple[int, float]] = {}

    def scorer(self, penalty: float) -> Scorer:
        full, start = self._full, self._full.criterion(penalty)

        def scored(terms: tuple[Term, ...]) -> Candidate:
            rank, rss = self._swept.get(frozenset(terms)) or self._fit(terms)
            change = full.size * math.log(rss / full.solution.rss) + penalty * (rank - full.rank)
            return Candidate(terms, rank, full.unscaled_squares(rss), start + change)

        return scored

    def screen(self, terms: tuple[Term, ...], moves: list[Term]) -> list[Term]:
        """Of moves that change the rank alike, only the one with the least RSS can be the best."""
        if not self._sweep or not self._sweep.spans.keys() >= set(terms):
            self._sweep = self._new_sweep(terms)
        if not (sweep := self._sweep):
            return moves
        sweep.move_to(terms)
        best: dict[int, tuple[float, Term]] = {}
        for move in filter(sweep.spans.__contains__, moves):
            rank, rss = sweep.after(move)
            if rank not in best or rss < best[rank][0]:
                best[rank] = rss, move
        self._swept = {frozenset(terms) ^ {move}: (rank, rss) for rank, (rss, move) in best.items()}
        chosen = {move for _, move in best.values()}
        return [move for move in moves if move in chosen or move not in sweep.spans]

    def _new_sweep(self, terms: tuple[Term, ...]) -> _Sweep | None:
        """There is none while columns are collinear or nearly so, or where dropping a term recodes others."""
        full = self._full
        model = full if len(terms) == len(full.formula.terms) else full.refit(full.formula.with_terms(terms))
        if terms and not model.null_space and _keeps_its_coding(model) and model.unit == full.unit:
            sweep = _Sweep(model)
            if sweep.inflation < _SAFE_INFLATION:
                return sweep
        refuse_long_search(len(terms), (full.design.width - full.design.groups) ** 3 / 100)
        return None

    def _fit(self, terms: tuple[Term, ...]) -> tuple[int, float]:
        """Give the rank and the RSS in the kernel's units. Terms that keep their columns need no refit."""
        full, present = self._full, set(terms)
        absent = [term for term in full.formula.terms if term not in present]
        if not absent:
            return full.rank, full.solution.rss
        if self._codings.issuperset(code_terms(full.formula.with_terms(terms), full.variables)):
            ((test, squares),) = self._term_contrasts.tests([absent], classical=True)
            return full.rank - test.df, full.solution.rss + squares
        model = full.refit(full.formula.with_terms(terms))
        return model.rank, model.solution.rss * (model.unit / full.unit) ** 2


def _keeps_its_coding(model: LeastSquares) -> bool:
    """Tell whether each term is also there without each of its factors, which then fixes its coding."""
    formula = model.formula
    present = {frozenset(term.powers.items()) for term in formula.terms}
    if formula.intercept:
        present.add(frozenset())
    return all(lowered(term, factor) in present for term in formula.terms for factor in term.factors)


class _Sweep:
    """The matrix [V b; b' -RSS] of a model of full rank, with the terms that are out swept."""

    def __init__(self, model: LeastSquares) -> None:
        solution, terms, contrasts = model.solution, model.formula.terms, TermContrasts(model, centered=True)
        blocks = [contrasts.rows(term, reduced=True) for term in terms]
        starts = [0, *itertools.accumulate(map(len, blocks))]
        self.spans = {
            term: slice(*ends) for term, ends in zip(terms, itertools.pairwise(starts), strict=True)
        }
        self._df = {part.term: part.width for part in model.design.parts}
        whitened = solution.whiten(Contrasts.of(np.vstack(blocks), model.design.groups).normalized()[0])
        coordinates = solution.coordinates(whitened) / whitened.length[:, None]
        values = solution.values(whitened) / whitened.length
        correlations = coordinates @ coordinates.T
        self.inflation = 1 / max(float(np.linalg.eigvalsh(correlations)[0]), 1e-300)
        self._matrix: Floats = np.block([[correlations, values[:, None]], [values, -solution.rss]])
        self._present, self._rank = set(terms), model.rank

    def after(self, move: Term) -> tuple[int, float]:
        """Give the rank and the RSS once a term has been dropped, or added back."""
        span, matrix = self.spans[move], self._matrix
        values, block = matrix[-1, span], matrix[span, span]
        change = values[0] ** 2 / block[0, 0] if len(values) == 1 else values @ np.linalg.solve(block, values)
        rank = self._rank + (-1 if move in self._present else 1) * self._df[move]
        return rank, float(change - matrix[-1, -1])

    def move_to(self, terms: tuple[Term, ...]) -> None:
        for term in self._present.symmetric_difference(terms):
            span, matrix = self.spans[term], self._matrix
            sign, inverse = 1 if term in self._present else -1, np.linalg.inv(matrix[span, span])
            solved = inverse @ matrix[span]
            matrix -= matrix[:, span] @ solved
            matrix[span], matrix[:, span] = sign * solved, sign * solved.T
            matrix[span, span] = -inverse
            self._rank -= sign * self._df[term]
        self._present = set(terms)
