"""The ``Call:`` line: a fit's arguments as R would echo them, with the names that the user's code gave them."""

import ast
import functools
import inspect
import linecache
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import islice
from types import CodeType, FrameType
from typing import SupportsIndex, TypeGuard

import numpy as np

from rstyle.errors import FormulaError
from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import quoted
from rstyle.rtext.numbers import as_character
from rstyle.rtext.terminal import printable
from rstyle.runtime.arguments import unwrapped
from rstyle.runtime.callers import caller_frame
from rstyle.syntax.deparsing import deparse
from rstyle.syntax.nodes import PYTHON_CALL
from rstyle.syntax.parsing import parse_expression
from rstyle.values import Language, List
from rstyle.values.protocols import Indexer

_BREAK_AFTER = 60
_MOST_ITEMS = 10
_PYTHON_FACTOR = re.compile(re.escape(PYTHON_CALL) + r'\("((?:[^"\\]|\\.)*)"(?:, (?:`[^`]*`|[\w.]+))*\)')
_LEAST_SCIENTIFIC = 100_000


class Call:
    """A call as text, which keeps none of the arguments alive. ``str(call)`` is the call as R would print it.

    The caller's source is read only when the call is first printed or pickled, since most fits in a loop never are.
    """

    def __init__(self, name: str, arguments: Mapping[str, str], origin: "_Origin | None" = None) -> None:
        self.name = name
        self._arguments, self._origin = dict(arguments), origin

    @classmethod
    def capture(cls, function: Callable[..., object], values: Mapping[str, object], name: str | None = None) -> "Call":
        """The user's call of ``function``, given the value of each parameter. ``name`` is R's name for it."""
        frame, defaults = caller_frame(), _defaults(function)
        changed = [(key, values[key]) for key, default in defaults.items() if values[key] is not default]
        given = {key: value for key, value in changed if not _equals_default(value, defaults[key])}
        texts = {key: _constant(key, value) for key, value in given.items()}
        data_arguments = {key: given[key] for key, text in texts.items() if text is None}
        # Code typed at a plain prompt or run by exec has no source to read later.
        variables = (
            variable_names(frame, data_arguments) if data_arguments and frame.f_code.co_filename.startswith("<") else {}
        )
        arguments = {key: text or variables.get(key) or f"<{type(given[key]).__name__}>" for key, text in texts.items()}
        origin = _Origin(frame.f_code, frame.f_lasti, function.__name__, tuple(defaults), frozenset(data_arguments))
        return cls(name or function.__name__.replace("_", "."), arguments, origin)

    @property
    def arguments(self) -> dict[str, str]:
        """The text of each argument that was given, by its Python name, in R's order."""
        if self._origin is not None:
            self._arguments, self._origin = self._origin.with_source_text(self._arguments), None
        return self._arguments

    def replace(self, **texts: str | None) -> "Call":
        """The same call with the text of some arguments replaced, or removed by None."""
        # As plain strings, without the variables that a formula may carry.
        return Call(self.name, {key: str(text) for key, text in (self.arguments | texts).items() if text is not None})

    @property
    def text(self) -> str:
        """The call as R prints it, even with characters that the terminal cannot show."""
        pieces = [f"{_r_name(key)} = {_as_written(text)}" for key, text in self.arguments.items()]
        return _wrapped(f"{self.name}({', '.join(pieces)})")

    def __repr__(self) -> str:
        return printable(self.text)

    def to_r_value(self) -> "CallCode":
        code = CallCode(self.text)
        code.parts = {"": self.name} | {_r_name(key): text for key, text in self.arguments.items()}
        return code

    def __reduce__(self) -> tuple[object, ...]:
        return Call, (self.name, self.arguments)


class Code(Language):
    """A piece of a call, such as its formula. It prints without quotes, as R's does."""

    __slots__ = ()

    def __repr__(self) -> str:
        return printable(str(self))


class CallCode(Code):
    """A call as ``r`` gives it. As in R it is indexed as a list, of the function's name and then the arguments."""

    parts: dict[str, str]

    def __str__(self) -> str:
        return printable(super().__str__())

    def as_list(self) -> List:
        return List(map(Code, self.parts.values()), self.parts)

    @property
    def r(self) -> Indexer:
        return self.as_list().r

    @property
    def rr(self) -> Indexer:
        return self.as_list().rr

    def __getitem__(self, key: str | SupportsIndex | slice) -> str:
        return Code(self.parts[key]) if isinstance(key, str) else super().__getitem__(key)


def _r_name(key: str) -> str:
    return key.rstrip("_").replace("_", ".")


