"""The words with which people label a total or a statistic of the rows around it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from xlinest.data.split import Split

_SUMS = (
    r"(?:grand|sub|sous|overall)?[ -]?tota(?:ls?|le|les|al|ux|is|lt|li)|sums?"
    r"|(?:gesamt|zwischen|teil)?(?:summe|ergebnis)|gesamt|insgesamt|somme|somma|summa|suma|soma|eindtotaal"
    r"|razem|ogółem|celkem|spolu|ukupno|összesen|toplam|yhteensä|i alt|jumlah|итого?|всего|σύνολο|المجموع"
    r"|(?:carried|brought) forward|übertrag"
)
_SUMS_WITHOUT_SPACES = r"[合总總総小][计計]|[합소총]계"
_MEANS = (
    r"(?:geo)?means?|averages?|avg|m[eé]diaa?n[ae]?|mittelwert|durchschnitt|moyenne|promedio|média|gemiddelde"
    r"|среднее|медиана"
)
_STANDARD = r"(?:standard|st\.?|std\.?) ?"
_SPREADS = (
    rf"std|{_STANDARD}(?:dev(?:iation|\.[sp])?|err(?:or)?|abweichung)|variance|minimum|maximum|count"
    r"|\d+\w* percentile"
)
_SHORT = r"min|max|n|var|s\.?d|s\.?e(?:\.?m)?|cv|rsd|media"
_MARKS = r"(?:\d[\d, ]*|\s*[(\[]\d[)\]])?\W*"  # footnote marks, as in "Total1, 2"


def _first_or_last(words: str) -> str:
    return rf"\W*(?:{words})(?![^\W\d_]).{{0,40}}|.{{1,60}}[\s_(-](?:{words}){_MARKS}"


_LABEL = re.compile(
    rf"(?P<sum>\W*(?:{_SUMS}|overall|all|combined|計){_MARKS})"
    rf"|(?P<named_sum>{_first_or_last(_SUMS)}|all (?!others)\w+s{_MARKS}"
    rf"|.{{0,20}}(?:{_SUMS_WITHOUT_SPACES}).{{0,20}})"
    rf"|(?P<statistic>(?!(?:above|below)\W)(?:{_first_or_last(_MEANS)}|\W*(?:{_SPREADS}|平均.?){_MARKS}))"
    rf"|(?P<short>\W*(?:{_SHORT})\W*)"
)
_REMAINDER = re.compile(r"\W*(?:(?:all )?others?|rest|remain(?:der|ing)|sonstige|übrige|autres|otros)\b.*")
_HINT = re.compile(rf"{_SUMS}|{_SUMS_WITHOUT_SPACES}|{_MEANS}|all|combined|[計均]")
_FEW_TEXTS = 300
_EDGE = 30


class SummaryLabel(NamedTuple):
    text: str
    kind: Literal["sum", "named_sum", "statistic", "short"]
    """A sum is `Total` alone and a named sum is `North Total`. A short one, like `Max`, may be a name."""
    column: int

    @property
    def is_sum(self) -> bool:
        return self.kind in ("sum", "named_sum")


@lru_cache(maxsize=4096)
def label_kind(text: str) -> str | None:
    match = _LABEL.fullmatch(text.strip().lower())
    return match.lastgroup if match else None


def names_a_remainder(text: str) -> bool:
    """Tell whether a label is one like Others, whose row holds what no other record does."""
    return bool(_REMAINDER.fullmatch(text.lower())) and not label_kind(text)


def summary_labels(split: Split, column: int) -> dict[int, SummaryLabel]:
    """Give the rows of one column that hold such a label."""
    if split.codes is None:
        return {}
    texts = {code: cell for code, cell in enumerate(split.others) if isinstance(cell, str)}
    if len(texts) > _FEW_TEXTS:
        texts = _likely_labels(texts)
    found = {
        code: SummaryLabel(text.strip(), kind, column)  # type: ignore[arg-type]
        for code, text in texts.items()
        if (kind := label_kind(text))
    }
    if not found:
        return {}
    rows = np.flatnonzero(np.isin(split.codes, list(found)))
    return dict(zip(rows.tolist(), map(found.__getitem__, split.codes[rows].tolist()), strict=True))


def _likely_labels(texts: dict[int, str]) -> dict[int, str]:
    """Take a quick way through a long column of names: its two ends, and the texts with a telltale word."""
    codes = list(texts)
    likely = codes[:_EDGE] + codes[-_EDGE:]
    if _HINT.search("\n".join(map(texts.__getitem__, likely)).lower()):
        likely += [code for code, text in texts.items() if _HINT.search(text.lower())]
    return {code: texts[code] for code in likely}
