"""Refusing, before any work, what cannot fit in memory."""

from rstyle.errors import InputError

_SURELY_FITS = 2**28
LABEL_BYTES = 120
"""About what a name or a level costs as a Python string."""


def require_memory(size: float, what: str, advice: str = "") -> None:
    """Raise if `size` bytes are more than the machine has free."""
    if size <= _SURELY_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if size > free:
        needed = f"{size / 1e9:,.1f}" if size < 1e21 else "over a trillion"
        raise InputError(f"{what} needs {needed} GB of memory, but {free / 1e9:,.1f} GB is free{advice}")
