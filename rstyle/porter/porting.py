"""Porting a script: reading it, learning about it, writing each statement, and laying out the whole."""

from __future__ import annotations

import ast
import secrets
import warnings
from collections.abc import Sequence
from pathlib import Path

from rstyle.porter import layout
from rstyle.porter.analysis.facts import Facts
from rstyle.porter.analysis.rewriting import depth_of
from rstyle.porter.analysis.trees import is_call, written
from rstyle.porter.reading import Reading
from rstyle.porter.report import Chunk, Finding, Note, Origin, Port, PortedChunk
from rstyle.porter.writing import blocks, notes, variables
from rstyle.porter.writing import python as py
from rstyle.porter.writing.comments import Comments
from rstyle.porter.writing.context import PRINT, Context, Place, Unsupported
from rstyle.porter.writing.expressions import expression
from rstyle.porter.writing.statements import statement
from rstyle.runtime.arguments import public
from rstyle.syntax.nodes import Node, walk

Source = tuple[int, str]
"""The line and the text of an R statement."""


@public
def port(source: str) -> str:
    """Translate R code into Python that prints what R printed.

    R has no such function.

    Nothing is run, and no file is read. A statement that cannot be translated becomes ``r.not_ported(...)``, which
    raises ``NotPorted`` when it is reached. A name that the code never assigns is left for Python to supply.

    Parameters
    ----------
    source : str
        R code: one line, or a whole script of up to 10 MB.

    Returns
    -------
    str
        Python code, with the script's names, order and comments.

    Examples
    --------
    >>> from rstyle import port
    >>> print(port("x <- c(4, 8, 15); x[-1] / 2  # all but the first"))
    from rstyle import r
    <BLANKLINE>
    x = r.c(4, 8, 15)
    r.print(x.r[-1] / 2)  # all but the first
    """
    return port_chunks([Chunk(source)], allows_unknown_names=True).code


def port_script(source: str, folder: Path | None = None) -> Port:
    """Port a whole script. `folder` is where its calls of ``source`` look for files; with None they are not ported."""
    return port_chunks([Chunk(source)], folder)


def port_chunks(chunks: Sequence[Chunk], folder: Path | None = None, allows_unknown_names: bool = False) -> Port:
    """Port the chunks of one document, which run in order and share their variables.

    Raises `ScriptSyntaxError`, with the line and the column, if R could not read one of them.
    """
    reading = Reading(chunks, folder)
    if not chunks:
        return Port((), ())
    facts = Facts([node for statements in reading.statements for node in statements], reading.namer, reading.sourced)
    context = Context(facts, Comments(reading.scripts[0]), Place(facts.bindings.top), expression, statement)
    context.allows_unknown_names = allows_unknown_names
    codes, sources = [], []
    for script, statements in zip(reading.scripts, reading.statements, strict=True):
        context.comments = Comments(script)
        pieces = [_top_level(context, node) for node in statements]
        closing = layout.unparse(context.comments.up_to(len(script.source), may_trail=False))
        codes.append("".join(code for code, _ in pieces) + closing)
        sources.append([source for _, found in pieces for source in found])
    return Port(tuple(map(_with_origins, _laid_out(codes), sources)), tuple(context.findings), tuple(context.notes))


def _top_level(context: Context, node: Node) -> tuple[str, list[Source]]:
    """The code for one statement, and its source once for each Python statement that it has become."""
    comments = context.comments.before(node.start)
    context.preamble, count = [], len(context.findings)
    context.missing = None if any(map(_may_pass_over, walk(node))) else {}
    try:
        lines = blocks.commented(context, node, PRINT)
        code = layout.unparse(lines) if lines else ""
        if "nonlocal" in code or depth_of(node) > 15:
            with warnings.catch_warnings(action="ignore"):
                compile(code, "<port>", "exec", dont_inherit=True)
    except (RecursionError, MemoryError, SyntaxError):
        del context.findings[count:]
        context.missing = None
        lines = blocks.not_ported(context, node, Unsupported("Python cannot nest its statements in this way"))
        code = layout.unparse(lines)
    is_marked_whole = any(finding.statement == written(node) for finding in context.findings[count:])
    remarks = [] if is_marked_whole else _noted(context, node)
    opening = [*comments, *remarks, *_marks_for_missing(context, node, count), *context.preamble]
    statements = sum(not py.is_remark(line) for line in (*opening, *lines))
    return (layout.unparse(opening) if opening else "") + code, [(context.line_of(node), written(node))] * statements


def _may_pass_over(node: Node) -> bool:
    """Whether R may leave a part of this unrun, or survive an error in it."""
    is_choice = node.kind == "if" or (node.kind == "binary" and node.value in ("&&", "||"))
    return is_choice or is_call(node, "switch", "try", "tryCatch")


def _marks_for_missing(context: Context, node: Node, place: int) -> list[ast.stmt]:
    """A marked assignment for each variable that the user must supply. Its finding goes at `place` among the others."""
    lines: list[ast.stmt] = []
    findings = []
    for name, use in (context.missing or {}).items():
        reason = variables.missing_problem(use).reason
        findings.append(Finding(context.line_of(node), written(node), reason, None))
        mark = py.r_call("not_ported", py.constant(name), py.constant(reason))
        lines.append(py.assign(context.facts.namer.python_name(name), mark))
        context.marked_missing.add(name)
    context.findings[place:place] = findings
    return lines


def _noted(context: Context, node: Node) -> list[ast.stmt]:
    """Enter the statement's notes in the report, and give them as comments."""
    found = [
        Note(context.line_of(node if node in context.facts.sourced else call), written(call), text)
        for call, text in notes.notes_on(context, node)
    ]
    context.notes += dict.fromkeys(found)
    return [py.remark(f"# Note: {text}.") for text in dict.fromkeys(note.text for note in found)]


def _laid_out(codes: list[str]) -> list[str]:
    """The chunks, formatted as one file so that ruff starts once and sees every variable."""
    first = next((place for place, code in enumerate(codes) if _uses_r(code)), None)
    if first is not None:
        codes[first] = f"{layout.IMPORT}\n\n{codes[first]}"
    border = f"# {secrets.token_hex()}"
    whole = layout.formatted(f"\n{border}\n\n".join(codes))
    return [f"{code}\n" if (code := part.strip("\n")) else "" for part in whole.split(border)]


def _uses_r(code: str) -> bool:
    if code.startswith("r.") or "\nr." in code:
        # No string or comment goes on to a second line, so this spares parsing nearly every script.
        return True
    return "r." in code and any(isinstance(node, ast.Name) and node.id == "r" for node in ast.walk(ast.parse(code)))


def _with_origins(code: str, sources: list[Source]) -> PortedChunk:
    statements = [node for node in ast.parse(code).body if not isinstance(node, ast.ImportFrom)]
    lines = [min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) for node in statements]
    return PortedChunk(code, tuple(Origin(line, *source) for line, source in zip(lines, sources, strict=True)))
