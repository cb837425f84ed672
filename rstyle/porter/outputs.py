"""A ported file as the text of a Python script or of a Jupyter notebook."""

from __future__ import annotations

import re

from rstyle.porter import layout
from rstyle.porter.chunk_options import Options
from rstyle.porter.documents import Code, Prose
from rstyle.porter.translation import Cell, Translation, is_document
from rstyle.porter.writing import python as py

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def as_script(translation: Translation) -> str:
    """The code, with a document's prose, and its chunks that do not run, as comments."""
    if not is_document(translation.path):
        return translation.ported[0].code
    pieces = [_code(cell) if cell.python else _commented(_markdown(cell.part)) for cell in translation.cells]
    return "\n\n".join(piece for piece in (_import(translation), *pieces) if piece) + "\n"


def as_notebook(translation: Translation) -> str:
    # A port to a script need not wait for this import.
    import nbformat
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    cells = []
    for cell in translation.cells:
        if cell.python is None or isinstance(cell.part, Prose):
            cells.append(new_markdown_cell(_markdown(cell.part)))
        elif code := _code(cell):
            cells.append(new_code_cell(code, metadata=_metadata(cell.part.options)))
    if opening := _import(translation):
        first = next(place for place, cell in enumerate(cells) if cell.cell_type == "code")
        cells.insert(first, new_code_cell(opening))
    for number, cell in enumerate(cells, 1):
        # nbformat's own are random, and porting twice should give the same file.
        cell.id = f"cell-{number}"
    notebook = new_notebook(cells=cells, metadata={"kernelspec": _KERNEL, "language_info": {"name": "python"}})
    return f"{nbformat.writes(notebook)}\n"


def _import(translation: Translation) -> str:
    return layout.IMPORT * any(chunk.code.startswith(layout.IMPORT) for chunk in translation.ported)


def _code(cell: Cell) -> str:
    return "" if cell.python is None else cell.python.code.removeprefix(layout.IMPORT).strip("\n")


def _markdown(part: Prose | Code) -> str:
    text = part.text.strip("\n")
    if isinstance(part, Prose):
        return text
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    language = part.language if part.language.isalnum() else ""
    return f"This chunk is not run:\n\n{fence}{language}\n{text}\n{fence}"


def _commented(text: str) -> str:
    return layout.unparse([py.remark(f"# {line}".rstrip()) for line in text.split("\n")]).strip("\n")


def _metadata(options: Options) -> dict[str, object]:
    """knitr's options, in the words that Jupyter has for them."""
    is_left_out = options.get("include") is False
    hides_results = options.get("results") in ("hide", False) or options.get("output") is False
    hidden = {
        "source_hidden": is_left_out or options.get("echo") is False,
        "outputs_hidden": is_left_out or hides_results,
    }
    metadata: dict[str, object] = {}
    if any(hidden.values()):
        metadata["jupyter"] = hidden
    if options.get("error") is True:
        metadata["tags"] = ["raises-exception"]
    return metadata
