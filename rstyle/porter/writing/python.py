"""Makers of Python's syntax nodes. Text from the script gets in only as a constant, a checked name or a comment."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence

from rstyle.porter.analysis.naming import is_plain_name

Keyword = tuple[str, ast.expr]
TRAILING = "#\0"
"""The start of a comment that belongs at the end of the line before it."""
# Python and its tools obey these in a comment, as they do "#!". With a space put in, they are plain words.
_DIRECTIVE = re.compile(
    r"(coding(?=[:=][ \t]*[-\w.])|#\s*(?:fmt|yapf|isort|ruff|flake8)(?=:)|\bno(?=qa))", re.IGNORECASE
)


def remark(text: str, is_trailing: bool = False) -> ast.stmt:
    """A comment or a blank line. Python's tree has no node for these, so they pass as a name, written as it is."""
    printable = "".join(letter if letter.isprintable() or letter == "\t" else " " for letter in text)
    printable = re.sub(r"^#\s*!", "##!", _DIRECTIVE.sub(r"\1 ", printable))
    return ast.Expr(ast.Name(TRAILING + printable[1:] if is_trailing else printable))


def is_remark(statement: ast.stmt) -> bool:
    value = statement.value if isinstance(statement, ast.Expr) else None
    return isinstance(value, ast.Name) and value.id[:1] in ("", "#")


def is_trailing(statement: ast.stmt) -> bool:
    return is_remark(statement) and ast.unparse(statement).startswith(TRAILING)


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier)


def constant(value: str | float | bool | None) -> ast.expr:
    return ast.Constant(value)


def r(member: str) -> ast.expr:
    return ast.Attribute(name("r"), member)


def call(function: ast.expr, *positional: ast.expr, keywords: Sequence[Keyword] = ()) -> ast.expr:
    """A call. A keyword "**" is unpacked, and one that Python cannot spell goes in a dict."""
    written: list[ast.keyword] = []
    for key, value in keywords:
        last = written[-1].value if written and written[-1].arg is None else None
        if key == "**":
            written.append(ast.keyword(None, value))
        elif is_plain_name(key):
            written.append(ast.keyword(key, value))
        elif isinstance(last, ast.Dict):
            last.keys.append(constant(key))
            last.values.append(value)
        else:
            written.append(ast.keyword(None, ast.Dict([constant(key)], [value])))
    return ast.Call(function, list(positional), written)


def r_call(member: str, *positional: ast.expr, keywords: Sequence[Keyword] = ()) -> ast.expr:
    return call(r(member), *positional, keywords=keywords)


def item(holder: ast.expr, key: str) -> ast.expr:
    return ast.Subscript(holder, constant(key))


def assign(target: ast.expr | str, value: ast.expr) -> ast.stmt:
    return ast.Assign([name(target) if isinstance(target, str) else target], value, lineno=0)


def no_parameters() -> ast.arguments:
    return ast.arguments([], [], None, [], [], None, [])


def delayed(value: ast.expr) -> ast.expr:
    return ast.Lambda(no_parameters(), value)


def suite(statements: list[ast.stmt]) -> list[ast.stmt]:
    """The statements as the body of a compound one, which must have more than comments."""
    return [*statements, ast.Pass()] if all(map(is_remark, statements)) else statements


def define(identifier: str, parameters: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    return ast.FunctionDef(identifier, parameters, suite(body), [], lineno=0)  # type: ignore[call-overload, no-any-return]


def binds_a_name(value: ast.AST) -> bool:
    return any(isinstance(node, ast.NamedExpr) for node in ast.walk(value))
