"""The base class of fits and summaries."""

from typing import ClassVar

from rstyle.errors import ArgumentError, listing, suggestion
from rstyle.rtext.reports import Reportable
from rstyle.rtext.terminal import printable
from rstyle.runtime.arguments import python_name


class Result(Reportable):
    """A result with R's components and printout.

    A subclass is a ``@dataclass(frozen=True, eq=False, repr=False)``. It lists R's names in ``_components``, each a
    field or a (cached) property under its Python spelling, and defines ``_text`` and ``_tables``.
    """

    _components: ClassVar[tuple[str, ...]] = ()
    r_classes: ClassVar[tuple[str, ...]] = ("list",)
    """What R's ``class`` gives."""
    r_internals: ClassVar[dict[str, tuple[str, ...]]] = {}
    """Components that R has and we do not. ``r`` lists them, so that ``fit[[4]]`` means the same as it does in R.

    Each key is one of our components, and its value names those that come just before it in R.
    """

    @property
    def classes(self) -> tuple[str, ...]:
        """R's classes, under the name by which R's general functions ask any value for them."""
        return self.r_classes

    def _text(self) -> str:
        """What R's ``print`` writes, without the last newline."""
        raise NotImplementedError

    def print_text(self, digits: int) -> str:
        """The printout with that many significant digits, as R's ``print(x, digits =)`` gives it."""
        raise ArgumentError(f"print() of a {self.r_classes[0]} takes no digits")

    def __repr__(self) -> str:
        return printable(self._text())

    def keys(self) -> list[str]:
        """The components' names in R; ``names(result)`` gives the same."""
        return list(self._components)

    def __contains__(self, name: object) -> bool:
        return name in self.keys()

    def __getitem__(self, name: str) -> object:
        """The component of that name in R: ``fit["lambda.min"]``."""
        known = self.keys()
        if not isinstance(name, str) or python_name(name) not in map(python_name, known):
            hint = suggestion(name, known) or f"; it has {listing(known, len(known))}"
            raise KeyError(f"this {type(self).__name__} has no component {name!r}{hint}")
        return getattr(self, python_name(name))

    # A result is not a sequence. Without this line, Python would iterate by asking for components 0, 1, ...
    __iter__ = None
