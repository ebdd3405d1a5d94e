"""The terms are those of R's `terms()`, apart from powers of one variable."""

import pytest

from xlinest.cells import ModelError
from xlinest.data.frames import dataset_of_columns
from xlinest.language.formula import read_formula

NUMBERS = ["y", "a", "b", "c", "Unit Price", "Wt. (g)", "km/h", "2024"]
DATA = dataset_of_columns({**{name: [1.0, 2.0] for name in NUMBERS}, "g": ["u", "v"]})


@pytest.mark.parametrize(
    ("text", "terms"),
    {
        "a * b * c": "a + b + c + a:b + a:c + b:c + a:b:c",
        "(a + b + c)^2 - a:b": "a + b + c + a:c + b:c",
        "g / a": "g + g:a",
        "(a + b) / c": "a + b + a:b:c",
        "b:a + b": "b + b:a",
        "a + A + a:a": "a",
        "0 + a": "a + 0",
        "-1 + a": "a + 0",
        "a - 1 + 1": "a",
        "a + b - (b - 1)": "a",
        "a + absorb(year(b), g)": "a + absorb(factor(year(b)), g)",
        "a + (1 | lag(b))": "a + (1 | factor(lag(b, 1)))",
        "1": "1",
        "a^2 + I(a^3)": "a^2 + a^3",
        "LOG(a) + I((b - 1)^2)": "ln(a) + I((b - 1)^2)",
        "unit  price + `wt. (g)` + [km/h] + [2024]": "[Unit Price] + [Wt. (g)] + [km/h] + [2024]",
        "factor(a, levels=(2, 1))": "factor(a, levels=('2', '1'))",
    }.items(),
)
def test_terms(text, terms):
    formula = read_formula(f"y ~ {text}", DATA)
    assert formula.text == f"y ~ {terms}"
    assert read_formula(formula.text, DATA).text == formula.text


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("y ~ a + unit prize", "unit prize", 'did you mean "Unit Price"'),
        ("y ~ Wt. (g)", "Wt. (g)", "write [Wt. (g)]"),
        ("y ~ km/h", "km/h", "write [km/h]"),
        ("y ~ 2024", "2024", "[2024]"),
        ("y ~ a - b", "b", "I(a - b)"),
        ("y ~ (a - 1)^2", "(a - 1)^2", "inside I()"),
        ("y ~ g^2", "g^2", "has no powers"),
        ("y ~ a + y", "y", "is the response"),
        ("y ~ a + * b", "*", "expected a name"),
        ("y ~ sqr(a)", "sqr(a)", 'did you mean "sqrt"'),
        ("y ~ [a + b", "[", "never closed"),
        ("y ~ I(a > 1 or b > 1 | c > 1)", "a > 1 or b > 1 | c > 1", 'with "or"'),
        ("y ~ a | g", "a | g", "stands alone in brackets"),
        ("y ~ a * (1 | g)", "(1 | g)", "stands alone in brackets"),
        ("y ~ a + (a | g)", "a", "random slope"),
        ("y ~ a + (1 + a || g)", "1 + a", "random slope"),
        ("y ~ a + (0 | g)", "0", "expected 1"),
        ("y ~ a + (1 | g + a)", "g + a", "names the groups"),
        ("y ~ a - (1 | g)", "(1 | g)", "subtracted"),
        ("y ~ a + (1 | y)", "1 | y", "is the response"),
        ("y ~ a + Error(g/a)", "Error(g/a)", "write (1 | g) in its place"),
    ],
)
def test_a_mistake_is_answered_with_its_place(text, place, message):
    with pytest.raises(ModelError) as raised:
        read_formula(text, DATA)
    assert text[slice(*raised.value.span)] == place
    assert message in str(raised.value)
