"""`xlinest.fit`, and the fitted model that it shares with the cell functions."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from xlinest.cells import ArgumentError, Sections, Table, Value
from xlinest.data.dataset import Dataset
from xlinest.functions.fitting import Columns, fit_models, listed_models
from xlinest.functions.options import keyword_options
from xlinest.functions.registry import Data, ModelText, Settings, cell_function
from xlinest.language.options import DEFAULTS, Options
from xlinest.models.absorbed import refuse_absorbed
from xlinest.tables.by_kind import compare_table
from xlinest.tables.summary import value_table

quietly = np.errstate(all="ignore")
"""What is undefined comes out as an error value, so numpy need not warn of it."""


class Fit:
    """A fitted model. Each method gives the table of the cell function of its name, as `coef` for LM_COEF."""

    @quietly
    def __init__(self, data: Columns, model: str, options: Options = DEFAULTS) -> None:
        self.text, self.options = model, options
        (self.model,) = fit_models(data, [model], options.for_fit)

    def __repr__(self) -> str:
        return f"<Fit of {self.model.formula.text} on {self.model.size:,} rows>"

    @quietly
    def value(self, statistic: str, term: str | None = None) -> Value:
        """Give the one figure that LM_VALUE gives."""
        return value_table(self.model, self.options, statistic, term).rows[0][0]

    @quietly
    def compare(self, *others: str) -> Table:
        """Give LM_COMPARE's table of this model and then the others, on the data as it was fitted."""
        return compare(self.model.sample.dataset, [self.text, *others], self.options)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Callable[..., Any]:
            """`fit_method` adds the other methods."""


def fit(columns: Columns, model: str, **options: Any) -> Fit:
    """Fit a model to a mapping of names to values, or to a DataFrame. A failure is an `XlinestError`."""
    if not isinstance(model, str):
        raise ArgumentError(f'Expected the model as text, such as "y ~ x", but got {type(model).__name__}.')
    return Fit(columns, model, keyword_options(options))


def compare(data: Columns | Dataset, models: Any, options: Options) -> Table:
    texts = listed_models(models)
    fitted = fit_models(data, texts, options.for_fit)
    # Least squares may stand beside random intercepts, whose table then serves for both.
    for model in fitted:
        refuse_absorbed(model, "LM_COMPARE")
    return compare_table(max(fitted, key=lambda model: len(model.formula.random)), fitted, texts)


def fit_method[Method: Callable[..., Table | Sections]](method: Method) -> Method:
    """Make `lm_means(fit, ...)` the method `means` of `Fit`."""
    setattr(Fit, method.__name__.removeprefix("lm_"), quietly(method))
    return method


def model_function[Method: Callable[..., Table | Sections]](
    **argument_help: str,
) -> Callable[[Method], Method]:
    """Make `lm_means(fit, factors)` both `Fit.means` and LM_MEANS(data, model, factors, [options])."""

    def register(method: Method) -> Method:
        @functools.wraps(method)
        def run(data: Columns, model: str, options: Options = DEFAULTS, **own: Any) -> Table | Sections:
            return method(Fit(data, model, options), **own)

        data, model, options = inspect.signature(_shared_parameters).parameters.values()
        _, *own = inspect.signature(method).parameters.values()
        run.__signature__ = inspect.Signature([data, model, *own, options])  # type: ignore[attr-defined]
        cell_function(False, **argument_help)(run)
        return fit_method(method)

    return register


def _shared_parameters(data: Data, model: ModelText, options: Settings = DEFAULTS) -> None:
    """Every `model_function` takes these around its own."""
