"""R's regular expressions, both POSIX's and Perl's, as Python's."""

from __future__ import annotations

import functools
import itertools
import re
import unicodedata
import warnings
from collections.abc import Callable

from rstyle.errors import InputError
from rstyle.values import refuse_in_formula

_FIXED_CLASSES = {"digit": "0-9", "blank": r" \t", "space": r"\s", "xdigit": "0-9a-fA-F", "cntrl": r"\x00-\x1f\x7f"}
_CLASS_TESTS: dict[str, Callable[[str], bool]] = {
    "lower": str.islower,
    "upper": str.isupper,
    "alpha": str.isalpha,
    "alnum": str.isalnum,
    "punct": lambda character: unicodedata.category(character)[0] in "PS",
    "print": str.isprintable,
    "graph": lambda character: character.isprintable() and not character.isspace(),
}
_TOKEN = re.compile(r"\\Q.*?(?:\\E|\Z)|\\p\{\w+\}|\\.|\(\?<(?=\w)|.", re.DOTALL)
# In POSIX's brackets a backslash is an ordinary character.
_POSIX_BRACKET = re.compile(r"\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*+)\]")
_PERL_BRACKET = re.compile(r"\[(\^?)(\]?(?:\[:\w+:\]|\\.|[^\]])*+)\]")
_POSIX_TOKENS = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", "$": r"\Z"}
_PERL_TOKENS = {r"\h": r"[ \t]", r"\z": r"\Z", "(?<": "(?P<"}
_WORD_CHOICE = re.compile(r"(?:^|(?<=(?<!\\)\())[\w ]+(?:\|[\w ]+)+(?=\)|\Z)")


@functools.lru_cache(maxsize=256)
def compiled(pattern: str, ignore_case: bool = False, perl: bool = False, fixed: bool = False) -> re.Pattern[str]:
    if fixed:
        return re.compile(re.escape(pattern))
    flags = (re.IGNORECASE if ignore_case else 0) | (0 if perl else re.DOTALL)
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile(_translated(pattern, perl), flags)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"invalid regular expression {pattern!r}: {error}") from None


def _translated(pattern: str, perl: bool) -> str:
    if not perl:
        # POSIX takes the longest of the choices that match, where Python takes the first.
        pattern = _WORD_CHOICE.sub(lambda found: "|".join(sorted(found[0].split("|"), key=len, reverse=True)), pattern)
        # R lets a pattern begin as a file's wildcard does.
        pattern = pattern.removeprefix("*")
    pieces, place = [], 0
    while place < len(pattern):
        bracket = (_PERL_BRACKET if perl else _POSIX_BRACKET).match(pattern, place)
        found = bracket or _TOKEN.match(pattern, place)
        assert found is not None
        pieces.append(f"[{found[1]}{_members(found[2], perl)}]" if bracket else _token(found[0], perl))
        place = found.end()
    return "".join(pieces)


def _token(token: str, perl: bool) -> str:
    if token.startswith(r"\Q"):
        return re.escape(token[2:].removesuffix(r"\E"))
    if token.startswith(r"\p{"):
        return f"[{_class(token)}]"
    return (_PERL_TOKENS if perl else _POSIX_TOKENS).get(token, token)


def _members(members: str, perl: bool) -> str:
    special = r"\[:\w+:\]|\\p\{\w+\}|\\.|[\[\]]" if perl else r"\[:\w+:\]|[\\\[\]]"

    def member(found: re.Match[str]) -> str:
        text = found[0]
        return _class(text) if len(text) > 2 else text if len(text) == 2 else re.escape(text)

    return re.sub(special, member, members)


@functools.cache
def _class(code: str) -> str:
    r"""The members of ``[:alpha:]`` or of ``\p{Lu}``, as ranges."""
    name = code[2:-2] if code[0] == "[" else code[3:-1]
    if name in _FIXED_CLASSES:
        return _FIXED_CLASSES[name]
    test = _CLASS_TESTS.get(name, lambda character: unicodedata.category(character).startswith(name))
    runs = [list(run) for passes, run in itertools.groupby(map(chr, range(0x10000)), test) if passes]
    if not runs:
        raise re.error(f"unknown class {code}")
    return "".join(f"{re.escape(run[0])}-{re.escape(run[-1])}" for run in runs)


def matches(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """All matches as R finds them: unlike in Python, an empty one does not count right after another."""
    found: list[re.Match[str]] = []
    for match in pattern.finditer(text):
        if not found or match.end() > found[-1].end():
            found.append(match)
    return found


def replacer(replacement: str, pattern: re.Pattern[str], perl: bool, fixed: bool) -> Callable[[re.Match[str]], str]:
    r"""What a match becomes. ``\1`` is its first group. With `perl`, ``\U`` and ``\L`` change the case."""
    if fixed or "\\" not in replacement:
        return lambda match: replacement
    cases: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str}
    steps: list[tuple[str | int, Callable[[str], str]]] = []
    case = cases["E"]
    for escape, plain in re.findall(r"\\(.?)|([^\\]+)", replacement, re.DOTALL):
        if perl and escape in cases:
            case = cases[escape]
        elif escape.isdecimal() and int(escape) > pattern.groups:
            refuse_in_formula(f"invalid replacement {replacement!r}: the pattern has no group {escape}")
        else:
            steps.append((int(escape) if escape.isdecimal() and escape != "0" else escape or plain, case))
    return lambda match: "".join(part if isinstance(part, str) else case(match[part] or "") for part, case in steps)
