"""All that the likelihood of random intercepts needs from the rows, gathered in one pass.

The model is y = X b + sum_k Z_k u_k + e, where Z_k holds the indicators of grouping k. Its covariance is
sigma^2 H, with H = inv(W) + sum_k ratio_k Z_k Z_k'. X is replaced by the orthonormal basis Q of its columns
and y by its least-squares residual r, so the sums are well scaled whatever the data is.

The largest grouping, and each coarser one in which it is nested, form the *chain*. Their cross products stay
diagonal as they are eliminated in turn. The others are *crossed*, and become columns of T = [Z, Q, r].
"""

import itertools
from collections.abc import Sequence

import numpy as np

from xlinest.kernel.matrix import Floats, Ints, is_within, totals
from xlinest.kernel.solution import Solution

_FLOPS_PER_PAIR = 300  # what a scattered addition costs, in the multiply-adds of a matrix product


def arrange(codes: Sequence[Ints]) -> tuple[list[int], list[int]]:
    """Give the groupings of the chain, finest first, and the crossed ones."""
    sizes = [int(own.max()) + 1 for own in codes]
    largest, *others = sorted(range(len(codes)), key=lambda number: -sizes[number])
    chain = [largest]
    crossed: list[int] = []
    for number in others:
        is_coarser = is_within(codes[chain[-1]], sizes[chain[-1]], codes[number])
        (chain if is_coarser else crossed).append(number)
    return chain, crossed


class GroupSums:
    """The sums of T in each group of the largest grouping, and T's cross products within those groups.

    Groupings are numbered in `order`: the chain, then the crossed ones. No group may be empty.
    """

    def __init__(self, solution: Solution, codes: Sequence[Ints]) -> None:
        matrix, basis, residuals = solution.matrix, solution.basis, solution.residuals
        chain, crossed = arrange(codes)
        self.order, self.chain = chain + crossed, len(chain)
        self.codes = codes = [codes[number] for number in self.order]
        self.sizes = sizes = [int(own.max()) + 1 for own in codes]
        self.height, self.rank = matrix.height, basis.rank
        weights = matrix.weights
        weighted = residuals if weights is None else residuals * weights
        self.weights = [totals(own, weights, size) for own, size in zip(codes, sizes, strict=True)]
        """Of each group of each grouping."""
        self.mean_weights = np.array([own.mean() for own in self.weights])
        self.parents: list[Ints] = []
        """For each grouping of the chain but the last, the next coarser group of each of its groups."""
        for finer, coarser in itertools.pairwise(range(self.chain)):
            self.parents.append(np.zeros(sizes[finer], np.intp))
            self.parents[-1][codes[finer]] = codes[coarser]
        starts = [0, *itertools.accumulate(sizes[self.chain :])]
        self.spans = [slice(*ends) for ends in itertools.pairwise(starts)]
        """The columns of T that each crossed grouping has."""
        self.random = starts[-1]
        self.width = self.random + self.rank + 1

        def summed(number: int) -> Floats:
            """Compute Z'W T for one grouping."""
            own, size = codes[number], sizes[number]
            table = np.empty((size, self.width))
            for other, span in enumerate(self.spans, self.chain):
                cells = own * sizes[other] + codes[other]
                table[:, span] = totals(cells, weights, size * sizes[other]).reshape(size, -1)
            table[:, self.random : -1] = basis.coordinates(matrix.tabulate(slice(None), own, size, weights))
            table[:, -1] = totals(own, weighted, size)
            return table

        self.sums = summed(0)
        self._pairs = self._sparse_pairs()
        products = np.eye(self.width)
        for number, span in enumerate(self.spans, self.chain):
            products[span] = summed(number)
            products[:, span] = products[span].T
        self.total_squares = products[-1, -1] = float(weighted @ residuals)
        self.between_squares = np.array(
            [
                totals(own, weighted, len(group_weights)) ** 2 @ (1 / group_weights)
                for own, group_weights in zip(codes, self.weights, strict=True)
            ]
        )
        self.within = products - self.gram(1 / self.weights[0])
        # Where the groups differ greatly, that subtraction leaves the residual few digits, so it is redone.
        inside = residuals - (self.sums[:, -1] / self.weights[0])[codes[0]]
        weighted = inside if weights is None else inside * weights
        self.within[-1] = self.within[:, -1] = np.concatenate(
            [
                *(totals(codes[number], weighted, sizes[number]) for number in range(self.chain, len(codes))),
                basis.coordinates(matrix.gradient(inside)),
                [weighted @ inside],
            ]
        )

    def _sparse_pairs(self) -> tuple[Ints, Ints, Floats] | None:
        """Give the products of every two crossed groups that meet in a large one, if few enough meet.

        Each has its large group, its place in the upper triangle, and its value, halved on the diagonal.
        """
        counts = np.count_nonzero(self.sums[:, : self.random], axis=1)
        if _FLOPS_PER_PAIR * (counts @ counts) / 2 >= len(counts) * self.random**2:
            return None
        groups, columns = np.nonzero(self.sums[:, : self.random])
        values = self.sums[groups, columns]
        partners = np.cumsum(counts)[groups] - np.arange(len(groups))
        first = np.repeat(np.arange(len(groups)), partners)
        offsets = np.arange(len(first)) - (np.cumsum(partners) - partners)[first]
        second = first + offsets
        products = values[first] * values[second] / (1 + (offsets == 0))
        return groups[first], columns[first] * self.width + columns[second], products

    def gram(self, factors: Floats) -> Floats:
        """Compute `sums' diag(factors) sums`."""
        if self._pairs is None:
            return np.asarray((self.sums.T * factors) @ self.sums)
        groups, places, products = self._pairs
        half = totals(places, products * factors[groups], self.width**2).reshape(self.width, -1)
        half[self.random :] = (self.sums[:, self.random :].T * factors) @ self.sums
        half[self.random :, self.random :] /= 2
        return np.asarray(half + half.T, float)
