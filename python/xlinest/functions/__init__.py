"""The cell functions: one registry, from which every interface is generated.

A function imports a table that few formulas need when it is first called, so the first formula starts sooner.
"""

import importlib
import pkgutil

from xlinest.garbage import reuse_freed_memory, uncollected

reuse_freed_memory()
with uncollected():
    from xlinest.functions import linest_family, model_family  # noqa: F401  (these two come first in lists)
    from xlinest.functions.fit import Fit, fit
    from xlinest.functions.registry import FUNCTIONS, Function, Kind, Parameter, call, evaluate

    # Importing a module of this package registers the functions in it.
    for _module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["FUNCTIONS", "Fit", "Function", "Kind", "Parameter", "call", "evaluate", "fit"]
