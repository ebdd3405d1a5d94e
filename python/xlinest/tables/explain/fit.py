"""How well the whole model fits, in words."""

import math
from functools import singledispatch

from xlinest.cells.wording import counted
from xlinest.models.glm import GeneralizedLinearModel
from xlinest.models.least_squares import LeastSquares
from xlinest.models.mixed.model import RandomIntercepts
from xlinest.models.model import JointTest, Model
from xlinest.tables.explain.words import Words, spoken
from xlinest.tables.figures import figure, p_figure


@singledispatch
def fit_sentences(model: Model, words: Words) -> tuple[str, str]:
    """Say what the fit amounts to, and the evidence that it is more than chance."""
    return f"The model is fitted to {counted(model.size, 'row')}.", ""


@fit_sentences.register
def _least_squares(model: LeastSquares, words: Words) -> tuple[str, str]:
    response, rows = spoken(model.formula.response.label), counted(model.size, "row")
    test, _, r_squared, _ = model.overall(about_mean=model.spans_constant)
    if not math.isfinite(r_squared):
        return f"In the {rows} used, {response} does not vary.", ""
    about = "" if model.spans_constant else " about 0, since it has no constant"
    explained = f"{_share(r_squared)} of the variation in {response}{about}"
    meaning = f"In the {rows} used, the model accounts for {explained}."
    if not model.perfect:
        row = "A row" if model.sample.weights is None else "A row of weight 1"
        distance = f"{figure(model.sigma, 3)} from"
        if words.rate:
            distance = f"{words.amount(model.sigma)} or {words.amount(-model.sigma)} than"
        meaning += f" {row} typically lies about {distance} its {words.subject}."
    return meaning, _verdict(test, f"F = {figure(test.f, 3)}", words)


@fit_sentences.register
def _generalized(model: GeneralizedLinearModel, words: Words) -> tuple[str, str]:
    figures, test = model.statistics(), model.overall_test
    meaning = f"In the {counted(model.size, 'row')} used, "
    if auc := figures.get("AUC"):
        meaning += (
            f"an event gets a higher chance than a non-event {_share(auc)} of the time; guessing gives 50%."
        )
    elif figures["Null deviance"]:
        share = _share(max(0.0, model.deviance_explained))
        meaning += (
            f"the model accounts for {share} of the deviance, its measure of the variation in {words.name}."
        )
    else:
        meaning += f"{words.name} does not vary."
    return meaning, _verdict(test, f"chi-squared = {figure(test.chi_squared, 3)}", words)


@fit_sentences.register
def _random_intercepts(model: RandomIntercepts, words: Words) -> tuple[str, str]:
    figures, response = model.statistics(), spoken(model.formula.response.label)
    alone, with_groups, icc = (
        _share(figures[name] or 0.0) for name in ("Marginal R-squared", "Conditional R-squared", "ICC")
    )
    return (
        f"In the {counted(model.size, 'row')} used, the predictors account for {alone} of the variation in "
        f"{response}, and with the groups' own levels for {with_groups}.",
        f"Of what the predictors leave, {icc} lies between the groups.",
    )


def _share(share: float) -> str:
    return "over 99.9%" if 0.999 < share < 1 else f"{figure(100 * share, 3)}%"


def _verdict(test: JointTest, statistic: str, words: Words) -> str:
    if test.untestable or not math.isfinite(test.p):
        return ""
    if test.p < 1 - words.level:
        verdict = "the predictors account for more than chance would"
    else:
        verdict = "chance could account for as much. That does not show the predictors to be unrelated"
    return f"With {statistic} ({p_figure(test.p)}), {verdict}."
