"""The degrees of freedom that several factors take up together."""

from collections.abc import Sequence

import numpy as np

from xlinest.kernel.cross_table import Levels
from xlinest.kernel.level_equations import LevelEquations
from xlinest.kernel.matrix import is_within

_LINKS_PER_LEVEL = 8  # so many rows usually connect all the levels
_FIRST_ROWS = 5_000
_MOST_ROUNDS = 20
_ROUGH = 1e-5
# What a further dimension of the null space leaves of a random vector has a length of about 1.
_IS_NULL = 1e-5
_IS_ROUGHLY_NULL = 3e-3  # this is for four vectors together


def indicator_rank(factors: Sequence[Levels]) -> int:
    """Find the rank of the factors' indicators: their levels, less those that the others make redundant.

    The largest factor must come first. Two factors lose a level for each set of rows that their levels
    connect. For more there is no such rule, so their null space is measured unless it is plainly the least.
    """
    if len(factors) > 2:
        factors = [
            factor
            for place, factor in enumerate(factors)
            if not any(is_within(finer.codes, finer.size, factor.codes) for finer in factors[:place])
        ]
    levels = sum(factor.size for factor in factors)
    if len(factors) <= 2:
        return levels - (_connected_sets(*factors) if len(factors) == 2 else 0)
    return levels - (len(factors) - 1 if _follow_from_one_row(factors) else _nullity(factors))


def _connected_sets(first: Levels, second: Levels) -> int:
    """Count the sets of rows that the two factors' levels connect.

    It runs union-find on the second factor's levels, which are joined where they share a level of the first.
    """
    neighbor = np.zeros(first.size, np.intp)
    neighbor[first.codes] = second.codes
    parents = np.arange(second.size)
    sample = slice(None, None, 1 + len(first.codes) // (_LINKS_PER_LEVEL * second.size))
    for rows in (sample, slice(None)):
        one, other = neighbor.take(first.codes[rows]), second.codes[rows]
        while len(one) and parents.any():
            one, other = parents.take(one), parents.take(other)
            apart = np.flatnonzero(one != other)
            one, other = one[apart], other[apart]
            np.minimum.at(parents, np.maximum(one, other), np.minimum(one, other))
            while not np.array_equal(parents, grandparents := parents[parents]):
                parents = grandparents
    return int(np.count_nonzero(parents == np.arange(second.size)))


def _follow_from_one_row(factors: Sequence[Levels]) -> bool:
    """Tell whether the effects in one row settle all the others, as a row does its last unknown effect.

    The row is one whose levels have many rows, since from there the most follows.
    """
    first = np.prod([factor.counts.take(factor.codes[:_FIRST_ROWS]) for factor in factors], 0, float).argmax()
    unknown = [np.arange(factor.size) != factor.codes[first] for factor in factors]
    codes = [factor.codes for factor in factors]
    for _ in range(_MOST_ROUNDS):
        unknowns = sum(own.view(np.uint8).take(at) for own, at in zip(unknown, codes, strict=True))
        settled = np.flatnonzero(unknowns == 1)
        for own, at in zip(unknown, codes, strict=True):
            own[at.take(settled)] = False
        if not len(settled) or not any(own.any() for own in unknown):
            break
    return not any(own.any() for own in unknown)


def _nullity(factors: Sequence[Levels]) -> int:
    """Count the dimensions of the null space, by drawing its vectors until one adds nothing to the others.

    Each factor after the first gives one, since a constant can move between it and the first.
    """
    equations, random = LevelEquations(factors), np.random.default_rng(0)
    sizes = [factor.size for factor in factors[1:]]
    found = np.repeat(np.eye(len(sizes)) / np.sqrt(sizes), sizes, axis=1)
    # Mostly there are no more, and a rough solution shows that: its errors could only add to what is left.
    rough = equations.null_vectors(random, _ROUGH)
    if np.linalg.norm(rough - rough @ found.T @ found) < _IS_ROUGHLY_NULL:
        return len(found)
    while True:
        for vector in equations.null_vectors(random):
            for _ in range(2):  # the second pass removes what rounding left of the first
                vector -= found.T @ (found @ vector)
            if (length := np.linalg.norm(vector)) < _IS_NULL:
                return len(found)
            found = np.vstack([found, vector / length])
