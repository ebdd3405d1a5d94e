"""LM_FORMULA: the fitted model as a native LAMBDA.

It is written in the columns that were really fitted, with numbers taken about a center. Multiplied out, a
cubic in dates would lose most of its digits to the 15 that a sheet reads of each constant.
"""

import itertools
import re
from collections.abc import Iterable

import numpy as np

from xlinest.cells import Column, Role, Table, limits
from xlinest.cells.literals import literal, signed
from xlinest.data.roles import numeric_headers
from xlinest.data.spelling import read_numbers
from xlinest.data.split import Floats
from xlinest.design.coding import Part
from xlinest.inference.coefficients import fitted_coefficients
from xlinest.inference.response_scale import ResponseScale
from xlinest.language.options import Options
from xlinest.language.terms import Variable
from xlinest.models.absorbed import refuse_absorbed
from xlinest.models.model import Model
from xlinest.tables.native import level_lookup, number_formula, shifted

_FORMULA_CHARACTERS = 8_192
_PARAMETERS = 253
_LET_NAMES = 126
_LIKE_A_CELL = re.compile(r"[a-z]{1,3}\d+|r\d*(c\d*)?|c\d*|[rc]\d.*", re.IGNORECASE)
_TAKEN = (
    "true false lambda let if na abs _z index xmatch hstack trim substitute unichar ln log log10 sqrt exp "
    "year month weekday roundup"
)
_FURTHEST_ROW = 100.0
"""How far outside the data, in multiples of a row of leverage 1, a tie of columns is still recognized."""


