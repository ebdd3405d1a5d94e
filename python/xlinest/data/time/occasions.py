"""Whether a column names the occasions of a study, such as its visits, and which come first and last."""

import re
from collections.abc import Sequence

_TIME_WORD = re.compile(
    r"(?<![a-z])(?:visit|time(?:point)?|when|occasion|session|wave|period|phase|post|after|age"
    r"|(?:minute|hour|day|week|month|year)s?)(?![a-z])"
)
_START = re.compile(r"(?:before|pre|baseline|start)(?:[ _-]?(?:test|treatment))?")
_END = re.compile(r"(?:after|post|final|end|follow[ _-]?up)(?:[ _-]?(?:test|treatment))?")
_NUMBER = re.compile(r"(?:^-)?\d+(?:\.\d+)?")


def speaks_of_time(text: str) -> bool:
    return bool(_TIME_WORD.search(text.casefold()))


def is_start(level: str) -> bool:
    return bool(_START.fullmatch(level.casefold()))


def first_and_last(header: str, levels: Sequence[str]) -> tuple[int, int] | None:
    """Give the positions of the first and the last occasion, if the names leave no doubt.

    The levels' own order does not tell, since the alphabet puts After first and Week 12 before Week 4.
    """
    names = [level.casefold() for level in levels]
    starts = [at for at, name in enumerate(names) if is_start(name)]
    ends = [at for at, name in enumerate(names) if _END.fullmatch(name)]
    between = {at: name for at, name in enumerate(names) if at not in starts + ends}
    numbers = {at: float(found[0]) for at, name in between.items() if (found := _NUMBER.search(name))}
    kinds = {_NUMBER.sub("", name, 1).removesuffix("s") for name in between.values()}
    is_series = len(numbers) == len(between) and len(kinds) == 1
    if is_series and (starts or ends or speaks_of_time(f"{header} {kinds.pop()}")):
        series = sorted(numbers, key=numbers.__getitem__)
        starts, ends = starts or series[:1], ends or series[-1:]
    return (starts[0], ends[0]) if len(starts) == len(ends) == 1 and starts != ends else None
