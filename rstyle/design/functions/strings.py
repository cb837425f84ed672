"""Functions of text, each worked out once for every distinct value."""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from typing import Any

import numpy as np

from rstyle.design.evaluation.coercion import coded, common_length
from rstyle.design.functions.registry import r_function
from rstyle.errors import InputError
from rstyle.values.coded import Coded, relabelled
from rstyle.values.columns import Value, logical, text
from rstyle.values.tables import Table

_CLASSES = {"digit": "0-9", "lower": "a-z", "upper": "A-Z", "alpha": "a-zA-Z", "alnum": "a-zA-Z0-9", "blank": r" \t"}
_CLASSES |= {"space": r"\s", "punct": re.escape(string.punctuation), "xdigit": "0-9a-fA-F"}


def _edited(x: Any, edit: Callable[[str], str]) -> Coded:
    value = coded(x)
    return relabelled(value.codes, [edit(label) for label in value.levels])


def _tested(x: Any, test: Callable[[str], Any], missing: int = -1) -> Coded:
    value = coded(x)
    codes = value.spread([bool(test(label)) for label in value.levels], missing)
    return logical(codes == 1, codes < 0)


@r_function("toupper")
def _toupper(x: Any) -> Value:
    return _edited(x, str.upper)


@r_function("tolower")
def _tolower(x: Any) -> Value:
    return _edited(x, str.lower)


@r_function("trimws")
def _trimws(x: Any) -> Value:
    return _edited(x, lambda label: label.strip(" \t\r\n"))


@r_function("substr")
def _substr(x: Any, start: int, stop: int) -> Value:
    return _edited(x, lambda label: label[max(start, 1) - 1 : max(stop, 0)])


@r_function("substring")
def _substring(text: Any, first: int, last: int = 1_000_000) -> Value:
    return _substr(text, first, last)


@r_function("nchar")
def _nchar(x: Any) -> Value:
    value = coded(x)
    return value.spread([len(label) for label in value.levels], np.nan)


@r_function("startsWith")
def _starts_with(x: Any, prefix: str) -> Value:
    return _tested(x, lambda label: label.startswith(prefix))


@r_function("endsWith")
def _ends_with(x: Any, suffix: str) -> Value:
    return _tested(x, lambda label: label.endswith(suffix))


@r_function("grepl")
def _grepl(pattern: str, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> Value:
    return _tested(x, _compiled(pattern, ignore_case, fixed).search, missing=0)


def _enter_replacing(name: str, count: int) -> None:
    @r_function(name)
    def replacing(
        pattern: str, replacement: str, x: Any, ignore_case: bool = False, perl: bool = False, fixed: bool = False
    ) -> Value:
        compiled = _compiled(pattern, ignore_case, fixed)
        template = replacement.replace("\\", "\\\\") if fixed else replacement
        try:
            return _edited(x, lambda label: compiled.sub(template, label, count))
        except (re.error, IndexError) as error:
            raise InputError(f"invalid replacement {replacement!r}: {error}") from None


_enter_replacing("sub", 1)
_enter_replacing("gsub", 0)


def _compiled(pattern: str, ignore_case: bool, fixed: bool) -> re.Pattern[str]:
    if not fixed:
        pattern = re.sub(rf"\[:({'|'.join(_CLASSES)}):\]", lambda found: _CLASSES[found[1]], pattern)
    try:
        return re.compile(re.escape(pattern) if fixed else pattern, re.IGNORECASE if ignore_case else 0)
    except re.error as error:
        raise InputError(f"invalid regular expression {pattern!r}: {error}") from None


@r_function("rownames", "row.names")
def _row_names(x: Any) -> Value:
    if not isinstance(x, Table) or x.labels is None:
        raise InputError("only a data frame has row names")
    return text([str(label) for label in x.labels])


@r_function("paste")
def _paste(first: Any, *more: Any, sep: str = " ") -> Value:
    parts = [coded(value) for value in (first, *more)]
    n = common_length(*map(len, parts))
    codes, labels = np.zeros(n, np.int64), [""]
    for place, part in enumerate(parts):
        levels, joint = ("NA", *part.levels), sep if place else ""
        cells, codes = np.unique(codes * len(levels) + part.codes + 1, return_inverse=True)
        labels = [labels[cell // len(levels)] + joint + levels[cell % len(levels)] for cell in cells.tolist()]
    return relabelled(codes, labels)


@r_function("paste0")
def _paste0(first: Any, *more: Any) -> Value:
    return _paste(first, *more, sep="")
