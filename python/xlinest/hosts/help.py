"""The page behind the Help button, from the registry, so that it needs no network and fits this version."""

import re
from html import escape
from importlib.resources import files
from pathlib import Path

import xlinest
from xlinest.actions.buttons import BUTTONS
from xlinest.functions import FUNCTIONS, Function
from xlinest.hosts.support import log_file, user_folder
from xlinest.language.options import OPTIONS

_STYLE = """body {font: 15px/1.5 "Segoe UI", sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em}
h3 {font-family: Consolas, monospace; margin: 1.8em 0 0} p {margin: .5em 0}
th {text-align: left; vertical-align: top; padding-right: 1.5em; white-space: nowrap}"""


def help_file() -> Path:
    return user_folder() / "help.html"


def write_help_page(host: str) -> Path:
    bundle = Path(str(files("xlinest.workbooks")))
    examples = ", ".join(
        f'<a href="{path.as_uri()}">{path.stem}</a>' for path in sorted(bundle.glob("*.xlsx"))
    )
    links = ", ".join(f'<a href="#{name}">{name}</a>' for name in FUNCTIONS)
    page = f"""<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>xlinest</title><style>{_STYLE}</style>
<h1>xlinest {xlinest.__version__}</h1>
<p>Click inside your data and then on <b>Fit model</b>, or type a formula:</p>
<pre>=LM_SUMMARY(A1:D25, "price ~ speed * limit")
=XLINEST(D1:D25, B1:C25, TRUE, TRUE)</pre>
<p>In a model, <code>+</code> adds a column and <code>*</code> adds two with their interaction. A column of
text becomes dummies; <code>factor(cyl)</code> does the same for codes. In Calc, and in Excel 2019 and
older, enter a formula with Ctrl+Shift+Enter; in that Excel, select a range for the result first.</p>
<p>A failure is an error value, with the reason in the cell to its right. If nothing calculates, click
<b>Doctor</b> under <b>Troubleshoot</b>. The log is <code>{escape(str(log_file(host)))}</code>.</p>
<h2>Example workbooks</h2>
<p>{examples}. For copies of your own, run <code>xlinest examples</code>.</p>
<h2>Buttons</h2>
{html_table({action.label: action.tip for action in BUTTONS})}
<h2>Options</h2>
<p>The last argument of every function takes them, as in <code>"level=0.9; se=HC3"</code>.</p>
{options_table()}
<h2>Functions</h2>
<p>{links}</p>
{"".join(map(function_section, FUNCTIONS.values()))}"""
    user_folder().mkdir(parents=True, exist_ok=True)
    help_file().write_text(page, encoding="utf-8")
    return help_file()


def options_table() -> str:
    return html_table(
        {name: _plain(f"{option.values}: {option.meaning}") for name, option in OPTIONS.items()}
    )


def _plain(markdown: str) -> str:
    """Give the text without its backquotes, and with each link reduced to its words."""
    return re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown).replace("`", "")


def function_section(function: Function) -> str:
    return (
        f'<h3 id="{function.name}">{function.signature}</h3>'
        f"<p>{escape(function.summary)} {escape(function.details)}</p>"
        f"{html_table({one.name: one.help for one in function.parameters})}\n"
    )


def html_table(rows: dict[str, str]) -> str:
    cells = (f"<tr><th>{escape(name)}</th><td>{escape(text)}</td></tr>" for name, text in rows.items())
    return f"<table>{''.join(cells)}</table>"
