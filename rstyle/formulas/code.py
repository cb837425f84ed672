"""R code as a value: a string that carries the variables which it reads."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Self

from rstyle.formulas.caller_names import Remembered, local_variable
from rstyle.rtext.identifiers import backticked
from rstyle.syntax.deparsing import deparse, deparse_lines
from rstyle.syntax.nodes import names_in
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Language


class Expression(Language):
    """Code over a table's columns. Its other names are looked up in `variables` before the caller's."""

    classes: ClassVar[tuple[str, ...]] = ("call",)
    variables: Mapping[str, object]

    def __new__(cls, text: str, variables: Mapping[str, object] | None = None) -> Self:
        code = super().__new__(cls, text)
        code.variables = dict(variables or {})
        return code

    @property
    def rr(self) -> Mapping[int, Expression]:
        """R's ``[[``: the operator or function, then its operands. Of ``y ~ x``, ``rr[2]`` is y and ``rr[3]`` is x."""
        tree = parse_expression(str(self))
        parts = [backticked(str(tree.value)), *map(deparse, tree.children)]
        return {place: Expression(part, self.variables) for place, part in enumerate(parts, 1)}

    def __repr__(self) -> str:
        return "\n".join(deparse_lines(parse_expression(str(self)), 60))


class Formula(Expression):
    classes: ClassVar[tuple[str, ...]] = ("formula",)


def carried_variables(*codes: object) -> dict[str, object]:
    """The variables that any of these carry; of two with one name, the later."""
    return {
        name: value.present_value(name) if isinstance(value, Remembered) else value
        for name, value in handed_on(*codes).items()
    }


def handed_on(*codes: object) -> dict[str, object]:
    """The variables for new code that is made from these to carry."""
    return {name: value for code in codes if isinstance(code, Expression) for name, value in code.variables.items()}


def local_variables(text: str) -> dict[str, object]:
    """The variables that the code mentions, of the function that is making it."""
    found = {name: local_variable(name) for name in names_in(parse_expression(text))}
    return {name: variable for name, variable in found.items() if variable is not None}
