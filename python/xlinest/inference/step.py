"""A stepwise search among a model's terms, as R's `step` makes it."""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from xlinest.cells import limits
from xlinest.language.terms import Formula, Term
from xlinest.models.glm import GeneralizedLinearModel
from xlinest.models.mixed.model import RandomIntercepts

_IMPROVEMENT = 1e-7
_OVERHEAD_CELLS = 300_000  # setting up any fit takes about as long as a pass over this many


class Candidate(NamedTuple):
    terms: tuple[Term, ...]
    rank: int
    misfit: float
    """The residual sum of squares, or the deviance."""
    criterion: float


type Scorer = Callable[[tuple[Term, ...]], Candidate]
"""It fits the model that has these of the full model's terms."""


type Screen = Callable[[tuple[Term, ...], list[Term]], list[Term]]
"""Of the terms that could be dropped from a model or added to it, it keeps those worth scoring."""


def refitting_scorer(model: GeneralizedLinearModel | RandomIntercepts, penalty: float) -> Scorer:
    """Score each candidate by a fit of its own, which keeps any random intercepts and finds its own theta."""
    full = model.with_intercept

    def scored(terms: tuple[Term, ...]) -> Candidate:
        fit = full if terms == full.formula.terms else full.refit(full.formula.with_terms(terms))
        return Candidate(terms, fit.rank, fit.deviance, fit.criterion(penalty))

    return scored


def refuse_long_search(terms: int, cells: float) -> None:
    """Refuse a search that would take minutes, where scoring one model takes a pass over this many cells."""
    most = math.isqrt(int(limits.SEARCHED_CELLS / (cells + _OVERHEAD_CELLS)))
    cure = "start from fewer terms, and from none that LM_CHECK calls redundant"
    limits.refuse_above(most, terms, "terms in a stepwise search of this model", cure)


def search(full: Formula, scorer: Scorer, screen: Screen | None = None) -> list[Candidate]:
    """Give the models visited, from the full one to the chosen one, each a term away from the last."""
    scored = functools.cache(scorer)
    path = [scored(full.terms)]
    while True:
        current = path[-1]
        present, moves = set(current.terms), _moves(full, current.terms)
        neighbors = [
            scored(tuple(term for term in full.terms if (term in present) != (term is move)))
            for move in (screen(current.terms, moves) if screen else moves)
        ]
        if redundant := [
            one for one in neighbors if one.rank == current.rank and len(one.terms) < len(present)
        ]:
            path.append(redundant[-1])
            continue
        best = min(neighbors, key=lambda candidate: candidate.criterion, default=current)
        if not best.criterion <= current.criterion - _IMPROVEMENT:
            return path
        path.append(best)


def _moves(full: Formula, terms: tuple[Term, ...]) -> list[Term]:
    """Give the terms that the hierarchy lets be dropped, and then those that it lets be added."""
    present = set(terms)
    absent = [term for term in full.terms if term not in present]
    premature = {larger for term in absent for larger in full.containing[term]}
    droppable = [term for term in terms if present.isdisjoint(full.containing[term])]
    return [
        *(droppable if len(terms) > 1 or full.intercept else ()),
        *(term for term in absent if term not in premature),
    ]
