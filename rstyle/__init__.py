"""R's regression and variable selection in Python, with R's numbers, names, printout and random stream."""

import lazy_loader

from rstyle.runtime.loading import without_collection as _without_collection

__version__ = "0.1.0"

# The public names are listed in __init__.pyi, and each loads on first use.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    with _without_collection():
        globals()[name] = found = _load(name)
    return found
