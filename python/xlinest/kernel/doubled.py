"""Double-double arithmetic: a number is the sum of two floats, which gives about 32 digits.

`longdouble` would be simpler, but on Windows it is float64. The exact sums and products are those of Dekker
(Numerische Mathematik 18, 1971).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

type Pair = tuple[Any, Any]
"""The high and the low part: floats, or arrays of them."""

_SPLITTER = 2.0**27 + 1


def two_sum(a: Any, b: Any) -> Pair:
    total = a + b
    virtual = total - a
    return total, (a - (total - virtual)) + (b - virtual)


def _halves(a: Any) -> Pair:
    shifted = a * _SPLITTER
    high = shifted - (shifted - a)
    return high, a - high


def multiply(a: Pair, b: Pair) -> Pair:
    product = a[0] * b[0]
    (a_high, a_low), (b_high, b_low) = _halves(a[0]), _halves(b[0])
    error = ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low
    return product, error + (a[0] * b[1] + a[1] * b[0])


def add(a: Pair, b: Pair) -> Pair:
    total, error = two_sum(a[0], b[0])
    return two_sum(total, error + (a[1] + b[1]))


def times(table: Any, vector: Pair) -> Pair:
    """Compute `table @ vector`."""
    return summed(multiply((table, 0.0), vector), lambda terms: terms.sum(axis=1))


def summed(terms: Pair, total: Callable[[Any], Any]) -> Pair:
    """Apply `total`, which adds up along the last axis in any grouping, without its rounding error.

    The high parts are cut at one bit position, high enough that all their sums are exact.
    """
    high, low = terms
    largest = np.abs(high).max(axis=-1, keepdims=True, initial=0.0)
    cut = np.ldexp(2.0, np.frexp(largest * high.shape[-1])[1])
    coarse = (high + cut) - cut
    return total(coarse), total((high - coarse) + low)
