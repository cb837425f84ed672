"""The files in a package's ``data`` folder, read by the rules of R's ``data``, and the index of what they hold."""

import json
import re
import warnings
from pathlib import Path

from rstyle import values
from rstyle.base.objects.classes import class_of
from rstyle.datasets.index import INDEX_FILE, topic_of
from rstyle.datasets.readers import read_table, request_of
from rstyle.datasets.saved.placeholders import Placeholder
from rstyle.datasets.saved.r_values import r_variables
from rstyle.datasets.saved_objects import read_workspace
from rstyle.datasets.text_tables import Request, read_r_frame
from rstyle.errors import InputError, warn

_WORKSPACE = re.compile(r".+\.(rda|RData|rdata)")
_TEXT = re.compile(r".+\.(?:tab|txt|TXT|(?P<csv>csv|CSV))(\.gz|\.bz2|\.xz)?")


def is_data_file(name: str) -> bool:
    return bool(_WORKSPACE.fullmatch(name) or _TEXT.fullmatch(name))


def text_request(path: Path) -> Request | None:
    """How R's ``data`` reads a text file, or None for a saved workspace. As in R, a ``.csv`` has semicolons here."""
    text = _TEXT.fullmatch(path.name)
    if text is None:
        return None
    return request_of(read_table, {"file": path, "header": True, "sep": ";" if text["csv"] else "", "as_is": False})


def r_objects(path: Path) -> values.List:
    """The objects of a data file, by name."""
    if (request := text_request(path)) is not None:
        return values.List([read_r_frame(request)], [topic_of(path.name)])
    return r_variables(read_workspace(path))


def write_index(folder: Path) -> int:
    """List the objects of the folder's files, one to a line, and give their number."""
    found: dict[str, str] = {}
    # Where two files give one name, R takes the workspace before the text.
    for path in sorted(folder.iterdir(), key=lambda path: (not _WORKSPACE.fullmatch(path.name), path.name)):
        try:
            # Any warning about an object is given again when the user loads it.
            with warnings.catch_warnings(action="ignore"):
                objects = r_objects(path)
        except InputError as error:
            warn(f"{path.name} is left out: {str(error).replace(str(path), 'it')}")
            path.unlink()
            continue
        for name, value in zip(() if objects.names is None else objects.names, objects.data, strict=True):
            found.setdefault(name, json.dumps({"file": path.name, **_about(value)}))
    lines = [f"{json.dumps(name)}: {about}" for name, about in found.items()]
    (folder / INDEX_FILE).write_text("{\n" + ",\n".join(lines) + "\n}\n")
    return len(found)


def _about(value: values.RObject) -> dict[str, object]:
    if not isinstance(value, values.Vector):
        return {"kind": value.kind if isinstance(value, Placeholder) else "NULL", "shape": [], "columns": None}
    kind = "data.frame" if isinstance(value, values.DataFrame) else class_of(value)[0]
    columns = value.names.tolist() if value.type == "list" and value.names is not None else None
    return {"kind": kind, "shape": list(value.shape), "columns": columns}
