"""What every R value offers to Python: operators, and the indexers ``x.r[...]`` and ``x.rr[...]``."""

from __future__ import annotations

from collections.abc import Callable

# Operators and indexing are written on the classes that inherit from here, so they are looked up when first used.
import rstyle.values as values


class Language(str):
    """R code as a value, such as a formula. It is a string to Python, but never text to R's functions."""

    __slots__ = ()


class Indexer:
    """R's ``[`` on one value, to read and to assign."""

    __slots__ = ("owner",)
    is_double = False
    owner: object

    def __getitem__(self, key: object) -> values.RObject:
        return values.brackets.read(self.owner, key, self.is_double)

    def __setitem__(self, key: object, value: object) -> None:
        values.brackets.write(self.owner, key, value, self.is_double)

    # Without this, Python would iterate by asking for elements 0, 1, ... without end.
    __iter__ = None


class ItemIndexer(Indexer):
    """R's ``[[``."""

    __slots__ = ()
    is_double = True


def forward(operator: str) -> Callable[[object, object], values.RObject]:
    return lambda left, right: values.python_operators.apply(operator, left, right)


def reflected(operator: str) -> Callable[[object, object], values.RObject]:
    return lambda right, left: values.python_operators.apply(operator, left, right)


def prefix(operator: str) -> Callable[[object], values.RObject]:
    return lambda operand: values.python_operators.apply_prefix(operator, operand)


class Indexable:
    __slots__ = ()

    @property
    def r(self) -> Indexer:
        """R's ``[``: ``x.r[2]`` is the second element, and ``x.r[-1, :]`` is all rows but the first."""
        # A loop makes one at every step, and an __init__ would double the cost.
        indexer = Indexer()
        indexer.owner = self
        return indexer

    @property
    def rr(self) -> Indexer:
        """R's ``[[``: one element, without its name, or one item of a list."""
        indexer = ItemIndexer()
        indexer.owner = self
        return indexer


class Comparable(Indexable):
    __slots__ = ()

    __eq__, __ne__ = forward("=="), forward("!=")  # type: ignore[assignment]
    __lt__, __le__, __gt__, __ge__ = forward("<"), forward("<="), forward(">"), forward(">=")


class Operators(Comparable):
    __slots__ = ()

    __add__, __radd__ = forward("+"), reflected("+")
    __sub__, __rsub__ = forward("-"), reflected("-")
    __mul__, __rmul__ = forward("*"), reflected("*")
    __truediv__, __rtruediv__ = forward("/"), reflected("/")
    __pow__, __rpow__ = forward("^"), reflected("^")
    __mod__, __rmod__ = forward("%%"), reflected("%%")
    __floordiv__, __rfloordiv__ = forward("%/%"), reflected("%/%")
    __matmul__, __rmatmul__ = forward("%*%"), reflected("%*%")
    __and__, __rand__ = forward("&"), reflected("&")
    __or__, __ror__ = forward("|"), reflected("|")
    __neg__, __pos__, __invert__, __abs__ = prefix("-"), prefix("+"), prefix("!"), prefix("abs")
