"""The nearest maximum of a smooth function of a few numbers, by Newton's method with differences."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from xlinest.data.split import Floats

_SPACING = 5e-4
_MOST_STEPS = 60
_CONVERGED = 1e-6
_FLAT = 1e-8  # the least curvature, which keeps a step along a ridge finite


def climb(height: Callable[[Floats], float], point: Floats) -> Floats:
    """The function should bend little over a distance of 1, which is the longest step."""
    here = height(point)
    for _ in range(_MOST_STEPS):
        gradient, hessian = _derivatives(height, point, here)
        curvatures, axes = np.linalg.eigh(hessian)
        step = axes @ np.clip(gradient @ axes / np.maximum(np.abs(curvatures), _FLAT), -1.0, 1.0)
        while np.abs(step).max() > _CONVERGED and not (there := height(point + step)) > here:
            step = step / 3
        if np.abs(step).max() <= _CONVERGED:
            break
        point, here = point + step, there
    return point


def _derivatives(height: Callable[[Floats], float], point: Floats, here: float) -> tuple[Floats, Floats]:
    moves = _SPACING * np.eye(len(point))
    ahead, behind = (np.array([height(point + sign * move) for move in moves]) for sign in (1, -1))
    bends = np.diag(ahead + behind - 2 * here)
    for first, second in combinations(range(len(point)), 2):
        both = height(point + moves[first] + moves[second])
        bends[first, second] = bends[second, first] = both - ahead[first] - ahead[second] + here
    return (ahead - behind) / (2 * _SPACING), bends / _SPACING**2
