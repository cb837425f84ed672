"""A copy of a script's folder, in which the script can run without changing the user's files."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from rstyle.errors import InputError
from rstyle.porter.analysis.trees import unqualified
from rstyle.porter.reading import Reading
from rstyle.porter.translation import Translation
from rstyle.syntax.nodes import Node, walk

# Of a folder that is larger than this, only the files that the script names are copied.
_MOST_FILES, _MOST_BYTES = 2000, 200_000_000
_READERS = ("read", "load", "source", "setwd", "file.exists", "list.files", "scan")
_WRITERS = (
    "write",
    "save",
    "sink",
    "dump",
    "file.",
    "unlink",
    "pdf",
    "png",
    "jpeg",
    "svg",
    "tiff",
    "bmp",
    "dev.",
    "ggsave",
)


class Surroundings:
    """The files that a script may read. Raises if it may write to one that no copy can stand for."""

    def __init__(self, translation: Translation) -> None:
        self.folder = translation.path.parent.resolve()
        reading = Reading(translation.chunks, self.folder)
        scripts = [*reading.scripts, *reading.files.values()]
        nodes = [node for script in scripts for statement in script.statements for node in walk(statement)]
        _refuse_full_paths(nodes)
        texts = {node.value for node in nodes if node.kind == "text" and node.value.isprintable()}
        self.named = [Path(os.path.normpath(self.folder / text)) for text in texts if not os.path.isabs(text)]

    def copy_to(self, root: Path) -> Path:
        """Copy the files under `root` with their whole paths, so that ``../data.csv`` works too; give the folder."""

        def mirrored(path: Path) -> Path:
            return root / path.relative_to(path.anchor)

        mirrored(self.folder).mkdir(parents=True)
        for path in {*_small_tree(self.folder), *self.named}:
            if os.path.isdir(path.parent):
                mirrored(path.parent).mkdir(parents=True, exist_ok=True)
            if os.path.isdir(path):
                mirrored(path).mkdir(exist_ok=True)
            elif os.path.isfile(path) and os.access(path, os.R_OK):
                # A link is copied as its contents, or writing to it would reach the original.
                shutil.copyfile(path, mirrored(path))
        return mirrored(self.folder)


def _small_tree(folder: Path) -> list[Path]:
    paths, size = [], 0
    for path in _visible(folder):
        paths.append(path)
        size += os.path.getsize(path) if os.path.isfile(path) else 0
        if len(paths) > _MOST_FILES or size > _MOST_BYTES:
            return []
    return paths


def _visible(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(parent, name) for name in (*folders, *files))


def _refuse_full_paths(nodes: list[Node]) -> None:
    calls = [node for node in nodes if node.kind == "call"]
    readers = {call for call in calls if unqualified(call.value).startswith(_READERS)}
    if not any(_may_write(call) for call in calls if call not in readers):
        return
    only_read = {child for call in readers for child in call.children}
    for node in nodes:
        if node.kind == "text" and node not in only_read and _is_full_path(node.value):
            raise InputError(
                f"the script may write to {node.value!r}, outside the scratch copy in which it is checked; "
                "make that path relative to the script's folder"
            )


def _may_write(call: Node) -> bool:
    name = unqualified(call.value)
    return (name.startswith(_WRITERS) and name != "file.path") or name == "file" or "file" in call.names


def _is_full_path(text: str) -> bool:
    """Whether text leads into a folder of this machine, as the "/out.csv" that is pasted to a folder does not."""
    path = Path(text)
    if text.startswith(("~/", "~\\")):
        return True
    return path.is_absolute() and len(path.parts) > 1 and os.path.exists(Path(*path.parts[:2]))