@dataclass(frozen=True)
class _Origin:
    """Where in the user's code a call was made."""

    code: CodeType
    instruction: int
    function: str
    parameters: tuple[str, ...]
    data_arguments: frozenset[str]  # those that are shown by the caller's name for them, and not by their value

    def with_source_text(self, arguments: dict[str, str]) -> dict[str, str]:
        """The arguments with data shown as the source wrote it, and with any defaults that the source spells out."""
        written = self._written()
        from_source = {key for key in written if key in self.data_arguments or key not in arguments}
        as_r_spaces = {key: _respaced(text) for key, text in arguments.items() if key not in self.data_arguments}
        texts = arguments | as_r_spaces | {key: _deparse(written[key]) for key in from_source}
        return {key: texts[key] for key in self.parameters if key in texts}

    def _written(self) -> dict[str, ast.expr]:
        """The source of each argument, by its parameter. It is empty if the call's source cannot be found."""
        first, last, start, end = next(islice(self.code.co_positions(), self.instruction // 2, None))
        if first is None or last is None or start is None:
            return {}
        lines = [line.encode() for line in linecache.getlines(self.code.co_filename)[first - 1 : last]]
        try:
            lines[-1] = lines[-1][:end]
            node = ast.parse(b"".join(lines)[start:].decode(), mode="eval").body
        except (IndexError, SyntaxError, ValueError):
            return {}
        # Through map, partial or joblib, the user's call is of some other function.
        if not isinstance(node, ast.Call) or ast.unparse(node.func).rpartition(".")[2] != self.function:
            return {}
        starred = any(isinstance(argument, ast.Starred) for argument in node.args)
        named = {word.arg: word.value for word in node.keywords if word.arg}
        free = [name for name in self.parameters if name not in named]
        return named if starred else dict(zip(free, node.args, strict=False)) | named


@functools.cache
def _defaults(function: Callable[..., object]) -> dict[str, object]:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.name != "self" and p.kind is not p.VAR_KEYWORD}


def _equals_default(value: object, default: object) -> bool:
    return type(value) is type(default) and isinstance(value, str | float) and value == default


def _constant(key: str, value: object) -> str | None:
    """A plain value as R code. It is None for data, which is better shown by its name."""
    if isinstance(value, str):
        is_code = "~" in value or key in ("subset", "weights", "offset", "na_action")
        return " ".join(value.split()) if is_code else quoted(value)
    if value is None or isinstance(value, bool | np.bool_):
        return "NULL" if value is None else str(value).upper()
    if type(value) is int and abs(value) < _LEAST_SCIENTIFIC:
        return str(value)
    if isinstance(value, int | float | np.integer):
        return as_character(float(value))
    return None


def _as_written(code: str) -> str:
    """The code with each factor of a ``formulaic.Formula`` as its author wrote it."""
    return _PYTHON_FACTOR.sub(lambda found: found[1].replace('\\"', '"'), code)


def _respaced(code: str) -> str:
    try:
        return deparse(parse_expression(code), keep_integers=True)
    except FormulaError:
        return code


def variable_names(frame: FrameType, values: Mapping[str, object]) -> dict[str, str]:
    """For each value that the frame's code holds in a variable, that variable's name."""
    scope, code = frame.f_locals, frame.f_code
    known = {name: scope.get(name, frame.f_globals.get(name)) for name in code.co_names + code.co_varnames}
    by_identity = {id(unwrapped(value)): name for name, value in known.items()}
    return {key: by_identity[id(value)] for key, value in values.items() if id(value) in by_identity}


def _deparse(node: ast.expr) -> str:
    """An argument's source, with constants, lists, dicts and calls in R's spelling."""
    if isinstance(node, ast.Constant):
        return _constant("", node.value) or ast.unparse(node)
    if isinstance(node, ast.List | ast.Tuple):
        items = [_deparse(item) for item in node.elts]
        return f"c({', '.join(items if len(items) <= _MOST_ITEMS else [*items[:_MOST_ITEMS], '...'])})"
    if isinstance(node, ast.Dict) and all(isinstance(key, ast.Constant) for key in node.keys):
        pairs = zip(node.keys, node.values, strict=True)
        return f"list({', '.join(f'{ast.literal_eval(key)} = {_deparse(value)}' for key, value in pairs if key)})"
    if _is_of_r(node):
        return _r_name(node.attr)
    if isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute) and node.value.attr == "r":
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        subscripts = ["" if ast.unparse(part) == ":" else _deparse(part) for part in parts]
        return f"{_deparse(node.value.value)}[{', '.join(subscripts)}]"
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str):
        return f"{_deparse(node.value)}${backticked(node.slice.value)}"
    is_plain_call = isinstance(node, ast.Call) and (isinstance(node.func, ast.Name) or _is_of_r(node.func))
    if isinstance(node, ast.Call) and is_plain_call and all(word.arg for word in node.keywords):
        name = _deparse(node.func)
        items = [*map(_deparse, node.args), *(f"{word.arg} = {_deparse(word.value)}" for word in node.keywords)]
        return f"{'list' if name == 'dict' else name}({', '.join(items)})"
    return ast.unparse(node)


def _is_of_r(node: ast.expr) -> TypeGuard[ast.Attribute]:
    """Whether it is a name in the namespace ``r``, which R writes without the prefix."""
    return isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "r"


def _wrapped(text: str) -> str:
    """The call broken, as R breaks it, at the first comma or plus sign after each 60 characters."""
    lines, line = [], ""
    for word in text.split(" "):
        line += word + " "
        if len(line) > _BREAK_AFTER and word.endswith((",", "+")):
            lines.append(line)
            line = "    "
    return "\n".join([*lines, line[:-1]])
