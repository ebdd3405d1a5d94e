"""The one table of options. The parser, the dialogs, the help and the docs all read it.

A new option is one more field of `Options`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

from xlinest.cells import ArgumentError
from xlinest.cells.wording import all_listed, listed, nearest, quoted
from xlinest.language.names import name_key
from xlinest.language.option_values import (
    ADDITIONS,
    Setting,
    read_additions,
    read_conditions,
    read_items,
    read_lags,
    read_level,
    read_markers,
    read_settings,
)


class Option(NamedTuple):
    """How an option is read and described."""

    values: str
    """What it takes, in Markdown."""
    meaning: str
    read: Callable[[Any], Any] = str
    """It gets the option's text or, if the option is repeatable, the list of its texts."""
    choices: tuple[str, ...] = ()
    """The words that it takes, if it takes only those. `Options` holds the chosen one in lower case."""
    synonyms: Mapping[str, str] = {}
    """Other words for some of the choices."""
    repeatable: bool = False
    changes_fit: bool = False
    """Formulas that differ in such an option cannot share a fit."""


def _entry(default: Any, values: str, meaning: str, **traits: Any) -> Any:
    return field(default=default, metadata={"option": Option(values, meaning, **traits)})


def _choice(choices: tuple[str, ...], meaning: str, **traits: Any) -> Any:
    """Give an option that takes one of a few words, of which the first is the default."""
    values = ", ".join([f"`{choices[0]}` (default)", *(f"`{choice}`" for choice in choices[1:])])
    return _entry(choices[0].lower(), values, meaning, choices=choices, **traits)


def one_of(what: str, typed: str, choices: Sequence[str]) -> str:
    """Give the choice that was typed, in lower case."""
    if name_key(typed) not in map(str.lower, choices):
        raise ArgumentError(f"Expected {all_listed(choices, 'or')} for {what}, but got {quoted(typed)}.")
    return name_key(typed)


