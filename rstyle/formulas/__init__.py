"""R's formulas: their terms, editing them, and evaluating what stands inside them.

- `algebra` expands a formula's text into `Terms`, and `editing` changes formulas.
- `evaluator` evaluates a model's variables in one of the `scopes`, and remembers what new data will need.
- `column_code` evaluates other code over a table's columns, as ``subset`` and ``with`` take it.
"""

from rstyle.formulas.code import Expression, Formula
from rstyle.formulas.column_code import evaluate
from rstyle.formulas.terms import Terms, formula_lines, terms_of

__all__ = ["Expression", "Formula", "Terms", "evaluate", "formula_lines", "terms_of"]
