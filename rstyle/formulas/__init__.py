"""R's formulas: their terms, editing them, and evaluating what stands inside them.

- `algebra` expands a formula's text into `Terms`, and `editing` changes formulas.
- `evaluator` evaluates a model's variables in one of the `scopes`, and remembers what new data will need.
- `column_code` evaluates other code over a table's columns, as ``subset`` and ``with`` take it.
- `python_dialect` rewrites a ``formulaic.Formula``, which every public function then takes as a formula.
"""

from rstyle.formulas.code import Expression, Formula
from rstyle.formulas.column_code import evaluate
from rstyle.formulas.python_dialect import from_formulaic
from rstyle.formulas.terms import Terms, formula_lines, terms_of
from rstyle.runtime.arguments import FOREIGN_READERS

FOREIGN_READERS["formulaic.formula"] = from_formulaic

__all__ = ["Expression", "Formula", "Terms", "evaluate", "formula_lines", "terms_of"]
