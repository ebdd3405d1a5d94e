"""The results of LM_CHECK's tests, and the sentences that several kinds of model share."""

import numpy as np

from xlinest.cells.wording import all_listed
from xlinest.inference.influence import Influence
from xlinest.inference.least_squares.assumptions import Diagnostic
from xlinest.inference.normality import MOST_VALUES
from xlinest.language.syntax import Name
from xlinest.models.model import Model
from xlinest.tables.figures import figure, p_figure

type Verdict = tuple[str, str]
"""A check's result, and the sentences that explain it."""

OK, NOTE, WARNING, UNTESTED = "OK", "Note", "Warning", "Not tested"
WARNS_BELOW = 0.01
"""The five tests share 5%, so that a sound model gets any warning about one time in twenty."""
_MANY_ROWS = 100
_NEARLY_NORMAL = 0.98  # Shapiro and Wilk's W


def verdict(
    finding: Diagnostic, test: str, trouble: str, advice: str, absent: str, excuse: str = ""
) -> Verdict:
    """`trouble` is what a small p means. An `excuse` says why it matters little, and replaces the advice."""
    figures = f"({test} {figure(finding.statistic, 3)}, {p_figure(finding.p)})"
    if finding.p >= WARNS_BELOW:
        return OK, f"No clear sign {absent} {figures}."
    return NOTE if excuse else WARNING, f"{trouble} {figures}. {excuse or advice}"


def advice_to_try(*cures: str) -> str:
    return f"Try {all_listed([cure for cure in cures if cure], 'or')}."


def logged_response(model: Model) -> str:
    """Give the advice to take logarithms, or "" unless the response is a plain column above 0."""
    response = model.formula.response
    is_plain = isinstance(response.expression, Name) and model.variables.numbers(response).min() > 0
    return f"ln({response.text}) as the response" if is_plain else ""


def weights_advice(model: Model) -> str:
    return "weights" if model.sample.weights is None else "other weights"


def outlier_verdict(model: Model, found: Influence) -> Verdict:
    sample = model.sample
    p, size = found.bonferroni(), np.nan_to_num(np.abs(found.studentized), nan=0.0, posinf=np.inf)
    worst = int(size.argmax())
    row = sample.rows_named(sample.positions[[worst]])
    how_far = f"studentized residual {figure(found.studentized[worst], 3)}, Bonferroni {p_figure(p[worst])}"
    how_far = how_far if np.isfinite(size[worst]) else "the others fit almost exactly"
    outliers = np.flatnonzero(p < WARNS_BELOW)
    if len(outliers):
        rows = sample.rows_named(sample.positions[outliers[np.argsort(-size[outliers])]])
        said = [
            f"Further from the fit than chance usually allows: {rows} "
            f"({'at worst ' if len(outliers) > 1 else ''}{how_far}).",
            "Look for a typing error or a special case, and see if the results hold without "
            f"{'them' if len(outliers) > 1 else 'it'}.",
        ]
    else:
        said = [f"No row stands out. The furthest from the fit is {row} ({how_far})."]
    swaying = np.setdiff1d(np.flatnonzero(found.cooks_distance > 1), outliers)
    if len(swaying):
        rows = sample.rows_named(sample.positions[swaying])
        said.append(f"The fit leans heavily on {rows} (Cook's distance over 1).")
    if len(bound := np.flatnonzero(found.leverage == 1)):
        said.append(
            f"Fitted exactly, and so not tested: {sample.rows_named(sample.positions[bound])} (leverage 1)."
        )
    return WARNING if len(outliers) else NOTE if len(said) > 1 else OK, " ".join(said)


def normality_verdict(model: Model, finding: Diagnostic | None) -> Verdict:
    if not finding:
        return UNTESTED, "The residuals do not vary."
    has_many_rows = model.size - model.rank >= _MANY_ROWS
    at_risk = "Prediction intervals" if has_many_rows else "P-values and intervals"
    is_slight = has_many_rows and finding.statistic > _NEARLY_NORMAL
    result, detail = verdict(
        finding,
        "Shapiro-Wilk W",
        "The residuals are skewed, or their tails are not those of a normal curve",
        f"{at_risk} may be off. "
        + advice_to_try(
            "checking the largest residuals for mistakes", "a further predictor", logged_response(model)
        ),
        "that the residuals depart from a normal curve",
        "The departure is slight, and with this many rows it matters only for single predictions."
        if is_slight
        else "",
    )
    if model.size > MOST_VALUES:
        detail += f" Tested on {MOST_VALUES:,} evenly spaced rows."
    return result, detail
