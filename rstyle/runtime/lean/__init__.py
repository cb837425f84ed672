"""A way through numba that compiles a large kernel several times as quickly. Importing this package loads numba.

A lean kernel is ordinary Python on arrays and named tuples of arrays, with some restrictions. It allocates nothing, and
passes no argument by name. Its arrays are C-ordered with one or two dimensions, no index counts from the end, and
slices have no step.
"""

from rstyle.runtime.lean.pipeline import LeanCompiler, fragment
from rstyle.runtime.lean.references import type_of

__all__ = ["LeanCompiler", "fragment", "type_of"]
