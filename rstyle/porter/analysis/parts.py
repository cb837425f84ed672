"""The names that may follow a ``$`` in a script. R lets one be abbreviated or absent, and Python's brackets do not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from rstyle.porter.analysis import library
from rstyle.porter.analysis.results import PARTS
from rstyle.porter.analysis.scopes import Variable
from rstyle.porter.analysis.trees import bare, is_assignment, is_call
from rstyle.syntax.nodes import Node, walk

_LONGEST_ABBREVIATION = 60


class PartNames:
    def __init__(self, nodes: Sequence[Node], packages: Sequence[str]) -> None:
        self.packages = packages
        self._always_in: dict[Variable, set[str | None] | None] = {}
        self.nodes = nodes

    def always_in(self, variable: Variable) -> set[str | None] | None:
        """The names that a variable is sure to have, if all that is ever assigned to it is a call of ``list``."""
        if variable not in self._always_in:
            is_known = variable.values and all(is_call(value, "list") for value in variable.values)
            names = [set(value.names) for value in variable.values]
            self._always_in[variable] = set.intersection(*names) if is_known else None
        return self._always_in[variable]

    @cached_property
    def own(self) -> frozenset[str]:
        """The names that the script gives to parts of lists and tables, and the columns of its data sets."""
        names: set[str] = set()
        for node in self.nodes:
            if is_call(node, "list", "data.frame"):
                names.update(label or str(child.value) for label, child in zip(node.names, node.children, strict=True))
            elif is_assignment(node) and node.children[0].kind == "member":
                names.add(node.children[0].value)
            elif is_assignment(node) and any(is_call(part, "names", "colnames") for part in walk(node.children[0])):
                names.update(part.value for part in walk(node.children[1]) if part.kind == "text")
            elif node.kind == "name":
                names.update(*(entry.columns or () for entry in library.datasets_named(node.value, self.packages)))
        return frozenset(names)

    @cached_property
    def known(self) -> frozenset[str]:
        """The script's own names, and those of the parts of fits."""
        return self.own.union(*PARTS.values())

    @cached_property
    def own_abbreviations(self) -> frozenset[str]:
        return _abbreviations(self.own)

    @cached_property
    def abbreviations(self) -> frozenset[str]:
        return _abbreviations(self.known)

    @cached_property
    def optional(self) -> frozenset[str]:
        """The names that the script expects to be absent at times."""
        parts = [node.children[0] for node in self.nodes if is_call(node, "is.null") and node.children]
        parts += [node.children[0] for node in self.nodes if is_assignment(node) and node.children[1].value == "NULL"]
        return frozenset(bare(part).value for part in parts if bare(part).kind == "member")


def _abbreviations(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name[:length] for name in names for length in range(1, min(len(name), _LONGEST_ABBREVIATION)))
