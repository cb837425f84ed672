"""Model data whose rows stay in the partitions of a Dask DataFrame."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, NoReturn

import numpy as np
import pandas as pd

from rstyle.design.assembly import assemble
from rstyle.design.coding import FactorShape
from rstyle.design.formula_design import FormulaDesign
from rstyle.design.frames import WEIGHTS, Frame
from rstyle.design.model_data import Folds, ModelData
from rstyle.design.partitioned.passes import reduce_partitions
from rstyle.design.partitioned.rowwise import Recipe
from rstyle.errors import InputError, suggestion
from rstyle.numerics.moments import Moments
from rstyle.numerics.triangle import Triangle
from rstyle.runtime.arguments import fold_numbers
from rstyle.values.coded import Coded
from rstyle.values.columns import take

_MOST_FOLDS = 1000


def _refuse_rows(model: Any) -> NoReturn:
    raise InputError(
        "this needs the rows, and those of a Dask DataFrame are not in memory. Such a fit has no residuals, fitted "
        "values, influence measures, diagnostic plots or augment, and predict needs newdata; glm, pcr, plsr, "
        "rank_predictors, refit on part of a factor, glmnet's other families, keep=True, grouped=False and "
        "type_measure='mae' need data.compute() or a sample"
    )


class PartitionedModel(ModelData):
    """Gives what `ModelData` gives without its rows, each in one pass over the partitions."""

    in_memory: ClassVar[bool] = False
    design: FormulaDesign
    recipe: Recipe
    data: Any

    x = response = selection = property(_refuse_rows)  # type: ignore[assignment]

    def __init__(self, design: FormulaDesign, response_name: str, recipe: Recipe, data: Any) -> None:
        # Shallow, so that a column assigned to the caller's frame later is not seen by later passes.
        vars(self).update(design=design, response_name=response_name, recipe=recipe, data=data.copy(), _counts=None)

    def __getstate__(self) -> dict[str, Any]:
        """A Dask graph may hold the whole table that it was made from, so a pickle goes without the data."""
        self._partition_rows()
        return vars(self) | {"data": None, "_log_weight_sum": self.log_weight_sum()}

    def __repr__(self) -> str:
        return f"PartitionedModel({self.design.formula!r})"

    @property
    def weights(self) -> None:  # type: ignore[override]
        return None if self.recipe.given["weights"] is None else _refuse_rows(self)

    @property
    def offset(self) -> None:  # type: ignore[override]
        return _refuse_rows(self) if self.recipe.given["offset"] is not None or self.design.terms.offsets else None

    @property
    def n_rows(self) -> int:
        return sum(self._partition_rows())

    @property
    def n_omitted(self) -> int:
        self._partition_rows()
        return int(vars(self)["_omitted"])

    def as_subset(self) -> str:
        complete = f"complete.cases({', '.join(self.design.terms.variables)})"
        return complete if self.recipe.given["subset"] is None else f"({self.recipe.given['subset']}) & {complete}"

    def log_weight_sum(self) -> float:
        if self.data is None:
            return float(vars(self)["_log_weight_sum"])
        if self.recipe.given["weights"] is None:
            return 0.0
        return float(self._pass(ModelData.log_weight_sum, sum))

    def moments(self) -> Moments:
        return self._pass(ModelData.moments, Moments.merge)

    def triangle(self) -> Triangle:
        return self._pass(ModelData.triangle, Triangle.merge)

    def predictor_triangle(self) -> Triangle:
        return self._pass(ModelData.predictor_triangle, Triangle.merge)

    def fold_moments(self, folds: Folds) -> list[Moments]:
        return self._by_fold(ModelData.fold_moments, Moments.merge, folds)

    def fold_triangles(self, folds: Folds) -> list[Triangle]:
        return self._by_fold(ModelData.fold_triangles, Triangle.merge, folds)

    def fold_sizes(self, folds: Folds) -> np.ndarray:
        if isinstance(folds, str):
            return np.array(self._by_fold(ModelData.fold_sizes, sum, folds))
        return super().fold_sizes(folds)

    def align(self, values: Any, name: str) -> np.ndarray:
        array = np.asarray(values) if not hasattr(values, "dask") else np.empty(0)
        if array.shape != (self.n_rows,):
            raise InputError(f"with a Dask DataFrame, {name} must name a column, or have a value for each kept row")
        return array

    def _partition_rows(self) -> list[int]:
        if vars(self)["_counts"] is None:
            self._pass(bool, any)
        return vars(self)["_counts"]

    def _by_fold(self, method: Callable[..., Any], merge: Callable[..., Any], folds: Folds) -> list[Any]:
        """The merged ``method(partition's model, its folds)``; `folds` is a column's name, or a number for each row."""
        merge_folds = partial(_merge_by_fold, merge)
        if isinstance(folds, str):
            if folds not in self.recipe.columns:
                raise InputError(f"foldid names no column of the data{suggestion(folds, self.recipe.columns)}")
            return self._pass(partial(_on_fold_column, method, folds), merge_folds, column=folds)
        slices = np.split(folds.astype(np.min_scalar_type(folds.max())), np.cumsum(self._partition_rows())[:-1])
        return self._pass(method, merge_folds, extras=slices)

    def _pass(self, method: Callable[..., Any], merge: Callable[..., Any], column: str = "", extras: Any = None) -> Any:
        """The merged ``method(partition's model)``. Every pass counts the rows on its way."""
        if self.data is None:
            raise InputError("a pickled fit keeps no Dask DataFrame; give it again with update(fit, data=...)")
        summarise = partial(_summarise, self.recipe, self.design, method)
        tally = reduce_partitions(self.data, {*self.recipe.names(), column}, summarise, partial(_merge, merge), extras)
        if not any(tally.rows):
            raise InputError("there are no rows to fit: none is complete, or subset chooses none")
        if not tally.has_weight:
            raise InputError("weights are all zero; at least one row must count")
        vars(self).update(_counts=tally.rows, _omitted=tally.omitted)
        return tally.value


@dataclass(frozen=True)
class _Tally:
    rows: list[int]  # kept in each partition
    omitted: int
    value: Any  # None where no rows were kept
    has_weight: bool = False


def _summarise(
    recipe: Recipe, design: FormulaDesign, method: Callable[..., Any], rows: pd.DataFrame, *extra: Any
) -> _Tally:
    frame = recipe.frame(rows) if len(rows) else None
    if frame is None or not frame.selection.count:
        return _Tally([0], 0 if frame is None else len(frame.selection.omitted), None)
    for i in recipe.terms.predictors:
        if isinstance(frame.values[i], Coded) != isinstance(design.shapes.get(i), FactorShape):
            raise InputError(f"{frame.names[i]!r} holds numbers in some partitions and text or logicals in others")
    has_weight = _has_weight(frame)
    model = assemble(frame, design) if has_weight else _weightless_model(frame, design)
    return _Tally([frame.selection.count], len(frame.selection.omitted), method(model, *extra), has_weight)


def _has_weight(frame: Frame) -> bool:
    if WEIGHTS not in frame.names:
        return True
    return bool(np.any(take(frame.values[frame.names.index(WEIGHTS)], frame.selection.kept)))


def _weightless_model(frame: Frame, design: FormulaDesign) -> ModelData:
    """A partition whose weights are all zero, as a whole model's may not be. Its rows are still checked and counted."""
    place = frame.names.index(WEIGHTS)
    with_ones = replace(frame, values=frame.values.changed({place: np.ones(len(frame.values[place]))}))
    return replace(assemble(with_ones, design), weights=np.zeros(frame.selection.count))


def _merge(merge: Callable[[list[Any]], Any], tallies: list[_Tally]) -> _Tally:
    values = [tally.value for tally in tallies if tally.value is not None]
    rows = [count for tally in tallies for count in tally.rows]
    omitted, has_weight = sum(tally.omitted for tally in tallies), any(tally.has_weight for tally in tallies)
    return _Tally(rows, omitted, merge(values) if values else None, has_weight)


def _on_fold_column(method: Callable[..., Any], column: str, model: ModelData) -> Any:
    return method(model, fold_numbers(model.align(column, "foldid"), _MOST_FOLDS))


def _merge_by_fold(merge: Callable[[list[Any]], Any], parts: list[Any]) -> list[Any]:
    """A partition's list ends at the highest fold that it holds."""
    return [merge([part[fold] for part in parts if fold < len(part)]) for fold in range(max(map(len, parts)))]
