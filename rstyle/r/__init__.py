"""R itself, in Python's syntax: every function that rstyle has, taking anything and giving R values.

>>> from rstyle import r
>>> x = r.c(a=1, b=5, c=3)
>>> x.r[x > 2] * 2
 b  c
10  6

Each name is loaded when it is first used.
"""

from rstyle.r import catalogue as _catalogue


def __getattr__(name: str) -> object:
    found = _catalogue.member(name)
    if callable(found):
        globals()[name] = found
    return found


def __dir__() -> "_catalogue.Names":
    return _catalogue.all_names()
