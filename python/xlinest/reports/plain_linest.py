"""A model as IF columns and the spreadsheet's own LINEST, which stays live without the add-in."""

from collections.abc import Iterator, Sequence

import numpy as np

from xlinest.cells import CellError, Role, Table, Value
from xlinest.cells.area import Area
from xlinest.cells.literals import literal
from xlinest.cells.wording import listed
from xlinest.functions import evaluate
from xlinest.inference.coefficients import coefficients
from xlinest.language.terms import Variable
from xlinest.models.least_squares import LeastSquares
from xlinest.reports import styles
from xlinest.reports.formulas import MODEL, OPTIONS, cell, data_cell, in_row, looked_up, number_or
from xlinest.reports.linest_columns import LinestColumn, design_columns
from xlinest.reports.number_formats import column_styles, role_style
from xlinest.reports.page import Page
from xlinest.reports.row_check import rows_have_changed
from xlinest.reports.sheet import Fill, Sheet
from xlinest.reports.study import Study, grouping
from xlinest.tables.native import number_formula, telling_capitals

_BLOCK_ROWS = 5


def linest_sheet(study: Study, name: str) -> Sheet:
    return _Builder(study, name).build()


class _Builder:
    def __init__(self, study: Study, name: str) -> None:
        self.columns = design_columns(study)
        assert isinstance(study.model, LeastSquares)
        self.study, self.model = study, study.model
        weights = self.model.sample.weights
        self.weighted = weights is not None
        self.y_values = (self.model.response * (1.0 if weights is None else np.sqrt(weights))).tolist()
        self.constant = self.model.formula.intercept and not self.weighted
        variables = (self.model.formula.response, *self.model.formula.variables)
        self.factors = [variable for variable in variables if variable.kind == "factor"]
        numeric = [
            header for variable in variables if variable.kind != "factor" for header in variable.columns
        ]
        self.numeric = list(dict.fromkeys([*numeric, *self.model.sample.weight_columns]))
        longest = max(len(column.label) for column in self.columns)
        width = 2 + len(self.numeric) + len(self.factors) + len(self.columns)
        self.page = Page(name, [max(longest + 2, 22), *[14] * max(6, width - 1)], "click Plain LINEST sheet")
        self.sheet = self.page.sheet
        self.sheet.landscape = True
        self.places: dict[str | Variable, int] = {}
        self.left = 1

    def build(self) -> Sheet:
        page, study = self.page, self.study
        page.title(f"LINEST of {self.model.formula.response.label}")
        page.data(study.data, study.free_rows)
        self.sheet.names[MODEL] = self.sheet.name, page.labeled("Model", study.text)
        self.sheet.names[OPTIONS] = self.sheet.name, page.labeled("Options", study.option_text)
        level = cell(page.row, 2, "rc")
        self.sheet.put(page.row, 1, "Confidence", styles.CAPTION)
        self.sheet.put(
            page.row, 2, study.options.level, styles.INPUT._replace(num_format="0.0%", align="left")
        )
        page.row += 1
        for note in self._notes():
            page.text(note, styles.NOTE)

        count = len(self.columns) + self.constant
        results_top = page.row + 1
        block_top = results_top + count + 12
        page.row = block_top + _BLOCK_ROWS + 1
        y, x = self._matrix()
        page.stale_if(rows_have_changed(page, study, y._replace(left=1)))
        block = self._block(block_top, y, x)
        bottom, page.row = page.row, results_top
        self._results(block, level)
        page.row = bottom
        self.sheet.used_columns = study.used_columns()
        return page.finish()

    def _notes(self) -> Iterator[str]:
        yield (
            "This sheet needs no add-in. It follows edits to the rows that the model used; a gap or a new "
            "level in one of them shows as an error. For other rows, levels or terms, build it again."
        )
        user = coefficients(self.model, self.study.options.deviation)
        if left_out := [user.labels[place] for place in np.flatnonzero(user.aliased & ~user.derived)]:
            yield f"Left out as redundant: {listed(left_out)}."
        if self.weighted:
            yield "Each row is multiplied by the square root of its weight, the intercept's column too."
        if self.model.robust:
            yield "LINEST has only classical errors, so its t, p and intervals differ from the robust ones."

    def _add(
        self, title: str, template: str, values: Sequence[Value], style: styles.Style = styles.NUMBER_HEADER
    ) -> Area:
        """Add the next column of the rows, from a formula in which `ROW` stands for the row."""
        self.left += 1
        area = Area(self.page.row + 1, self.left, len(values))
        self.sheet.put(self.page.row, self.left, title, style)
        self.sheet.fills.append(Fill(area, f"={template}", values))
        return area

    def _reference(self, key: str | Variable) -> str:
        return in_row(self.places[key])

    def _source(self, header: str) -> str:
        return data_cell(in_row(1), self.study.place(header))

    def _matrix(self) -> tuple[Area, Area]:
        page, model, sample = self.page, self.model, self.model.sample
        page.heading("The rows, and the columns for LINEST", 6)
        page.row += max(len(column.part.term.factors) for column in self.columns)
        self.sheet.put(page.row, 1, "Row of the range", styles.HEADER)
        rows = (sample.positions + float(self.study.first_row)).tolist()
        self.sheet.put_rows(page.row + 1, 1, ([row] for row in rows), styles.LABEL)
        for header in self.numeric:
            self.places[header] = self._add(
                header, self._number(header), sample.numbers(header).tolist()
            ).left
        for factor in self.factors:
            self.places[factor] = self._levels(factor).left

        weighting = sample.weighting
        root_weight = (
            f"SQRT({number_formula(model.variables, weighting, self._reference)})" if weighting else ""
        )
        response = model.formula.response
        formula = "*".join(
            filter(None, [number_formula(model.variables, response, self._reference), root_weight])
        )
        y = self._add(f"y: {response.label}", formula, self.y_values, styles.MARKED_HEADER)
        for column in self.columns:
            self._add(
                column.label,
                "*".join(filter(None, [*self._pieces(column), root_weight])),
                column.values,
                styles.MARKED_HEADER,
            )
        page.row = y.bottom + 1
        return y, Area(y.top, y.left + 1, y.height, len(self.columns))

    def _number(self, header: str) -> str:
        """A gap must be an error: LINEST would take the 0 that a reference to a blank gives."""
        column, source = self.model.sample.columns[header], self._source(header)
        if column.is_logical or column.text_numbers.numbers:
            formula = f'IF({source}="",NA(),{source}+0)'
            # A spreadsheet reads "1,200" or "3/4/2024" by its locale, so those are spelled out.
            odd = {
                text: value
                for text, value in column.text_numbers.numbers.items()
                if not text.strip().lstrip("-").isdigit()
            }
            if odd:
                texts = self.page.workings.column(header, [*odd])
                values = self.page.workings.column("As a number", [*odd.values()])
                formula = f"IFERROR({looked_up(source, texts.all, values.all)},{formula})"
                formula = number_or(source, formula)
        else:
            formula = number_or(source)
        return f'IF({source}="",0,{formula})' if column.zeros else formula

    def _levels(self, factor: Variable) -> Area:
        """Give each row's level in its one spelling, or #N/A if it is a new one."""
        found, workings = grouping(self.model.variables, factor), self.page.workings
        keys = workings.column(factor.label, [value for value, _ in found.spellings])
        levels = workings.column("Its level", [found.levels[code] for _, code in found.spellings])
        values: list[Value] = [found.levels[code] for code in self.model.variables.values(factor).tolist()]
        formula = looked_up(found.key(self._source), keys.all, levels.all)
        return self._add(factor.label, formula, values, styles.HEADER)

    def _pieces(self, column: LinestColumn) -> Iterator[str]:
        """Give what the next column multiplies. The levels that it tests for are written above it."""
        variables = self.model.variables
        indices = {
            axis.variable: (axis, index) for axis, index in zip(column.part.axes, column.indices, strict=True)
        }
        above = self.page.row
        for variable, power in column.part.term.powers.items():
            if variable.kind == "number":
                base = number_formula(variables, variable, self._reference)
                yield f"{base}^{power}" if power > 1 else base
                continue
            axis, index = indices[variable]
            if variable.kind == "poly":
                yield number_formula(variables, variable, self._reference, index + 1)
                continue
            above -= 1
            levels, own = variables.levels(variable), self._reference(variable)
            self.sheet.put(above, self.left + 1, levels[index], styles.CAPTION._replace(align="right"))
            derived = self.study.options.deviation and axis.contrasted
            equals = "EXACT({},{})" if telling_capitals(levels) else "{}={}"
            otherwise = f"IF({equals.format(own, literal(levels[-1]))},-1,0)" if derived else "0"
            yield f"IF({equals.format(own, cell(above, self.left + 1, 'r'))},1,{otherwise})"

    def _block(self, top: int, y: Area, x: Area) -> tuple[Area, list[list[Value]]]:
        """Enter LINEST. The values returned are XLINEST's, which go on below LINEST's own."""
        rows = list(zip(*(column.values for column in self.columns), strict=True))
        values = evaluate(
            "XLINEST", self.y_values, rows, self.constant, True, f"level={self.study.options.level}"
        ).cells()
        width = x.width + 1
        self.sheet.put(top - 2, 1, "LINEST's block", styles.HEADING)
        labels = [
            *(column.label for column in reversed(self.columns)),
            "(Intercept)" if self.constant else "",
        ]
        self.sheet.put_rows(top - 1, 1, [["", *labels]], styles.NUMBER_HEADER)
        names = ["Estimate", "Std. error", "R-squared, residual SE", "F, residual df", "Sums of squares"]
        self.sheet.put_rows(top, 1, ([name] for name in names), styles.LABEL)
        # The block is padded with #N/A, which looks like a fault.
        call = f"LINEST({y.address()},{x.address()},{literal(self.constant)},TRUE)"
        formula = self._unless_stale(f'IFNA({call},"")')
        shown = [
            ["" if value is CellError.NA else value for value in row[:width]] for row in values[:_BLOCK_ROWS]
        ]
        for row, cells in enumerate(shown, top):
            for column, value in enumerate(cells, 2):
                self.sheet.put(row, column, None, role_style(Role.NUMBER, [value]))
        return self.sheet.put_array(top, 2, formula, shown), values

    def _unless_stale(self, formula: str) -> str:
        return f'=IF({self.page.is_stale},"",{formula})'

    def _results(self, block: tuple[Area, list[list[Value]]], level: str) -> None:
        page, sheet = self.page, self.sheet
        area, values = block
        count = len(self.columns)

        def at(row: int, column: int) -> str:
            return number_or(cell(area.top + row, area.left + column, "rc"))

        df = at(3, 1)
        terms = [("(Intercept)", count)] if self.constant else []
        terms += [(column.label, count - 1 - place) for place, column in enumerate(self.columns)]
        template = self.study.table("LM_COEF").columns
        table = Table(
            template, [[label, *(values[row][place] for row in (0, 1, 5, 6, 7, 8))] for label, place in terms]
        )
        page.heading("Coefficients", 0)
        sheet.put(page.row, 1, "Term", styles.HEADER)
        sheet.put_rows(page.row, 2, [[*table.header[1:5], "Lower", "Upper"]], styles.NUMBER_HEADER)
        looks = column_styles(table)
        for row, (cells, (_, place)) in enumerate(zip(table.rows, terms, strict=True), page.row + 1):
            margin = f"TINV(1-{level},{df})*C{row}"
            formulas = [
                at(0, place),
                at(1, place),
                f"B{row}/C{row}",
                f"TDIST(ABS(D{row}),{df},2)",
                f"B{row}-{margin}",
                f"B{row}+{margin}",
            ]
            for column, (value, look, formula) in enumerate(
                zip(cells, looks, ["", *formulas], strict=True), 1
            ):
                sheet.put(row, column, value, look, formula and self._unless_stale(formula))
        page.row += len(terms) + 2

        page.heading("Fit", 0)
        kind = "" if self.constant else "Uncentered "
        figures: list[tuple[str, Role, Value, str]] = [
            ("Residual df", Role.COUNT, values[3][1], df),
            ("Residual SE", Role.NUMBER, values[2][1], at(2, 1)),
            (f"{kind}R-squared", Role.STATISTIC, values[2][0], at(2, 0)),
            (f"{kind}F", Role.STATISTIC, values[3][0], at(3, 0)),
            ("p of F", Role.P, values[9][1], f"FDIST({at(3, 0)},{count},{df})"),
        ]
        for row, (label, role, value, formula) in enumerate(figures, page.row):
            sheet.put(row, 1, label, styles.LABEL)
            sheet.put(row, 2, value, role_style(role, [value]), self._unless_stale(formula))
