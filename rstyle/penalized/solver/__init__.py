"""The elastic-net path on arrays, for every family. Importing this package does not load numba."""

from rstyle.penalized.solver.observations import column_major
from rstyle.penalized.solver.paths import path_from_moments, path_from_rows
from rstyle.penalized.solver.records import FamilyName, Likelihood, Options, Path, Status
from rstyle.penalized.solver.routes import prefers_moments
from rstyle.penalized.solver.sparse_moments import DenseRows, sparse_moments

__all__ = [
    "DenseRows",
    "FamilyName",
    "Likelihood",
    "Options",
    "Path",
    "Status",
    "column_major",
    "path_from_moments",
    "path_from_rows",
    "prefers_moments",
    "sparse_moments",
]
