"""Whatever is typed, the only outcomes are a result and a clear failure."""

import random

import pytest

from tests.data.sheets import sheet
from tests.fuzzing import EFFORT, check

PIECES = [
    *"~+-*/:^(),;=<>.[]`'\" %|!#\\\n\0é٣²“”",
    *["x", "y", "g", "h", "0", "1", "2", "0.5", "1e308", "1e999", "99999999999", "-1"],
    *["2024-01-05", "2024-13-45", "ln(", "I(", "factor(", "poly(", "scale(", "exp(", "month(", "year("],
    *["base=", "levels=(", "'A'", "g[B]"],
    *[" and ", " or ", "not ", ">=", "<>", "TRUE", "(Intercept)", "nan", "inf", "__import__('os')"],
    *["level=", "where=", "weights=", "se=", "cluster=", "missing=", "blank=", "at=", "show=", "scale="],
]
TEXTS = {
    "model": [
        "y ~ g * x + h - 1",
        "ln ( y ) ~ ( g + h + x ) ^ 2",
        "y ~ factor ( g , base = 'B' ) + poly ( x , 2 )",
        "y ~ . - h + I ( x ^ 2 / 3 )",
        "[y] ~ factor ( x , levels = ( 3 , 2 ) ) + g / h",
    ],
    "where": ["x >= 2 and g <> 'C'", "not ( x * 2 < y or h = u )", "x < 2024-01-05", "g = h or ln ( x ) > 0"],
    "options": ["level = 0,9 ; se = HC1", "weights = x ; missing = A , 3", "at = x = 2 ; show = Mean , Rows"],
    "hypotheses": ["g[B] = g[C] ; x = 2", "2 * x - ( g[B] + g[C] ) / 2 = 1", "(Intercept) + x = 0"],
}
CALLS = {
    "model": lambda text: check("LM_SUMMARY", sheet(), text),
    "where": lambda text: check("LM_COEF", sheet(), "y ~ x", [["where", text]]),
    "options": lambda text: check("LM_MEANS", sheet(), "y ~ g + x", "g", text),
    "hypotheses": lambda text: check("LM_TEST", sheet(), "y ~ g + x", text),
}


def mistyped(generator, text):
    words = text.split()
    for _ in range(generator.choice([0, 1, 1, 1, 2, 3, 8])):
        place = generator.randrange(len(words) + 1)
        words[place : place + generator.randrange(2)] = generator.choices(PIECES, k=generator.randrange(3))
    return generator.choice(["", " ", " "]).join(words)


@pytest.mark.parametrize("kind", TEXTS)
def test_mistyped_text(kind):
    generator = random.Random(kind)
    results = sum(
        CALLS[kind](mistyped(generator, generator.choice(TEXTS[kind]))) for _ in range(1500 * EFFORT)
    )
    assert 100 * EFFORT < results < 1400 * EFFORT