def formula_table(model: Model, options: Options) -> Table:
    """Give the formula in one cell, since only a result of one cell may hold more than 255 characters."""
    refuse_absorbed(model, "LM_FORMULA")
    cure = "use LM_PREDICT, or fewer levels and terms"
    # Each coefficient takes two characters at least, so a hopeless model is refused before any work.
    limits.refuse_above(_FORMULA_CHARACTERS // 2, model.design.width, "coefficients in a formula", cure)
    writer = _Writer(model)
    limits.refuse_above(_PARAMETERS, len(writer.parameters), "parameters of a LAMBDA", cure)
    limits.refuse_above(_LET_NAMES, len(writer.places), "factors in a formula", cure)
    text = writer.whole(options.scale)
    limits.refuse_above(_FORMULA_CHARACTERS, limits.text_length(text), "characters in a formula", cure)
    return Table([Column("Formula", Role.LABEL)], [[text]], "Formula", headed=False)


class _Writer:
    def __init__(self, model: Model) -> None:
        self.model, self.design, self.variables = model, model.design, model.variables
        self._taken = set(_TAKEN.split())
        used = model.formula.variables
        self._exposure = model.sample.sizing if model.sample.options.exposure else None
        self._inputs = [*used, self._exposure] if self._exposure else list(used)
        headers = dict.fromkeys(header for variable in self._inputs for header in variable.columns)
        self.parameters = {header: self._name(header) for header in headers}
        self.places = {
            factor: self._name(f"{factor.label}_level") for factor in used if factor.kind == "factor"
        }
        """The name that holds the position of a row's level, from 1."""

    def _name(self, text: str) -> str:
        name = "_".join("".join(c if c.isalpha() or c in "0123456789" else " " for c in text[:40]).split())
        name = name if name[:1].isalpha() and not _LIKE_A_CELL.fullmatch(name) else f"_{name or 'x'}"
        while name.lower() in self._taken:
            name += "_"
        self._taken.add(name.lower())
        return name

    def whole(self, scale: str) -> str:
        linear_predictor = self._sum(fitted_coefficients(self.model))
        if self._exposure:
            exposure = number_formula(self.variables, self._exposure, self.parameters.__getitem__)
            linear_predictor += f"+LN({exposure})"
        body = ResponseScale(self.model, scale).sheet_formula(linear_predictor)
        if refusals := [*self._gaps(), *self._broken_ties()]:
            body = f"IF({'+'.join(f'({test})' for test in refusals)},NA(),{body})"
        if self.places:
            bound = ",".join(f"{name},{self._place(factor)}" for factor, name in self.places.items())
            body = f"LET({bound},{body})"
        return f"=LAMBDA({','.join([*self.parameters.values(), body])})"

    def _place(self, factor: Variable) -> str:
        key, values = level_lookup(self.variables, factor, self.parameters.__getitem__)
        # An array constant cannot hold a text joined from pieces, nor in every engine one with quotes.
        runs = itertools.groupby(map(literal, values), lambda item: item.count('"') <= 2)
        pieces = [("{%s}" if is_plain else "%s") % ",".join(run) for is_plain, run in runs]
        levels = pieces[0] if len(pieces) == 1 and pieces[0][0] == "{" else f"HSTACK({','.join(pieces)})"
        as_text = "" if all(isinstance(value, str) for value in values) else '&""'
        return f"XMATCH({key},{levels}{as_text})"

    def _gaps(self) -> Iterable[str]:
        """Give the tests that a number is missing, since a sheet would take a blank for 0."""
        options = self.model.sample.options
        markers = sorted(read_numbers(options.missing).numbers.values())
        for header in numeric_headers(self._inputs):
            is_filled = options.blank_is_zero and self.model.sample.columns[header].may_be_zero
            gaps: list[float | str] = [*markers] if is_filled else ["", *markers]
            for gap in gaps:
                yield f"{self.parameters[header]}={literal(gap)}"

    def _broken_ties(self) -> Iterable[str]:
        """Give the test that a row cannot be estimated: it is not orthogonal to the null space."""
        if self.model.undetermined:
            vector, tolerance = self.model.undetermined.generic_vector()
            yield f"ABS({self._sum(vector)})>{literal(float(f'{_FURTHEST_ROW * tolerance:.0e}'))}"

    def _sum(self, coefficients: Floats) -> str:
        pieces = (
            piece
            for number, part in enumerate(self.design.fitted)
            for piece in self._pieces(part, coefficients[self.design.columns_of(number)])
        )
        return "".join(pieces).removeprefix("+") or "0"

    def _pieces(self, part: Part, own: Floats) -> Iterable[str]:
        """Give a term's share of the sum. Each degree of a `poly` is a piece of its own."""
        reference = self.parameters.__getitem__
        table = own.reshape(part.shown_shape(False)).T
        table = np.pad(table, [(int(axis.contrasted), 0) for axis in part.axes]) if part.axes else table
        powers = [
            "*"
            + shifted(
                shifted(number_formula(self.variables, variable, reference), 0, scaling.unit), scaling.center
            )
            + (f"^{power}" if power > 1 else "")
            for variable, power in part.term.powers.items()
            if (scaling := self.design.scalings.get(variable))
        ]
        choices: list[Iterable[int | slice]] = [
            range(size) if variable.kind == "poly" else [slice(None)] for variable, size, _ in part.axes
        ]
        for choice in itertools.product(*choices):
            degrees = [
                "*" + number_formula(self.variables, axis.variable, reference, at + 1)
                for axis, at in zip(part.axes, choice, strict=True)
                if isinstance(at, int)
            ]
            cells = table[choice]
            if part.term.factors:
                yield "".join([f"+{self._lookup(cells, part.term.factors)}", *powers, *degrees])
            elif cells:
                yield "".join([signed(float(cells)), *powers, *degrees])

    def _lookup(self, cells: Floats, factors: tuple[Variable, ...]) -> str:
        """Give the cell of a row's levels, in a list where the first factor changes fastest."""
        place, stride = self.places[factors[0]], 1
        for size, factor in zip(cells.shape, factors[1:], strict=False):
            stride *= size
            place += f"+{stride}*({self.places[factor]}-1)"
        return f"INDEX({{{','.join(map(literal, cells.ravel(order='F').tolist()))}}},1,{place})"
