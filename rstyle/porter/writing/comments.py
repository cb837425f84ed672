"""Handing out a script's comments and blank lines, in order, as its statements are written."""

from __future__ import annotations

import ast

from rstyle.porter.writing import python as py
from rstyle.syntax.scripts import Script


class Comments:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.given = 0
        self.last_line: int | None = None
        """The line on which the last statement or comment ended."""

    def before(self, place: int) -> list[ast.stmt]:
        """The comments that are left before a statement, with the blank lines among and after them."""
        return [*self.up_to(place), *self._gap(place)]

    def up_to(self, place: int, may_trail: bool = True) -> list[ast.stmt]:
        remarks: list[ast.stmt] = []
        source, comments = self.script.source, self.script.comments
        while self.given < len(comments) and (comment := comments[self.given]).start < place:
            self.given += 1
            code_before = source[source.rfind("\n", 0, comment.start) + 1 : comment.start].strip()
            if not (comment.start == 0 and comment.value.startswith("#!")):
                is_trailing = may_trail and bool(code_before)
                remarks += [*self._gap(comment.start), py.remark(comment.value, is_trailing)]
        return remarks

    def after(self, end: int, may_trail: bool) -> list[ast.stmt]:
        """The comment at the end of a statement's last line, if nothing else stands between them."""
        self.last_line = max(self.last_line or 0, self.script.line_of(end))
        if self.given == len(self.script.comments):
            return []
        start = self.script.comments[self.given].start
        is_on_line = start >= end and self.script.line_of(start) == self.script.line_of(end)
        return (
            self.up_to(start + 1, may_trail) if is_on_line and not self.script.source[end:start].strip(" \t;") else []
        )

    def _gap(self, place: int) -> list[ast.stmt]:
        line, last_line = self.script.line_of(place), self.last_line
        if last_line is not None and line <= last_line:
            return []
        self.last_line = line
        index = line - self.script.first_line
        starts = self.script.line_starts
        follows_blank = index > 0 and not self.script.source[starts[index - 1] : starts[index]].strip()
        return [py.remark("")] if follows_blank and last_line is not None else []
