"""From a formula and its data to `ModelData`, in memory or on Dask."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from rstyle.design.assembly import model_in_memory
from rstyle.design.model_data import ModelData
from rstyle.design.selection import read_na_action


def build_model(
    formula: str,
    data: Any = None,
    *,
    subset: Any = None,
    weights: Any = None,
    offset: Any = None,
    na_action: Any = "na.omit",
    contrasts: Mapping[str, Any] | None = None,
    drop_unused_levels: bool = True,
    variables: Mapping[str, Any] | None = None,
    sparse: bool = False,
    borrow: bool = False,
) -> ModelData:
    """The rows and design of a model given by a formula.

    `subset`, `weights` and `offset` are arrays, or R expressions in strings. `variables` is the `Design.variables`
    of an earlier fit, and is searched after the data and before the caller's own variables. Incomplete rows are
    dropped, also for a missing weight or offset; an infinite value in a kept row is refused by name. For `borrow`, see
    `ModelData.x`.
    """
    if type(data).__module__.startswith("dask"):
        from rstyle.design.partitioned import partitioned_model

        given = {"subset": subset, "weights": weights, "offset": offset}
        return partitioned_model(
            formula, data, given, read_na_action(na_action), contrasts, drop_unused_levels, variables
        )
    return model_in_memory(
        formula,
        data,
        subset=subset,
        weights=weights,
        offset=offset,
        na_action=na_action,
        contrasts=contrasts,
        drop_unused_levels=drop_unused_levels,
        variables=variables,
        sparse=sparse,
        borrow=borrow,
    )
