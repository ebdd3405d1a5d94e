"""The columns that options such as `weights` and `cluster` name."""

from xlinest.cells import ArgumentError, ModelError
from xlinest.data.dataset import Dataset
from xlinest.language.names import unquote_name
from xlinest.language.options import Options
from xlinest.language.parser import parse
from xlinest.language.terms import Variable
from xlinest.language.tokens import split_list
from xlinest.language.variables import Scope


def header_for(option: str, name: str, dataset: Dataset) -> str:
    """Give the header that an option names, bare or quoted, or "" if the option is not set."""
    if name not in dataset:
        name = unquote_name(name)
    try:
        return dataset.header(name) if name else ""
    except ModelError as unknown:
        raise ArgumentError(f"For the option {option}, {unknown}") from None


def cluster_headers(text: str, dataset: Dataset) -> list[str]:
    """Read the option `cluster`, which is one header as it stands, or else two with a comma between."""
    typed = [text] if not text or text in dataset else split_list(text, ",")
    if len(typed) > 2:
        raise ArgumentError(f"The option cluster takes one or two columns, but got {len(typed)}.")
    return list(dict.fromkeys(header_for("cluster", name, dataset) for name in typed if name))


def option_variable(option: str, text: str, dataset: Dataset) -> Variable | None:
    """Read an option such as `weights`, which is a header as it stands or else arithmetic on columns."""
    if not text:
        return None
    if text in dataset or text[0] + text[-1] in ('""', "''"):
        return Variable.of_column(header_for(option, text, dataset), is_text=False)
    try:
        return Scope(text, dataset).number(parse(text))
    except ModelError as mistake:
        message = str(mistake)
        raise ArgumentError(f"For the option {option}, {message[0].lower()}{message[1:]}") from None


def size_variable(options: Options, dataset: Dataset) -> Variable | None:
    """Read whichever of the options `trials` and `exposure` is set."""
    option = "trials" if options.trials else "exposure"
    variable = option_variable(option, options.trials or options.exposure, dataset)
    if variable and options.exposure and variable.transform.log_base:
        raise ArgumentError(
            f"The model takes the logarithm of the exposure itself, so {variable.label} would take it twice; "
            "give the time, area or number at risk as it is."
        )
    return variable
