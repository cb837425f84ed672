"""A way through numba that compiles a large kernel several times as quickly. Importing this package loads numba.

A lean kernel is ordinary Python on arrays and named tuples of arrays, with some restrictions. It allocates nothing, and
passes no argument by name. Its arrays are C-ordered with one or two dimensions, no index counts from the end, and
slices have no step.

numba has no public interface for most of this. Each part is kept for what it gains in a first logistic fit, whose
compilation takes so much longer without it:

    spans in place of arrays        38%
    optimising once, and lightly    36%, and 13% for skipping the passes over each function
    the short list of passes        31%
    remembering typed calls         22%
    not inlining inner kernels      19%
    the stand-ins for `range`, for `min` and `max`, and for squares: 10% each

References and fragments carry the rest, and cannot be left out singly.
"""

from rstyle.runtime.lean.pipeline import LeanCompiler, fragment
from rstyle.runtime.lean.references import type_of

__all__ = ["LeanCompiler", "fragment", "type_of"]
