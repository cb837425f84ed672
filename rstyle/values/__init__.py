"""R's values: vectors, factors, arrays, lists and data frames, with their operators, indexing and printout.

`vectors` has the classes and says how their cells are stored. `as_value` is the one way in from Python, and `simplify`
the one way out: inside rstyle every value is a `Vector` (or None, a function, a formula or a fit), while Python code
receives one plain element as a scalar. Other packages import what they need from here.
"""

from rstyle.values import brackets, one_column, printing, python_operators, reporting, scalars, to_python
from rstyle.values.coded import Coded, label_of, level_positions, relabelled
from rstyle.values.coercion import (
    as_bool,
    as_float,
    as_int,
    as_numbers,
    as_numeric_matrix,
    as_str,
    as_text,
    as_vector,
    concatenate,
    describe,
    highest_type,
    promote,
    recycle,
)
from rstyle.values.frame_assignment import assign, assign2, assign_name
from rstyle.values.from_python import as_value
from rstyle.values.indexing import dollar, drop_dimensions, extract, extract2, items_of, take_rows
from rstyle.values.making import (
    character,
    double,
    from_storage,
    integer,
    logical,
    matrix_of,
    missing_values,
    sequence,
)
from rstyle.values.masks import Mask
from rstyle.values.memory import LABEL_BYTES, require_memory
from rstyle.values.missing import NA_REAL, is_na_real, nan_as_na
from rstyle.values.operators import binary, unary
from rstyle.values.protocols import Language
from rstyle.values.scalars import FALSE, TRUE, Double, Integer, Logical, Position, Text
from rstyle.values.strictness import common_length, refuse_in_formula
from rstyle.values.subscripts import ALL, Subscript
from rstyle.values.to_python import each, simplify
from rstyle.values.vectors import (
    Array,
    DataFrame,
    Factor,
    List,
    Matrix,
    Names,
    Positions,
    RObject,
    Type,
    Vector,
    null,
    objects,
)

__all__ = [
    "ALL",
    "FALSE",
    "LABEL_BYTES",
    "NA_REAL",
    "TRUE",
    "Array",
    "Coded",
    "DataFrame",
    "Double",
    "Factor",
    "Integer",
    "Language",
    "List",
    "Logical",
    "Mask",
    "Matrix",
    "Names",
    "Position",
    "Positions",
    "RObject",
    "Subscript",
    "Text",
    "Type",
    "Vector",
    "as_bool",
    "as_float",
    "as_int",
    "as_numbers",
    "as_numeric_matrix",
    "as_str",
    "as_text",
    "as_value",
    "as_vector",
    "assign",
    "assign2",
    "assign_name",
    "binary",
    "brackets",
    "character",
    "common_length",
    "concatenate",
    "describe",
    "dollar",
    "double",
    "drop_dimensions",
    "each",
    "extract",
    "extract2",
    "from_storage",
    "highest_type",
    "integer",
    "is_na_real",
    "items_of",
    "label_of",
    "level_positions",
    "logical",
    "matrix_of",
    "missing_values",
    "nan_as_na",
    "null",
    "objects",
    "one_column",
    "printing",
    "promote",
    "python_operators",
    "recycle",
    "refuse_in_formula",
    "relabelled",
    "reporting",
    "require_memory",
    "scalars",
    "sequence",
    "simplify",
    "take_rows",
    "to_python",
    "unary",
]
