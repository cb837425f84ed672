"""What one path is fitted to: some of the rows, or for least squares on tall data their moments."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rstyle.design.lazy_matrix import DenseOrSparse
from rstyle.numerics.moments import Moments
from rstyle.penalized.solver import Options, Path, path_from_moments, path_from_rows

Advance = Callable[[int], object] | None


@dataclass(frozen=True, eq=False)
class MomentSample:
    moments: Moments
    responses: int | None  # None for the single response of the Gaussian family
    n_rows: int  # with those of weight zero, which R counts in its defaults

    @property
    def n_columns(self) -> int:
        return len(self.moments.mean) - (self.responses or 1)

    def solve(self, options: Options, advance: Advance = None) -> Path:
        return path_from_moments(self.moments, options, responses=self.responses, n_rows=self.n_rows, advance=advance)

    def only(self, columns: np.ndarray) -> "MomentSample":
        """The same rows with only these columns of x."""
        whole = self.moments
        kept = np.concatenate([columns, np.arange(self.n_columns, len(whole.mean))])
        moments = Moments(whole.rows, whole.weight, whole.mean[kept], whole.scatter[kept[:, None], kept])
        return MomentSample(moments, self.responses, self.n_rows)


@dataclass(frozen=True, eq=False)
class RowSample:
    x: DenseOrSparse
    y: np.ndarray | None
    family: Any  # as `path_from_rows` takes it
    weights: np.ndarray | None
    offset: np.ndarray | None
    rows: np.ndarray | None
    whole_x: Any = None  # that `only` cut x from

    @property
    def n_rows(self) -> int:
        return int(self.x.shape[0]) if self.rows is None else len(self.rows)

    @property
    def n_columns(self) -> int:
        return int(self.x.shape[1])

    def solve(self, options: Options, advance: Advance = None) -> Path:
        return path_from_rows(
            self.x,
            self.y,
            self.family,
            options,
            weights=self.weights,
            offset=self.offset,
            rows=self.rows,
            whole_x=self.whole_x,
            advance=advance,
        )

    def only(self, columns: np.ndarray) -> "RowSample":
        """The same rows with only these columns of x."""
        return replace(self, x=self.x[:, columns], whole_x=self.x)


Sample = MomentSample | RowSample
