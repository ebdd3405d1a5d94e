"""This mends what Calc gets wrong about the charts of a sheet that it imports or copies."""

from collections.abc import Iterator

from .ranges import Uno, sheet_prefix


def put_back(original: Uno, copy: Uno) -> None:
    """Put the charts back in their places, from which they slip down the sheet."""
    for model, shape in zip(original.DrawPage, copy.DrawPage, strict=True):
        shape.Position, shape.Size = model.Position, model.Size


def point_at(original: Uno, copy: Uno) -> None:
    """Point the charts at the copy, since they would go on showing the original's cells."""
    old, new = sheet_prefix(original), sheet_prefix(copy)
    for chart in (table_chart.EmbeddedObject for table_chart in copy.Charts):
        for labeled in _sequences(chart):
            for part in ("Values", "Label"):
                sequence = getattr(labeled, part)
                if sequence and old in (cells := sequence.SourceRangeRepresentation):
                    moved = chart.DataProvider.createDataSequenceByRangeRepresentation(
                        cells.replace(old, new)
                    )
                    moved.Role, moved.IncludeHiddenCells = sequence.Role, sequence.IncludeHiddenCells
                    setattr(labeled, part, moved)


def _sequences(chart: Uno) -> Iterator[Uno]:
    yield from chart.UsedData.DataSequences
    for system in chart.FirstDiagram.CoordinateSystems:
        for kind in system.ChartTypes:
            for series in kind.DataSeries:
                for bars in filter(None, (series.ErrorBarX, series.ErrorBarY)):
                    yield from bars.DataSequences
