"""What the files in a package's folder hold."""

import json
from dataclasses import asdict
from pathlib import Path

from rstyle.datasets.index import INDEX_FILE, Entry
from rstyle.datasets.saved.parser import tagged_items
from rstyle.datasets.saved.tree import Container, RObject
from rstyle.datasets.saved_objects import read_tree


def write_index(folder: Path) -> None:
    """List the objects of the folder's files, one to a line."""
    lines = []
    for path in sorted(folder.glob("*.rda")):
        for name, source in tagged_items(read_tree(path, is_workspace=True)).items():
            lines.append(f"{json.dumps(name)}: {json.dumps(asdict(_entry(path.name, source)))}")
    (folder / INDEX_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _entry(file: str, source: RObject | None) -> Entry:
    assert source is not None
    names = [name or "" for name in source.text_attribute("names")]
    return Entry(file, source.first_text("class") or source.type, [], names if isinstance(source, Container) else None)
