"""XLOGEST and XGROWTH against Calc's own LOGEST and GROWTH."""

import numpy as np
import pytest

from xlinest import CellError


@pytest.mark.parametrize("const", ["TRUE", "FALSE"])
def test_agrees_with_calcs_own(calc, const):
    random = np.random.default_rng(4)
    x = random.uniform(1, 9, (20, 2))
    with calc.new() as book:
        book.write("A1", np.column_stack([x, np.exp(x @ [0.2, -0.1] + random.normal(2, 0.3, 20))]).tolist())
        for native, ours, arguments in (  # The first leaves room, since our longer result enlarges itself.
            ("E1:G5", "I1:K5", f"LOGEST(C1:C16,A1:B16,{const},TRUE)"),
            ("E31:E34", "I31:I34", f"GROWTH(C1:C16,A1:B16,A17:B20,{const})"),
        ):
            book.enter(native, f"={arguments}")
            book.enter(ours, f"=X{arguments}")
            assert book.read(ours) == [
                [cell if isinstance(cell, CellError) else pytest.approx(cell, rel=1e-9) for cell in row]
                for row in book.read(native)
            ]
