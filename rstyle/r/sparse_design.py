"""The Matrix package's model matrix."""

from __future__ import annotations

import rstyle
from rstyle.base.fits import call_with_r_values
from rstyle.base.matrices.sparse import sparse
from rstyle.base.registry import r_function
from rstyle.values import RObject, as_vector


@r_function("sparse.model.matrix")
def _sparse_model_matrix(object: object, data: object = None, contrasts_arg: object = None) -> RObject:
    """The matrix of ``model_matrix`` as a sparse one, which has no further attributes."""
    return sparse(as_vector(call_with_r_values(rstyle.model_matrix, (object, data, contrasts_arg), {})))
