"""The list of cell functions, and the one door through which every host calls them."""

import enum
import inspect
import logging
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, get_args

import numpy as np

from xlinest.cells import ArgumentError, Block, Column, Role, Sections, Table, Value, XlinestError
from xlinest.cells.wording import quoted, suggestion
from xlinest.functions import arguments
from xlinest.functions.options import asks_to_show, read_options, shown
from xlinest.language.options import Options


class Kind(enum.Enum):
    """An argument's type. A host may pass a range, an inline array or one value for any of them."""

    DATA = enum.auto()
    """A range with its header row: a host adds the header to a bare `Table1`."""
    RANGE = enum.auto()
    RESPONSE = enum.auto()
    """A range of the values to explain, of which one cell is never enough."""
    MODEL = enum.auto()
    """Model text. Some functions take several models, in a range or in one text."""
    TEXTS = enum.auto()
    """One text, or a range of texts."""
    TEXT = enum.auto()
    FLAG = enum.auto()
    VALUE = enum.auto()
    """One number or text, for which 0 means that it is omitted."""
    LEVEL = enum.auto()
    """A level of the first argument, or TRUE."""
    OPTIONS = enum.auto()

    @property
    def holds_cells(self) -> bool:
        """Whether the argument is a range of data, as opposed to a setting that is usually typed in."""
        return self in (Kind.DATA, Kind.RANGE, Kind.RESPONSE)


Data = Annotated[Block, Kind.DATA]
OptionalData = Annotated[Block | None, Kind.DATA]
Range = Annotated[Block, Kind.RANGE]
OptionalRange = Annotated[Block | None, Kind.RANGE]
Responses = Annotated[Block, Kind.RESPONSE]
ModelText = Annotated[str, Kind.MODEL, arguments.as_text]
ModelTexts = Annotated[Block, Kind.MODEL]
Texts = Annotated[Block, Kind.TEXTS]
OptionalTexts = Annotated[Block | None, Kind.TEXTS]
Text = Annotated[str, Kind.TEXT, arguments.as_text]
OptionalText = Annotated[str | None, Kind.TEXT, arguments.as_text]
Flag = Annotated[bool, Kind.FLAG, arguments.as_flag]
AnyValue = Annotated[Value | None, Kind.VALUE, arguments.as_value]
OptionalLevel = Annotated[Value | None, Kind.LEVEL, arguments.as_value]
Settings = Annotated[Options, Kind.OPTIONS, read_options]


class Parameter(NamedTuple):
    name: str
    kind: Kind
    optional: bool
    help: str
    convert: Callable[[Any, str], Any]


class Function(NamedTuple):
    name: str
    summary: str
    """One sentence, short enough for a function wizard."""
    details: str
    parameters: tuple[Parameter, ...]
    run: Callable[..., Table | Sections]
    single_cell: bool
    """The result is one cell, so a failure is the error alone."""

    @property
    def signature(self) -> str:
        names = (f"[{one.name}]" if one.optional else one.name for one in self.parameters)
        return f"{self.name}({', '.join(names)})"


FUNCTIONS: dict[str, Function] = {}

_SHARED_HELP = {
    "data": "The data, with its header row.",
    "model": 'The model as text, such as "price ~ speed * limit".',
    "options": 'Text such as "level=0.9; where=speed>=8", or a two-column range of names and values.',
}


def cell_function[Run: Callable[..., Table | Sections]](
    single_cell: bool = False, **argument_help: str
) -> Callable[[Run], Run]:
    """Register a function under its name in capitals. Its signature and docstring are its interface."""

    def register(run: Run) -> Run:
        parameters = []
        for name, parameter in inspect.signature(run).parameters.items():
            _, kind, *convert = get_args(parameter.annotation)
            optional = parameter.default is not parameter.empty
            text = (_SHARED_HELP | argument_help)[name]
            parameters.append(Parameter(name, kind, optional, text, *(convert or [arguments.as_block])))
        summary, _, details = (inspect.getdoc(run) or "").partition("\n\n")
        name = run.__name__.upper()
        FUNCTIONS[name] = Function(name, summary, details, tuple(parameters), run, single_cell)
        return run

    return register


def evaluate(name: str, *args: Any) -> Table | Sections:
    """Give a cell function's result with the roles of its columns. A failure is an `XlinestError`."""
    function = FUNCTIONS.get(name.upper())
    if function is None:
        raise ArgumentError(f"There is no function {quoted(name)}; {suggestion(name, FUNCTIONS)}")
    if len(args) > len(function.parameters):
        raise ArgumentError(
            f"{function.name} takes at most {len(function.parameters)} arguments, but got {len(args)}."
        )
    given = {}
    for position, parameter in enumerate(function.parameters):
        argument = args[position] if position < len(args) else None
        value = None if argument is None else parameter.convert(argument, parameter.name)
        if value is not None:
            given[parameter.name] = value
        elif not parameter.optional:
            raise ArgumentError(f"{function.name} needs {parameter.name}. {parameter.help}")
    with np.errstate(all="ignore"):
        result = function.run(**given)
    return shown(result, given["options"]) if "options" in given and not function.single_cell else result


def evaluate_table(name: str, *args: Any) -> Table:
    """Evaluate a function whose result is one table, as that of all but LM_SUMMARY is."""
    table = evaluate(name, *args)
    assert isinstance(table, Table)
    return table


def call(name: str, *args: Any) -> list[list[Value]]:
    """Give exactly what the cell function returns: rows of numbers, texts, booleans and errors.

    A range is a `Block` or a sequence of rows. A blank or an omitted argument is `None`. A failure is an
    error value with a sentence to its right, never an exception.
    """
    try:
        return evaluate(name, *args).cells()
    except XlinestError as known:
        failure = known
    except MemoryError:
        failure = XlinestError("There is not enough memory for this model; use fewer rows or terms.")
    except Exception as bug:
        logging.getLogger("xlinest").exception("%s failed", name)
        failure = XlinestError(f"xlinest met a fault of its own ({type(bug).__name__}); please report it.")
    function = FUNCTIONS.get(name.upper())
    if function and (function.single_cell or any(map(asks_to_show, args[len(function.parameters) - 1 :]))):
        return [[failure.error]]
    return failure_cells(failure)


def failure_cells(failure: XlinestError) -> list[list[Value]]:
    """Give the error, with its sentence to the right."""
    columns = [Column("Error", Role.LABEL), Column("Reason", Role.PROSE)]
    return Table(columns, [[failure.error, str(failure)]], headed=False).cells()
