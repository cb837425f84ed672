"""Which of R's functions a formula may call, and what to say of the others."""

from __future__ import annotations

from rstyle.base.registry import FUNCTIONS, Function, find_function
from rstyle.errors import InputError, suggestion

_PACKAGES = ("", "base", "stats", "splines", "survival", "glmnet", "utils")
_PYTHON_PREFIXES = ("np.", "numpy.", "math.", "pd.", "scipy.", "sp.")
_INSTEAD = {
    "Q": "`backticks`",
    "center": "scale(x, scale = FALSE)",
    "standardize": "scale()",
    "cr": "ns()",
    "Treatment": "contr.treatment or relevel()",
    "Sum": "contr.sum",
    "Helmert": "contr.helmert",
    "lag": "c(NA, head(x, -1)), since lag() does not shift a plain vector",
    "s": "ns() or bs() with lm",
    "strata": "it as a term of its own in a Cox model of glmnet, or stratifySurv(Surv(...), g) on the left",
    "tapply": "ave(x, g, FUN = mean)",
    "table": "ave(x, g, FUN = length)",
    "apply": "rowSums() or pmax()",
}


def base_function(name: str) -> Function | None:
    """The function that a name such as ``log`` or ``splines::ns`` stands for."""
    package, _, bare = name.rpartition("::")
    return find_function(bare) if package in _PACKAGES else None


def formula_function(name: str) -> Function:
    """The function of that name, if it declares its reach: a formula must know how to treat new rows."""
    function = base_function(name)
    if function is not None and function.reach is not None:
        return function
    allowed = [known for known, entry in FUNCTIONS.items() if entry.reach is not None]
    if name.startswith(_PYTHON_PREFIXES):
        hint = suggestion(name.rpartition(".")[2], allowed)
        raise InputError(f"{name} is Python, but what stands inside a formula is R{hint}")
    instead = f"; in R, use {_INSTEAD[name]}" if name in _INSTEAD else ""
    if function is not None:
        hint = instead or "; assign its value to a variable, and name that instead"
        raise InputError(f"a formula cannot call {name}(){hint}")
    hint = instead or suggestion(name.rpartition("::")[2], allowed)
    hint = hint or "; a formula can call R's common functions, and those that your own module defines with def"
    raise InputError(f"could not find function {name!r}{hint}")
