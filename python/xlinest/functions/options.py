"""The options argument: text, a two-column range, or Python keywords."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from xlinest.cells import ArgumentError, Sections, Table, XlinestError, limits
from xlinest.cells.values import display
from xlinest.cells.wording import quoted, suggestion
from xlinest.data.grid import is_blank
from xlinest.functions import arguments
from xlinest.language.names import name_key
from xlinest.language.options import Options, parse_options
from xlinest.language.tokens import split_list


def read_options(argument: Any, name: str = "options") -> Options:
    return parse_options(_pairs(argument, name))


def keyword_options(keywords: Mapping[str, Any]) -> Options:
    """A list stands for its items with commas between, and `at` may be a mapping."""
    pairs = []
    for name, value in keywords.items():
        if isinstance(value, Mapping):
            pairs += [(name, f"{key}={display(item)}") for key, item in value.items()]
        else:
            pairs.append(
                (name, ", ".join(map(display, value)) if isinstance(value, list | tuple) else display(value))
            )
    return parse_options(pairs)


def _pairs(argument: Any, name: str) -> Iterator[tuple[str, str]]:
    for row in arguments.rows_of(argument, name):
        if all(map(is_blank, row)):
            continue
        first, *others = (arguments.as_text(cell, name) or "" for cell in row)
        limits.refuse_above(
            limits.MODEL_CHARACTERS, max(map(len, (first, *others))), "characters in an option", "shorten it"
        )
        if any(others[1:]) or not first:
            raise ArgumentError("Expected options as text, or as a range of two columns: names, then values.")
        if others and "=" not in first:
            if name_key(first) not in ("option", "options", "name", "setting", "settings"):  # a header row
                yield first.strip().removesuffix(":"), others[0]
            continue
        for piece in split_list(";".join([first, *others]), ";"):
            option, equals, value = piece.partition("=")
            if not equals:
                raise ArgumentError(
                    f'Expected an option like "level=0.9", but got {quoted(piece)}; join several with ";".'
                )
            yield option, value


def asks_to_show(argument: Any) -> bool:
    """Tell whether options, even faulty ones, hold `show`."""
    with contextlib.suppress(XlinestError, TypeError):
        return any(name_key(name) == "show" and value.strip() for name, value in _pairs(argument, "options"))
    return False


def shown(result: Table | Sections, options: Options) -> Table | Sections:
    """Give only the columns that `show` names, without the header.

    It does not concern a result that has none.
    """
    if not options.show or not isinstance(result, Table) or not result.headed:
        return result
    return result.bare_columns([column_named(name, result.header) for name in options.show])


def column_named(name: str, header: list[str]) -> int:
    """Find a column by its header, or by a unique first or last word: `Lower` for `Lower 90%`."""
    keys, key = list(map(name_key, header)), name_key(name)
    if key in keys:
        return keys.index(key)
    near = [place for place, own in enumerate(keys) if own.startswith(key + " ") or own.endswith(" " + key)]
    if len(near) != 1:
        raise ArgumentError(f"This table has no column {quoted(name)}; {suggestion(name, header)}")
    return near[0]
