"""Every function, with every kind of model and any options, gives proper cells or a clear failure."""

import random
from datetime import date

import pytest

from tests.fuzzing import ARGUMENTS, EFFORT, check
from xlinest.functions import FUNCTIONS

KINDS = [
    ("y", "", ""), ("ln(y)", "", ""), ("won", "", "family=logistic"), ("k", "", "family=logistic; trials=n"),
    ("k", "", "family=poisson; exposure=n"), ("k", "", "family=negbin"), ("y", "", "family=gamma"),
    ("y", " + (1 | id)", ""), ("ln(y)", " + absorb(id)", ""), ("k", " + absorb(id, h)", "family=poisson"),
]  # fmt: skip
"""Each is a response, further terms and the options of one kind of model."""
TERMS = [
    "x", "x", "g", "g + x", "g * x", "g * h + x", "g + x + 0", "poly(x, 2) + g", "ln(x) + g", "date + g + x",
    "g + x + lag(x)", "g + x + lag(y)", "g + x + I(x > 3)", "x + I((x > 3) * (x - 3))", "g + x + month(date)",
]  # fmt: skip
FURTHER_OPTIONS = [
    "weights=n", "weights=1/y^2", "where=x>2", "se=HC1", "se=HC3", "se=HAC", "cluster=id", "cluster=id, date",
    "coding=deviation", "scale=original", "scale=model", "at=x=2", "average=equal", "within=h", "slope=x",
    "control=B", "blank=0", "detail=brief", "totals=drop", "case=match", "show=p",
    "add=Standardized, Omega-squared, Letters, Percent",
]  # fmt: skip
FURTHER_ARGUMENTS = ARGUMENTS | {
    "type": [1, 2, 3, "welch"],
    "method": [None, "dunnett", "games-howell", "holm"],
    "by": [None, "h", "id", "id, h"],
    "periods": [1, 3],
    "holdout": [None, 2],
    "readings": [0.5, 12],
    "chart": ["lines", "means", "dots", "forecast: 2", "back-test: 2", "residuals", "histogram", "qq",
              "scale-location", "leverage", "roc", "calibration"],
}  # fmt: skip


def panel(generator):
    """Monthly series in any order. Some are too short for the model, or have gaps or a level of zeros."""
    series, months = generator.choice([(5, 10), (5, 10), (1, 20), (8, 2), (2, 2), (2, 1)])
    zeros, rows = generator.choice("CZZ"), []
    for number in range(series * months):
        g, x, month = generator.choice("ABC"), generator.uniform(1, 5), number // series
        events = 0 if g == zeros else generator.randint(0, 5)
        when = date(2020 + month // 12, month % 12 + 1, 1)
        y = generator.gauss(10 + x + number % series, 1)
        rows.append([f"s{number % series}", when, g, generator.choice("uv"), x, y, events % 2, events, 6])
    for _ in range(generator.choice([0, 0, 3])):
        generator.choice(rows)[generator.randrange(9)] = None
    generator.shuffle(rows)
    return [["id", "date", "g", "h", "x", "y", "won", "k", "n"], *rows]


@pytest.mark.parametrize(
    "name", [name for name, one in FUNCTIONS.items() if any(item.name == "model" for item in one.parameters)]
)
def test_every_kind_of_model_with_any_options(name):
    generator = random.Random(name)
    results = 0
    for response, groups, family in KINDS * 4 * EFFORT:
        rows = panel(generator)
        models = [f"{response} ~ {terms}{groups}" for terms in generator.sample(TERMS, 2)]
        options = [family, "panel=id", *generator.sample(FURTHER_OPTIONS, generator.choice([0, 1, 2]))]
        given = {
            "data": rows,
            "new_data": None if name == "LM_FORECAST" and generator.random() < 0.3 else rows,
            "model": "; ".join(models) if name in ("LM_COMPARE", "LM_TABLE", "LM_VALIDATE") else models[0],
            "options": "; ".join(filter(None, options)),
        }
        if name == "LM_FORECAST" and given["new_data"]:
            given["new_data"] = [row[2:] for row in rows[:2]]
        results += check(
            name,
            *(
                given.get(item.name, generator.choice(FURTHER_ARGUMENTS.get(item.name, [None])))
                for item in FUNCTIONS[name].parameters
            ),
        )
    assert results
