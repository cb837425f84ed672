"""From a formula and data, or from (x, y), to the numbers that a fit needs.

A formula goes through named stages, each in its own module:

1. `syntax` parses the text, and `algebra` expands it into `Terms`.
2. `frames` evaluates the variables on all rows, with `evaluation` and the R functions of `functions`.
3. `selection` drops rows: the subset, then the incomplete ones.
4. `coding` learns the levels, and lays out the columns of each term.
5. `formula_design` freezes what was learnt; new data is encoded by replaying it.
6. `filling` writes the matrix, dense or sparse.

`building.build_model` runs them in that order, and `matrix_input.matrix_model` is its counterpart for (x, y).
"""

from rstyle.design.base import Design, NewRows
from rstyle.design.building import build_model
from rstyle.design.factors import factor, relevel
from rstyle.design.frames import as_frame
from rstyle.design.matrices import model_frame, model_matrix
from rstyle.design.matrix_input import matrix_model, numbered_names
from rstyle.design.model_data import ModelData
from rstyle.formulas.editing import formula, update, updated_formula
from rstyle.formulas.terms import Terms, formula_lines, terms_of

__all__ = [
    "Design",
    "ModelData",
    "NewRows",
    "Terms",
    "as_frame",
    "build_model",
    "factor",
    "formula",
    "formula_lines",
    "matrix_model",
    "model_frame",
    "model_matrix",
    "numbered_names",
    "relevel",
    "terms_of",
    "update",
    "updated_formula",
]
