"""What the fuzz tests share. XLINEST_FUZZ multiplies their number of cases."""

import math
import os

from xlinest import CellError, XlinestError
from xlinest.cells import Role, Table, limits
from xlinest.functions import evaluate

EFFORT = int(os.environ.get("XLINEST_FUZZ", "1"))
ARGUMENTS = {
    "model": ["y ~ x", "y ~ g + x", "y ~ g * x", "y ~ g * h", "y ~ .", "y ~ 1", "y ~ x + 0", "y ~ g:h + 0",
              "ln(y) ~ g + x + x^2", "y ~ factor(x)", "y ~ poly(x, 2) + g", "y ~ scale(x) + h",
              "y ~ month(x)"],
    "options": [None, None, None, "weights=x", "se=HC3", "cluster=g", "coding=deviation", "where=x>1",
                "blank=0", "missing=A", "scale=original", "average=equal", "at=x=2", "where=g=A or h<>u"],
    "statistic": ["p", "R-squared", "Estimate", "F"],
    "term": [None, "x", "g", "g[B]"],
    "type": [1, 2, 3],
    "x": ["x"],
    "factors": ["g", "g, h", "x"],
    "factor": ["g", "h"],
    "hypotheses": ["x = 0", "g[B] = g[C]; x = 1"],
    "const": [True, False],
    "stats": [True],
    "baseline": [None, True, "B"],
}  # fmt: skip


def check(function, *arguments):
    """Hold a call to proper cells or a clear failure, and tell whether it gave cells."""
    try:
        result = evaluate(function, *arguments)
        cells = result.cells()
    except XlinestError as failure:
        assert str(failure).endswith((".", "?")), (function, arguments)
        return False
    except Exception as bug:
        raise AssertionError(f"{function}{arguments}") from bug
    assert len(set(map(len, cells))) == 1, (function, arguments)
    for cell in (cell for row in cells for cell in row):
        assert type(cell) in (float, str, bool, CellError), (cell, function, arguments)
        assert not isinstance(cell, float) or math.isfinite(cell), (function, arguments)
    if isinstance(result, Table):
        prose = [
            row[at] for at, (_, role) in enumerate(result.columns) if role is Role.PROSE for row in cells
        ]
        assert all(len(str(cell)) <= limits.TEXT_IN_ARRAY for cell in prose), (function, arguments)
    return True
