"""Parsing a script's chunks, with the files that they ``source``, into plainer R."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rstyle.porter.analysis.naming import Namer
from rstyle.porter.analysis.rewriting import rewrite
from rstyle.porter.analysis.trees import is_call, made
from rstyle.porter.report import Chunk
from rstyle.syntax.nodes import Node, walk
from rstyle.syntax.scripts import SIZE_LIMIT, Script, parse_script

_MOST_SOURCED = 100


class Reading:
    """`folder` is where ``source`` looks for its files. With None, no file is read."""

    def __init__(self, chunks: Sequence[Chunk], folder: Path | None) -> None:
        self.folder = folder
        self.scripts = [parse_script(chunk.source, chunk.first_line) for chunk in chunks]
        self.files: dict[Node, Script] = {}
        """The file that each call of ``source`` reads."""
        for script in self.scripts:
            self._read_sources(script, ())
        everything = [*self.scripts, *self.files.values()]
        nodes = (node for script in everything for statement in script.statements for node in walk(statement))
        self.namer = Namer(name for node in nodes for name in _names_of(node))
        self.sourced: dict[Node, Script] = {}
        """The file that each block stands for."""
        self.statements = [[self._plainer(node) for node in script.statements] for script in self.scripts]

    def _read_sources(self, script: Script, open_files: tuple[Path, ...]) -> None:
        for node in script.statements:
            if self.folder is None or not is_call(node, "source") or len(self.files) >= _MOST_SOURCED:
                continue
            if [child.kind for child in node.children] != ["text"]:
                continue
            try:
                path = (self.folder / node.children[0].value).resolve()
                if path.suffix.lower() != ".r" or path in open_files or not path.is_file():
                    continue
                if path.stat().st_size <= SIZE_LIMIT:
                    self.files[node] = parse_script(path.read_text(encoding="utf-8"))
                    self._read_sources(self.files[node], (*open_files, path))
            except (OSError, ValueError):
                # The call stays as it is, and is then marked as not ported.
                continue

    def _plainer(self, node: Node) -> Node:
        if node not in self.files:
            return rewrite(node, self.namer.fresh)
        block = made(node, "block", node.children[0].value, *map(self._plainer, self.files[node].statements))
        self.sourced[block] = self.files[node]
        return block


def _names_of(node: Node) -> list[str]:
    if node.kind == "function":
        return [name for name in node.names if name is not None]
    if node.kind == "binary" and node.children[0].kind == "text":
        return [node.children[0].value]
    return [node.value] if node.kind in ("name", "call", "for") else []
