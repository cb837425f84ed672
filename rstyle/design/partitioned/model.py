"""Model data whose rows stay in the partitions of a Dask DataFrame."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Generic, NoReturn, TypeVar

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
from rstyle.values.coded import Coded
from rstyle.values.columns import take

if TYPE_CHECKING:
    import dask.dataframe as dd

T = TypeVar("T")
Number = TypeVar("Number", int, float)


def _refuse_rows(model: ModelData) -> NoReturn:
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
    data: dd.DataFrame | None  # None in a pickle

    stored_x = response = selection = property(_refuse_rows)  # type: ignore[assignment]

    def __init__(self, design: FormulaDesign, response_name: str, recipe: Recipe, data: dd.DataFrame) -> None:
        # Shallow, so that a column assigned to the caller's frame later is not seen by later passes.
        vars(self).update(design=design, response_name=response_name, recipe=recipe, data=data.copy(), _counts=None)

    def __getstate__(self) -> dict[str, object]:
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
        return float(self._pass(ModelData.log_weight_sum, _total))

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
            return np.array(self._by_fold(_fold_sizes, _total, folds))
        return super().fold_sizes(folds)

    def align(self, values: object, name: str) -> np.ndarray:
        if hasattr(values, "dask") or np.asarray(values).shape != (self.n_rows,):
            raise InputError(f"with a Dask DataFrame, {name} must name a column, or have a value for each kept row")
        return np.asarray(values)

    def _partition_rows(self) -> list[int]:
        if vars(self)["_counts"] is None:
            self._pass(bool, any)
        return vars(self)["_counts"]

    def _by_fold(self, method: Callable[..., Sequence[T]], merge: Callable[[list[T]], T], folds: Folds) -> list[T]:
        """Call ``method(model, folds)`` on each partition, and merge the results fold by fold."""
        merge_folds = partial(_merge_by_fold, merge)
        if isinstance(folds, str):
            if folds not in self.recipe.columns:
                raise InputError(f"foldid names no column of the data{suggestion(folds, self.recipe.columns)}")
            return self._pass(partial(method, folds=folds), merge_folds, column=folds)
        slices = np.split(folds.astype(np.min_scalar_type(folds.max())), np.cumsum(self._partition_rows())[:-1])
        return self._pass(method, merge_folds, extras=slices)

    def _pass(
        self,
        method: Callable[..., T],
        merge: Callable[[list[T]], T],
        column: str = "",
        extras: Sequence[np.ndarray] | None = None,
    ) -> T:
        """Call ``method(model)`` on each partition, and merge the results. Every pass also counts the rows."""
        if self.data is None:
            raise InputError("a pickled fit keeps no Dask DataFrame; give it again with update(fit, data=...)")
        summarise = partial(_summarise, self.recipe, self.design, method)
        tally = reduce_partitions(self.data, {*self.recipe.names(), column}, summarise, partial(_merge, merge), extras)
        if tally.value is None:
            raise InputError("there are no rows to fit: none is complete, or subset chooses none")
        if not tally.has_weight:
            raise InputError("weights are all zero; at least one row must count")
        vars(self).update(_counts=tally.rows, _omitted=tally.omitted)
        return tally.value


@dataclass(frozen=True)
class _Tally(Generic[T]):
    """What a pass found in some of the partitions."""

    rows: list[int]  # the number kept in each partition
    omitted: int
    value: T | None  # None if no rows were kept
    has_weight: bool = False


def _summarise(
    recipe: Recipe, design: FormulaDesign, method: Callable[..., T], rows: pd.DataFrame, *extra: np.ndarray
) -> _Tally[T]:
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
    """The model of a partition whose weights are all zero, which `assemble` would refuse. Its rows still count."""
    place = frame.names.index(WEIGHTS)
    with_ones = replace(frame, values=frame.values.changed({place: np.ones(len(frame.values[place]))}))
    return replace(assemble(with_ones, design), weights=np.zeros(frame.selection.count))


def _merge(merge: Callable[[list[T]], T], tallies: list[_Tally[T]]) -> _Tally[T]:
    values = [tally.value for tally in tallies if tally.value is not None]
    rows = [count for tally in tallies for count in tally.rows]
    omitted, has_weight = sum(tally.omitted for tally in tallies), any(tally.has_weight for tally in tallies)
    return _Tally(rows, omitted, merge(values) if values else None, has_weight)


def _fold_sizes(model: ModelData, folds: Folds) -> list[int]:
    return list(model.fold_sizes(folds))


def _total(parts: list[Number]) -> Number:
    return sum(parts[1:], parts[0])


def _merge_by_fold(merge: Callable[[list[T]], T], parts: list[Sequence[T]]) -> list[T]:
    """Merge the partitions' results for each fold. A partition's list ends at the highest fold that it holds."""
    return [merge([part[fold] for part in parts if fold < len(part)]) for fold in range(max(map(len, parts)))]
