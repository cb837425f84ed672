"""What pls prints."""

from collections.abc import Iterable, Sequence

import pandas as pd

from rstyle.components.cross_validation import Validation
from rstyle.results import Call
from rstyle.rtext.layout import columns_of, matrix_text, vector_text

VALIDATION_TITLE = "VALIDATION: RMSEP"
TRAINING_TITLE = "TRAINING: % variance explained"

_ALGORITHMS = {
    "svdpc": "singular value decomposition",
    "kernelpls": "kernel",
    "widekernelpls": "wide kernel",
    "simpls": "simpls",
    "oscorespls": "orthogonal scores",
}


def size_names(sizes: Iterable[int]) -> list[str]:
    return [f"{size} comps" for size in sizes]


def component_names(numbers: Iterable[int]) -> list[str]:
    return [f"Comp {number}" for number in numbers]


def heading(method: str, validation: Validation | None) -> str:
    model = "Principal component" if method == "svdpc" else "Partial least squares"
    first = f"{model} regression, fitted with the {_ALGORITHMS[method]} algorithm."
    return first if validation is None else f"{first}\n{segments_line(validation)}"


def segments_line(validation: Validation) -> str:
    return f"Cross-validated using {len(validation.segments.parts)} {validation.segments.kind} segments."


def one_line(call: Call) -> str:
    return str(call).replace("\n", "")


def summary_heading(rows: int, predictors: int, responses: int, method: str, ncomp: int) -> str:
    return (
        f"Data: \tX dimension: {rows} {predictors} \n\tY dimension: {rows} {responses}\n"
        f"Fit method: {method}\nNumber of components considered: {ncomp}"
    )


def left_out_lines(count: int) -> list[str]:
    """The line that counts the rows left out. As in pls, it also counts those outside a ``subset`` as missing."""
    return [f"({count} observations deleted due to missingness)"] if count > 0 else []


def table_text(table: pd.DataFrame, digits: int, gap: int) -> str:
    return matrix_text(columns_of(table), table.index, table.columns, digits=digits, gap=gap)


def assessment_text(tables: Sequence[tuple[str, pd.DataFrame]], digits: int, gap: int) -> str:
    """A table for each response, under its name if there are several."""
    if len(tables) == 1:
        return _dropped_text(tables[0][1], digits, gap)
    return "\n".join(f"\nResponse: {name} \n{_dropped_text(table, digits, gap)}" for name, table in tables)


def _dropped_text(table: pd.DataFrame, digits: int, gap: int) -> str:
    """R prints a single row or column as a vector, and a single cell without a name."""
    if min(table.shape) > 1:
        return table_text(table, digits, gap)
    longer_axis = table.columns if len(table) == 1 else table.index
    names = None if table.size == 1 else longer_axis
    return vector_text(table.to_numpy().ravel(), names, digits, gap=gap)
