"""A matrix of loadings."""

import numpy as np

from rstyle.results import RMatrix
from rstyle.rtext.layout import matrix_text
from rstyle.rtext.numbers import format_numbers
from rstyle.values import Vector, character
from rstyle.values.printing import Style, printer


class Loadings(RMatrix):
    """Loadings, which print as R's do: to three places, without the small ones, above their sums of squares."""

    @property
    def _constructor(self) -> type[RMatrix]:
        return RMatrix

    def to_r_value(self) -> Vector:
        return super().to_r_value().with_attributes({"class": character(["loadings"])})

    def __repr__(self) -> str:
        values = self.to_numpy()
        cells = np.reshape(format_numbers(values.round(3)), values.shape)
        cells[np.abs(values) < 0.1] = " " * len(cells[0, 0])
        shares = (values**2).sum(axis=0) / len(values)
        totals = {"SS loadings": shares * len(values), "Proportion Var": shares}
        if len(shares) > 1:
            totals["Cumulative Var"] = shares.cumsum()
        total_columns = list(np.array(list(totals.values())).round(3).T)
        body = matrix_text(list(cells.T), self.index, self.columns, quote=False)
        return f"\nLoadings:\n{body}\n\n{matrix_text(total_columns, list(totals), self.columns)}"


@printer("loadings")
def _loadings_lines(x: Vector, style: Style) -> list[str]:
    return repr(Loadings(x.to_pandas())).split("\n")