@dataclass(frozen=True)
class Options:
    """The value of every option. Each field is the entry of the option of its name."""

    # Which cells are used, and how they are read.
    where: str = _entry(
        "",
        "a [condition](model-text.md#conditions)",
        "the rows to use",
        read=read_conditions,
        repeatable=True,
        changes_fit=True,
    )
    missing: frozenset[str] = _entry(
        frozenset(),
        "texts or numbers, with commas between",
        'further [markers](cells.md#cells) that mean "no value", in every used column',
        read=read_markers,
        repeatable=True,
        changes_fit=True,
    )
    blank: str = _choice(("missing", "0"), "what a blank in a numeric predictor means", changes_fit=True)
    totals: str = _entry(
        "",
        "`keep`, `drop`",
        "`keep` takes every row as a record; `drop` also leaves out the "
        "[summary rows](cells.md#summary-rows) that their numbers do not prove",
        choices=("keep", "drop"),
        changes_fit=True,
    )
    case: str = _entry(
        "",
        "`match`, `ignore`",
        "whether `Aa` and `aa` are two [levels](cells.md#levels) or one. By default case is ignored, but "
        "genotypes fail",
        choices=("match", "ignore"),
        changes_fit=True,
    )

    # How the model is fitted, and how its errors are estimated.
    family: str = _entry(
        "normal",
        "`normal` (default), `logistic`, `poisson`, `negbin`, `gamma`",
        "the [kind of response](families.md): a number, yes or no, a count, a count with more scatter, or a "
        "positive amount. R's `gaussian` and `binomial` work too",
        choices=("normal", "logistic", "poisson", "negbin", "gamma"),
        synonyms={
            "gaussian": "normal",
            "binomial": "logistic",
            "logit": "logistic",
            "negative binomial": "negbin",
        },
        changes_fit=True,
    )
    event: str = _entry(
        "",
        "a level",
        "the value of a yes/no response that counts as 1; by default 1, TRUE or Yes",
        changes_fit=True,
    )
    trials: str = _entry(
        "",
        "a column",
        "for `family=logistic`: the response counts the events in this many trials",
        changes_fit=True,
    )
    exposure: str = _entry(
        "",
        "a column",
        "the time, area or number at risk that a count grows with. Means are then rates for one unit",
        changes_fit=True,
    )
    weights: str = _entry(
        "",
        "a column, or arithmetic such as `1/sd^2`",
        "how much each row counts, as 1 over its variance. Rows of weight 0 are removed first, and a "
        "negative weight fails. Prediction intervals need its columns in `new_data` too",
        changes_fit=True,
    )
    se: str = _choice(
        ("classical", "HC0", "HC1", "HC2", "HC3", "HAC"),
        "standard errors that allow for unequal variance; `HAC` also allows for "
        "[autocorrelation](time.md#standard-errors)",
        changes_fit=True,
    )
    cluster: str = _entry(
        "",
        "one or two columns",
        "clustered errors (HC1), with one df less than there are clusters; of two columns, the fewer count",
        changes_fit=True,
    )
    lags: int | None = _entry(
        None,
        "a whole number",
        "how many rows apart `se=HAC` lets errors be correlated; by default 4 (n/100)^(2/9), rounded down",
        read=read_lags,
        changes_fit=True,
    )
    time: str = _entry(
        "",
        "a column",
        "the dates or numbers that put the rows in [time order](time.md); by default the one date column",
        changes_fit=True,
    )
    panel: str = _entry(
        "",
        "a column",
        "the name of each row's series, such as a store, if there are several",
        changes_fit=True,
    )

    # What the results show.
    level: float = _entry(
        0.95, "`0.95` (default), `0,9`, `90`, `90%`", "the confidence level", read=read_level
    )
    coding: str = _choice(
        ("baseline", "deviation"),
        "levels as differences from the first, or from the unweighted mean of the levels",
    )
    average: str = _choice(("observed", "equal"), "how means and lines weigh the levels of other factors")
    at: tuple[Setting, ...] = _entry(
        (),
        "`speed=20, age=40`",
        "values of numeric predictors for means and lines; by default the mean of the used rows",
        read=read_settings,
        repeatable=True,
    )
    scale: str = _entry(
        "",
        "`model`, `original`",
        "`original` gives predictions and means of a transformed response in its own units; logs give "
        "geometric means and ratios",
        choices=("model", "original"),
    )
    control: str = _entry("", "a level", "the control with which LM_PAIRS compares the others")
    within: str = _entry("", "a factor", "pairs and letters are made and adjusted at each of its levels")
    slope: str = _entry("", "a numeric column", "LM_PAIRS compares the groups' slopes along it")
    add: tuple[str, ...] = _entry(
        (),
        ", ".join(f"`{name}` ({function})" for name, function in ADDITIONS.items()),
        "further columns to the right, with commas between. Other functions pass over them",
        read=read_additions,
        repeatable=True,
    )
    detail: str = _choice(
        ("full", "brief"),
        "whether LM_EXPLAIN reads every coefficient, or gives just the answer in up to three sentences. With "
        "`brief`, LM_TABLE gives the answers of its first and its last model",
    )
    show: tuple[str, ...] = _entry(
        (),
        "headers, with commas between",
        "only those columns, without the header. One word of a header does if it is unique: `show=Lower`. "
        "A failure is then the error alone",
        read=lambda text: read_items([text]),
    )

    def __post_init__(self) -> None:
        if (self.event or self.trials) and self.family != "logistic":
            name = "trials" if self.trials else "event"
            raise ArgumentError(f"The option {name} needs family=logistic; add that, or remove {name}=.")
        if self.event and self.trials:
            raise ArgumentError(
                "With trials= the response counts the events, so event= has no use; remove it."
            )
        if self.exposure and self.family in ("normal", "logistic"):
            cure = "for events out of several use trials=" if self.family == "logistic" else "add one of them"
            raise ArgumentError(f"The option exposure needs family=poisson, negbin or gamma; {cure}.")
        if self.lags is not None and self.se != "hac":
            raise ArgumentError(
                "The option lags belongs to se=HAC; add that, or write lag(x, 1) in the model."
            )
        if self.cluster and self.se not in ("classical", "hc1"):
            raise ArgumentError(
                f"Clustered errors are always HC1, so se={self.se.upper()} cannot go with cluster=; "
                "remove one."
            )

    @cached_property
    def for_fit(self) -> Options:
        """These options without those that only change what is shown. It is the key of a cached fit."""
        return Options(
            **{name: getattr(self, name) for name, option in OPTIONS.items() if option.changes_fit}
        )

    @property
    def blank_is_zero(self) -> bool:
        return self.blank == "0"

    @property
    def deviation(self) -> bool:
        return self.coding == "deviation"

    @property
    def original_scale(self) -> bool:
        return self.scale == "original"

    @property
    def level_text(self) -> str:
        """The confidence level as in "95%"."""
        return f"{self.level * 100:.10g}%"

    @property
    def interval_headers(self) -> tuple[str, str]:
        return f"Lower {self.level_text}", f"Upper {self.level_text}"


OPTIONS: dict[str, Option] = {entry.name: entry.metadata["option"] for entry in fields(Options)}
DEFAULTS = Options()


def parse_options(pairs: Iterable[tuple[str, str]]) -> Options:
    """Read the options from each one's name and text. An empty text leaves an option at its default."""
    given: dict[str, list[str]] = {}
    for typed, text in pairs:
        if (name := name_key(typed)) not in OPTIONS:
            raise _unknown(typed.strip())
        if text.strip():
            given.setdefault(name, []).append(text.strip())
    return Options(**{name: _value(name, texts) for name, texts in given.items()}) if given else DEFAULTS


def _unknown(typed: str) -> ArgumentError:
    if name_key(typed) == "by":
        return ArgumentError(
            'There is no option "by"; for a fit of each group, use LM_EACH(data, model, by).'
        )
    near = nearest(typed, OPTIONS)
    guess = f"did you mean {quoted(near)}? The" if near else "the"
    return ArgumentError(
        f"There is no option {quoted(typed)}; {guess} options are {all_listed(sorted(OPTIONS))}."
    )


def _value(name: str, texts: list[str]) -> Any:
    option = OPTIONS[name]
    if option.repeatable:
        return option.read(texts)
    if len(set(texts)) > 1:
        raise ArgumentError(f"The option {name} is given as {listed(list(map(quoted, texts)))}; keep one.")
    text = option.synonyms.get(name_key(texts[0]), texts[0])
    return option.read(one_of(f"the option {name}", text, option.choices) if option.choices else text)
