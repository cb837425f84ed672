"""From a formula and data, or from (x, y), to the numbers that a fit needs.

A formula goes through named stages, each in its own module:

1. The package `syntax` parses the text, and `formulas` expands it into `Terms`.
2. `frames` evaluates the variables on all the rows.
3. `selection` drops the rows outside the subset, and then the incomplete ones.
4. `coding` learns the factors' levels, and lays out the columns of each term.
5. `formula_design` freezes what was learnt, so that new data can be encoded in the same way.
6. `filling` writes the matrix, which is dense or sparse.

`building.build_model` runs the stages in that order. For (x, y), its counterpart is `matrix_input.matrix_model`.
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
