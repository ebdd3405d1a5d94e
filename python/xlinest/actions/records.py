"""The data's columns as a model will see them, so that a total is no level and its blanks are no gaps."""

from weakref import WeakKeyDictionary

import numpy as np

from xlinest.data.column import DataColumn
from xlinest.data.dataset import Dataset
from xlinest.data.derived import taken
from xlinest.data.summaries import summaries_of
from xlinest.language.names import name_key
from xlinest.language.options import DEFAULTS

_CUT: WeakKeyDictionary[Dataset, dict[str, DataColumn]] = WeakKeyDictionary()
"""A dialog is described anew at every key press, so its columns are cut once."""


def records_in(dataset: Dataset, header: str) -> DataColumn:
    """Give a column without the rows that are surely headings or summaries."""
    if dataset not in _CUT:
        _CUT[dataset] = _cut_columns(dataset)
    return _CUT[dataset].get(dataset.header(header)) or dataset.column(header)


@np.errstate(all="ignore")
def _cut_columns(dataset: Dataset) -> dict[str, DataColumn]:
    """Give none if every row is a record."""
    keys = list(map(name_key, dataset.names))
    columns = [dataset.column(key) for key in keys if key and keys.count(key) == 1]
    headings = dataset.layout.headings if dataset.layout else ()
    others = [*headings, *summaries_of(dataset, columns, DEFAULTS).certain]
    records = np.delete(np.arange(dataset.size), others)
    return {column.name: taken(column, records, column.name) for column in columns} if others else {}
