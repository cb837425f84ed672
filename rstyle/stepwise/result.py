"""The results of ``step`` and ``stepAIC``: ordinary fits that also carry the path that led to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from rstyle.linear import AnovaTable, GeneralizedLinearModel, LinearModel
from rstyle.linear.estimates import LinearFit
from rstyle.results import Part, RFrame, RMatrix
from rstyle.rtext.terminal import printable
from rstyle.stepwise.search import PathEntry
from rstyle.stepwise.text import path_text
from rstyle.values import DataFrame, Vector, as_vector, character
from rstyle.values.printing import Style, printer


class Path(RFrame):
    """The models that a search passed through, a row each."""

    _metadata = ["heading"]  # noqa: RUF012 (pandas' own convention)
    heading: str = ""

    @classmethod
    def of(cls, entries: Sequence[PathEntry], criterion_name: str, heading: str) -> "Path":
        """Only the path of ``stepAIC`` has a heading. In that path, as in R, ``Df`` has no sign."""
        changes, df, deviances, criteria, _ = zip(*entries, strict=True)
        df_change = np.diff(df, prepend=np.nan)
        columns = {
            "Step": changes,
            "Df": np.abs(df_change) if heading else df_change,
            "Deviance": np.where(df_change == 0, 0.0, np.abs(np.diff(deviances, prepend=np.nan))),
            "Resid. Df": df,
            "Resid. Dev": deviances,
            criterion_name: criteria,
        }
        path = cls(columns, index=pd.RangeIndex(1, len(entries) + 1))
        path.heading = heading
        return path

    def __repr__(self) -> str:
        return super().__repr__() if self.empty else printable(path_text(self, self.heading))

    def to_r_value(self) -> Vector:
        if not self.heading:
            return super().to_r_value()
        attributes = {"heading": character([self.heading]), "class": character(["Anova", "data.frame"])}
        return super().to_r_value().with_attributes(attributes)

    def _tables(self) -> list[Part]:
        return [self.heading, self] if self.heading else [self]


@printer("Anova")
def _path_lines(x: Vector, style: Style) -> list[str]:
    assert isinstance(x, DataFrame)
    heading = "\n".join(as_vector(x.attributes.get("heading")).strings())
    return path_text(pd.DataFrame(x.to_pandas()).set_axis(x.row_labels()), heading).split("\n")


@dataclass(frozen=True, eq=False, repr=False)
class _Selected:
    """As in R, the component ``anova`` is the path, while ``anova(fit)`` is still the analysis of the final model."""

    path: Path
    keep: RFrame | None

    @property
    def anova(self) -> Path:
        return self.path

    def _anova(self, *others: LinearFit, **options: object) -> AnovaTable:
        return super().anova(*others, **options)  # type: ignore[misc, no-any-return]

    def keys(self) -> list[str]:
        added = ["anova"] if self.keep is None else ["anova", "keep"]
        return [*super().keys(), *added]  # type: ignore[misc]


@dataclass(frozen=True, eq=False, repr=False)
class SelectedLinearModel(_Selected, LinearModel):  # type: ignore[misc]
    """An ``lm`` that a search chose, with the further components ``anova`` (the path) and ``keep``."""


@dataclass(frozen=True, eq=False, repr=False)
class SelectedGlm(_Selected, GeneralizedLinearModel):  # type: ignore[misc]
    """A ``glm`` that a search chose, with the further components ``anova`` (the path) and ``keep``."""


def selected(fit: LinearFit, path: Path, kept: Sequence[object] | None) -> SelectedLinearModel | SelectedGlm:
    kind = SelectedLinearModel if isinstance(fit, LinearModel) else SelectedGlm
    parts = {field.name: getattr(fit, field.name) for field in fields(fit)}
    parts.update(path=path, keep=None if kept is None else _kept_table(kept))
    return kind(**parts)


def _kept_table(kept: Sequence[object]) -> RFrame:
    """A column for each model and a row for each item that was kept of it."""
    table = pd.concat([_items(value) for value in kept], axis=1, ignore_index=True)
    return RMatrix(table) if all(dtype.kind in "biuf" for dtype in table.dtypes) else RFrame(table)


def _items(value: object) -> pd.Series:
    labels, items = None, [value]
    if isinstance(value, Mapping | pd.Series):
        labels, items = list(value.keys()), [item for _, item in value.items()]
    elif isinstance(value, list | tuple) or (np.iterable(value) and np.asarray(value).ndim == 1):
        items = list(value)
    # Filled one by one, so that an item which is itself a vector or a table stays whole.
    return pd.Series(np.fromiter(items, object, len(items)), index=labels).infer_objects()
