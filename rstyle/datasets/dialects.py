"""How a text file is split into fields, and the checks that it was split as its writer meant."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from rstyle.datasets.columns import is_number
from rstyle.errors import InputError

# R settles the number of columns from this many lines at the top.
_FIRST_LINES = 5
_READERS = {
    ";": ("semicolons", "read_csv2, or sep=';' if the decimal mark is a point"),
    "\t": ("tabs", "read_table with header=True and sep='\\t'"),
    ",": ("commas", "read_csv"),
    "|": ("bars", "read_csv with sep='|'"),
    "": ("spaces", "read_table"),
}
_SKIP_HINT = "if lines stand above the table, pass their number as skip="


@dataclass(frozen=True)
class Dialect:
    """The arguments of ``read_table`` that say how lines are split.

    An empty ``sep`` stands for runs of white space.
    """

    sep: str
    quote: str
    dec: str
    comment_char: str
    skip: int
    blank_lines_skip: bool

    def plain(self, text: str) -> str:
        """The text from the table's first line on, without comments, and quoted in the one way that pandas knows."""
        text = "".join(text.split("\n", self.skip)[self.skip :])
        marks = [*self.quote[1:], *self.comment_char, f'{self.sep} "' if self.sep else '\\"']
        if not any(mark in text for mark in marks):
            return text
        # R reads a quote inside a quoted field as "" if there is a separator, and as \" if fields are split at spaces.
        inside = "[^{0}]|{0}{0}" if self.sep else r"[^{0}\\]|\\."
        quoted = "|".join(f"{mark}(?:{inside.format(mark)})*+{mark}" for mark in map(re.escape, self.quote))
        start = f"(?<![^{re.escape(self.sep)}\n])( *)" if self.sep else r"(?<!\S)()"
        choices = [f"{start}({quoted})"] if self.quote else []
        choices += [f"{re.escape(mark)}[^\n]*" for mark in self.comment_char]
        return re.sub("|".join(choices), self._rewritten, text, flags=re.DOTALL) if choices else text

    def _rewritten(self, match: re.Match[str]) -> str:
        """The replacement for a match. A comment is removed, and a quoted field gets the first of the quote marks."""
        if match.lastindex is None:
            return ""
        own, usual = match[2][0], self.quote[0]
        content = match[2][1:-1].replace(own + own if self.sep else "\\" + own, own)
        return usual + match[1] + content.replace(usual, usual + usual) + usual

    def records(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """For each record of `plain` text, the number of the file's line on which it ends, and its fields."""
        # The csv module refuses a long field, and its limit can only be raised for the whole process.
        start, line_number = 0, self.skip
        while start < len(text):
            end = text.find("\n", start)
            end = len(text) if end < 0 else end
            line = text[start:end]
            if self.quote and self.quote[0] in line:
                fields, end = self._quoted_record(text, start)
            elif self.sep:
                fields = line.split(self.sep)
            else:
                fields = list(filter(None, line.replace("\t", " ").split(" ")))
            line_number += 1 + text.count("\n", start, end)
            start = end + 1
            if len(fields) > 1 or "".join(fields).strip():
                yield line_number, fields

    def _quoted_record(self, text: str, start: int) -> tuple[list[str], int]:
        """The fields of a record that has quotes, and so may span lines, and the place where it ends."""
        mark, pattern = self.quote[0], self._field_pattern
        fields = []
        while field := pattern.match(text, start):
            quoted, bare, separator = field.groups("")
            fields.append(quoted.replace(mark + mark, mark) + bare)
            start = field.end()
            if separator != self.sep or (not self.sep and text[start : start + 1] in ("", "\n")):
                break
        return fields, start

    @cached_property
    def _field_pattern(self) -> re.Pattern[str]:
        """Matches a field's quoted part, its bare part and the separator after it. Any of them may be absent."""
        mark, sep = re.escape(self.quote[0]), re.escape(self.sep)
        quoted = f"(?:{mark}((?:[^{mark}]++|{mark}{mark})*+){mark}?)?"
        return re.compile(f"{quoted}([^{sep}\n]*)({sep})?" if sep else f"[ \t]*{quoted}([^ \t\n]*)[ \t]*()")

    def first_records(self, text: str) -> list[list[str]]:
        return [fields for _, fields in islice(self.records(text), _FIRST_LINES)]


def check_separator(text: str, first: list[list[str]], dialect: Dialect) -> None:
    """Refuse text that ``dialect`` does not split into a table, if another separator does."""
    if len(first[0]) > 1 and _is_table(first):
        return
    for sep, (plural, reader) in _READERS.items():
        other = replace(dialect, sep=sep).first_records(text)
        # One column of decimal commas, or of phrases, is a table too.
        if sep == dialect.dec and is_number(first[0][0], sep):
            continue
        if not sep and sum(is_number(field, dialect.dec) for field in other[-1]) < 2:
            continue
        if len(other[0]) > len(first[0]) and _is_table(other):
            raise InputError(f"the fields of this file are separated by {plural}; use {reader}")


def _is_table(records: list[list[str]]) -> bool:
    widths = {len(fields) for fields in records[1:] or records}
    return len(widths) == 1 and widths.pop() - len(records[0]) in (0, 1)


def check_header(first: list[list[str]], dialect: Dialect) -> None:
    """Refuse a first line that does not name the columns below it. It may be one short, if the rows have names."""
    header, *body = first
    width = max(map(len, first))
    if width > len(header) + 1:
        raise InputError(f"more columns ({width}) than column names ({len(header)}); {_SKIP_HINT}")
    if (width > len(header) or not all(header[1:])) and _header_comes_later(body, width, dialect.dec):
        raise InputError(f"the first line, {header[0]!r}, seems to be a title above the columns' names; {_SKIP_HINT}")
    if width == len(header):
        return
    if any(len(fields) < width for fields in body):
        raise InputError(
            f"the header has {len(header)} fields, but only some of the first rows have {width}; "
            "put quotes around values that hold the separator"
        )
    if dialect.sep and not any(fields[-1] for fields in body):
        raise InputError(
            f"the rows end in {dialect.sep!r} but the header does not, which would shift every column; "
            "add one to the header, or name all the columns in col_names="
        )


def _header_comes_later(body: list[list[str]], width: int, dec: str) -> bool:
    """Whether the first full row is all text, and the next has numbers."""
    full = [fields for fields in body if len(fields) == width and all(fields[1:])]
    has_numbers = [any(is_number(field, dec) for field in fields) for fields in full if "NA" not in fields[1:]]
    return has_numbers[:2] == [False, True]


def check_widths(text: str, dialect: Dialect, width: int, fill: bool, records: slice) -> None:
    """Refuse the first record that has more fields than there are columns or, unless ``fill``, fewer."""
    for line, fields in islice(dialect.records(text), records.start, records.stop):
        if len(fields) > width:
            raise InputError(
                f"line {line} has {len(fields)} fields, but the table has {width} columns; "
                "put quotes around values that hold the separator"
            )
        if len(fields) < width and not fill:
            comment = f", and comment_char='' keeps {dialect.comment_char!r} as text" if dialect.comment_char else ""
            raise InputError(
                f"line {line} did not have {width} fields, but {len(fields)}; fill=True pads short lines{comment}"
            )
