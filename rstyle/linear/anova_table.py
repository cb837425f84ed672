"""The table that ``anova``, ``add1`` and ``drop1`` return."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rstyle.results import Part, RFrame
from rstyle.rtext.coefficient_table import LEGEND, anova_text, stars
from rstyle.rtext.identifiers import make_names
from rstyle.rtext.terminal import printable
from rstyle.values import Vector, as_vector, character
from rstyle.values.printing import Style, printer
from rstyle.values.reporting import FROM_R_CLASS

_BROOM_NAMES = {
    "Df": "df",
    "LR Chisq": "statistic",
    "Chisq": "statistic",
    "F values": "statistic",
    "Sum Sq": "sumsq",
    "Sum of Sq": "sumsq",
    "Mean Sq": "meansq",
    "RSS": "rss",
    "Res.Df": "df.residual",
    "Resid. Df": "df.residual",
    "Deviance": "deviance",
    "Resid. Dev": "residual.deviance",
    "F": "statistic",
    "F value": "statistic",
}


class AnovaTable(RFrame):
    """An analysis of variance or deviance: a data frame that prints as R's does, under its ``heading``."""

    _metadata = ["heading", "models"]  # noqa: RUF012 (pandas' own convention)
    heading: str = ""
    models: tuple[str, ...] = ()  # the formulas, where each row is a model

    @classmethod
    def of(
        cls, columns: Mapping[str, ArrayLike], rows: list[str] | pd.Index, heading: str, models: Sequence[str] = ()
    ) -> "AnovaTable":
        """The table of those columns of numbers. ``heading`` is the text above it, without its last newline."""
        table = cls(np.array(list(columns.values()), dtype=float).T, index=rows, columns=list(columns))
        table.heading, table.models = heading, tuple(models)
        return table

    def __repr__(self) -> str:
        return self.print_text()

    def print_text(self, digits: int | None = None) -> str:
        if self.empty or any(dtype.kind not in "iuf" for dtype in self.dtypes):
            return super().__repr__()
        body = anova_text(self.to_numpy(dtype=float), self.index, [str(head) for head in self.columns], digits)
        return f"{printable(self.heading)}\n{body}" if self.heading else body

    def to_r_value(self) -> Vector:
        models = character(self.models) if self.models else None
        attributes = {"heading": character([self.heading]), "models": models}
        return super().to_r_value().with_attributes(attributes | {"class": character(["anova", "data.frame"])})

    @classmethod
    def from_r_value(cls, x: Vector) -> "AnovaTable":
        table = cls(x.to_pandas())
        if isinstance(table.index, pd.RangeIndex):
            table.index += 1
        table.heading = "\n".join(as_vector(x.attributes.get("heading")).strings())
        table.models = tuple(as_vector(x.attributes.get("models")).strings())
        return table

    def _tables(self) -> list[Part]:
        parts = starred_parts(self)
        return [self.heading, *parts] if self.heading else parts

    def tidy(self) -> RFrame:
        """The table with broom's column names, and its row labels in the column ``term``.

        Returns
        -------
        DataFrame
        """
        columns: dict[str, ArrayLike] = {"term": [self.models[row - 1] if self.models else row for row in self.index]}
        for head, column in self.items():
            columns[_broom_name(head)] = column.to_numpy()
        return RFrame(columns)


FROM_R_CLASS["anova"] = AnovaTable.from_r_value


@printer("anova")
def _anova_lines(x: Vector, style: Style) -> list[str]:
    return AnovaTable.from_r_value(x).print_text(style.digits).split("\n")


def starred_parts(table: RFrame) -> list[Part]:
    """The parts of a report on the table. If its last column has p-values, they get their stars and a legend."""
    shown = RFrame(table).copy()
    if shown.empty or not _is_p_value(shown.columns[-1]):
        return [shown]
    p_values = shown.iloc[:, -1].to_numpy(dtype=float)
    codes = stars(p_values)
    return [shown.assign(**{"": codes}), LEGEND] if "".join(codes).strip() else [shown]


def _broom_name(head: object) -> str:
    if _is_p_value(head):
        return "p.value"
    return _BROOM_NAMES.get(str(head)) or make_names([str(head)])[0]


def _is_p_value(head: object) -> bool:
    return str(head).startswith("Pr(")
