"""The `where` option: which rows a condition holds for."""

from typing import NamedTuple

import numpy as np

from xlinest.data.arithmetic import Arithmetic
from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.split import Bools, Floats
from xlinest.data.text_match import is_unmatched, matches
from xlinest.language.conditions import checked_condition
from xlinest.language.parser import parse
from xlinest.language.syntax import TextMatch, names
from xlinest.language.variables import Scope


class Truth(NamedTuple):
    """A row is in neither where a value that decides it is missing."""

    holds: Bools
    fails: Bools


class Filter:
    def __init__(self, source: str, dataset: Dataset) -> None:
        condition = checked_condition(Scope(source, dataset), parse(source, logic=True))
        self.numeric: set[str] = set()
        """The headers of the columns that were compared as numbers."""
        self.columns: dict[str, DataColumn] = {}
        self.unmatched: list[tuple[str, str]] = []
        """A header, and a quoted text that its column never holds."""
        values: dict[str, Floats] = {}
        for name in names(condition):
            if isinstance(match := name.derived, TextMatch):
                self.columns |= {side.text: dataset.column(side.text) for side in match.columns}
                values[name.text] = matches(match, dataset)
                if is_unmatched(match, values[name.text], dataset):
                    self.unmatched.append((match.column.text, str(match.other)))
            else:
                self.numeric.add(name.text)
                self.columns[name.text] = dataset.column(name.text)
                values[name.text] = self.columns[name.text].numbers
        truth = Arithmetic(dataset.date1904).evaluate(condition, values.__getitem__)
        self.truth = Truth(*(np.broadcast_to(truth == value, dataset.size) for value in (1, 0)))
