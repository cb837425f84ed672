"""Dicts and lists that print, and are read, as R's lists."""

from typing import SupportsIndex, TypeVar, overload

from rstyle.base.fits import r_result
from rstyle.errors import listing
from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import vector_text
from rstyle.rtext.reports import Part, Reportable
from rstyle.rtext.terminal import printable
from rstyle.runtime.arguments import FromZero, positions, python_name
from rstyle.values import List, Position, Vector

T = TypeVar("T")


class NamedList(Reportable, dict[str, object]):
    """A dict that prints as R's list. Its items are also attributes: ``x["lambda.min"]`` is ``x.lambda_min``."""

    def __getattr__(self, name: str) -> object:
        for key, value in self.items():
            if python_name(str(key)) == name:
                return value
        raise AttributeError(f"this list has no component {name!r}; it has {listing(self)}")

    def __repr__(self) -> str:
        return printable(self.text_under(""))

    def to_r_value(self) -> Vector:
        return List(map(r_result, self.values()), map(str, self))

    def _tables(self) -> list[Part]:
        return self.to_r_value().report_parts()

    def _repr_html_(self) -> str | None:
        """None, so that a notebook shows R's text."""
        return None

    def text_under(self, prefix: str) -> str:
        """The printout. In a list inside another, each tag starts with the outer one's, as in ``$outer$inner``."""
        blocks = []
        for key, value in self.items():
            tag = f"{prefix}${backticked(str(key))}"
            text = value.text_under(tag) if isinstance(value, NamedList) else value_text(value)
            blocks.append(f"{tag}\n{text}\n")
        return "\n".join(blocks)


class PlainList(list[T]):
    """A list that prints as R's list without names."""

    @overload
    def __getitem__(self, key: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, key: slice) -> list[T]: ...
    def __getitem__(self, key: SupportsIndex | slice) -> T | list[T]:
        if isinstance(key, Position | FromZero):
            key = positions(key, len(self), "the index")[0]
        return super().__getitem__(key)

    def __repr__(self) -> str:
        return "\n".join(f"[[{place}]]\n{value_text(value)}\n" for place, value in enumerate(self, 1))


def value_text(value: object) -> str:
    if value is None:
        return "NULL"
    return vector_text([value]) if isinstance(value, int | float | str) else repr(value)
