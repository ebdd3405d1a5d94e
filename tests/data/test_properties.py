"""What must not change a fit, and what must."""

import random

import numpy as np
import pytest
from pytest import approx

from tests.calls import result
from tests.data.sheets import coefficients, estimates, stats
from xlinest import CellError, call

MODELS = ["y ~ g + x", "y ~ g * x + h", "ln(y) ~ g * h", "y ~ x + x^2 + factor(k)", "y ~ g / x + 0"]


@pytest.fixture(params=range(15))
def case(request):
    generator = random.Random(request.param)
    rows = [
        ["abc"[row % 3], "uv"[row % 2], generator.gauss(5, 2), float(row % 4), generator.uniform(1, 9)]
        for row in range(generator.randrange(40, 80))
    ]
    for _ in range(4):
        generator.choice(rows)[generator.randrange(5)] = generator.choice([None, "", CellError.NA])
    return generator, [["g", "h", "x", "k", "y"], *rows], MODELS[request.param % len(MODELS)]


def assert_same_fit(rows, other, model):
    assert coefficients(other, model) == approx(coefficients(rows, model), rel=1e-9)
    assert stats(other, model) == approx(stats(rows, model), rel=1e-9)


def test_shuffled_rows(case):
    generator, rows, model = case
    assert_same_fit(rows, [rows[0], *generator.sample(rows[1:], len(rows) - 1)], model)


def test_reordered_columns(case):
    generator, rows, model = case
    order = generator.sample(range(5), 5)
    assert_same_fit(rows, [[row[place] for place in order] for row in rows], model)


def test_unused_columns(case):
    generator, rows, model = case
    clutter = [None, "Total", "note", 1.5, True, CellError.REF, "1,234"]
    wider = [[generator.choice(clutter), *row, generator.choice(clutter)] for row in rows]
    assert_same_fit(rows, wider, model)


def test_blank_rows(case):
    generator, rows, model = case
    longer = list(rows)
    for _ in range(6):
        longer.insert(generator.randrange(len(longer) + 1), [generator.choice([None, ""])] * 5)
    assert_same_fit(rows, longer, model)


def test_numbers_as_text(case):
    generator, rows, model = case
    typed = [
        [repr(cell) if type(cell) is float and generator.random() < 0.5 else cell for cell in row]
        for row in rows
    ]
    assert_same_fit(rows, typed, model)


def test_another_baseline(case):
    _, rows, model = case
    other = model.replace("g", "factor(g, base='c')").replace("factor(k)", "factor(k, base=2)")
    assert stats(rows, other) == approx(stats(rows, model), rel=1e-9)
    new = [rows[0], ["b", "v", 4.0, 1.0, None]]
    assert result("LM_PREDICT", rows, other, new)[1] == approx(result("LM_PREDICT", rows, model, new)[1])


def test_a_changed_cell_never_gets_a_cached_answer():
    generator = random.Random(0)
    rows = [["x", "z", "y"], *([-1.0, float(row), generator.random()] for row in range(12))]
    rows[1][0] = 3.0
    for row in rows[1:]:
        for place in range(3):
            estimates(rows, "y ~ x + z")
            row[place] = -2.0 if row[place] == -1 else row[place] + 1  # hash(-1.0) == hash(-2.0)
            data = np.array(rows[1:])
            expected = np.linalg.lstsq(np.c_[np.ones(12), data[:, :2]], data[:, 2])[0]
            assert estimates(rows, "y ~ x + z") == approx(expected.tolist())


@pytest.mark.parametrize(
    ("before", "after"), [(0.0, False), (False, 0.0), (1.0, True), (True, 1), ("a", "2")]
)
def test_cells_that_python_calls_equal_are_told_apart(before, after):
    def answer(cell, title):
        return call(
            "LM_COEF", [["x", "y", title], [cell, 1, None], [2, 3, None], [3, 4, None], [5, 9, None]], "y ~ x"
        )

    answer(before, "same")
    assert answer(after, "same") == answer(after, f"fresh {before!r}")
