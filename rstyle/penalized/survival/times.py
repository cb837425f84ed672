"""Survival times: as users write them, and as the checked arrays that a Cox fit takes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import pandas as pd

from rstyle.base.modelling.survival_times import (
    LAYOUTS,
    event_status,
    stratum_numbers,
    survival_cells,
    survival_columns,
)
from rstyle.errors import ArgumentError, InputError
from rstyle.rtext.layout import vector_text
from rstyle.runtime.argument_types import NumbersLike, VectorLike
from rstyle.runtime.arguments import public, real_number
from rstyle.values import as_value, as_vector
from rstyle.values.labels import common_labels, labels_of

if TYPE_CHECKING:
    from rstyle.penalized.survival.likelihood import CoxLikelihood


class SurvivalFrame(pd.DataFrame):
    """What `Surv` gives: the columns ``time, status`` or ``start, stop, status``, and perhaps ``strata``."""

    _metadata: ClassVar[list[str]] = ["labelled", "strata_levels"]  # type: ignore[misc]
    # This is False if the index only numbers the rows. The times are then paired with the rows of x by position.
    labelled = True
    strata_levels: list[str] | None = None  # the names of strata that are not numbers, which the column counts from 1

    @property
    def _constructor(self) -> type["SurvivalFrame"]:
        return type(self)

    def __repr__(self) -> str:
        if tuple(name for name in self.columns if name != "strata") not in LAYOUTS:
            return repr(pd.DataFrame(self))
        cells = survival_cells({name: self[name].to_numpy() for name in self.columns})
        return vector_text(cells, quote=False)


@public
def Surv(
    time: NumbersLike,
    time2: NumbersLike | None = None,
    event: NumbersLike | None = None,
    type: str | None = None,
    origin: float = 0,
) -> SurvivalFrame:
    """Survival times, the response of a Cox model.

    Mirrors R's ``survival::Surv``, for right-censored and (start, stop] data.

    Parameters
    ----------
    time : array_like
        The time of the event or of censoring. With three arguments, it is the start of each interval.
    time2 : array_like, optional
        The end of each interval. With only two arguments, as in ``Surv(time, status)``, it is the status.
    event : array_like, optional
        The status: 1 or True for an event and 0 or False for censoring, or else 2 and 1. By default all are events.
    type : {"right", "counting"}, optional
        The kind of data, which otherwise follows from the number of arguments.
    origin : float
        Subtracted from the times.

    Returns
    -------
    DataFrame
        With the columns ``time, status`` or ``start, stop, status``. It prints as R's does.

    Examples
    --------
    >>> from rstyle import Surv
    >>> Surv([5, 12, 8], [1, 0, 1])
    [1]  5  12+  8
    """
    arguments = {"time": time, "time2": time2, "event": event}
    given = {name: value for name, value in arguments.items() if value is not None}
    numbers = {name: _numbers(value, name) for name, value in given.items()}
    columns = survival_columns(numbers, type, real_number(origin, "origin"))
    labels = common_labels({name: found for name, value in given.items() if (found := labels_of(value)) is not None})
    frame = SurvivalFrame(columns, index=labels)
    frame.labelled = labels is not None
    return frame


@public
def stratifySurv(y: pd.DataFrame, strata: VectorLike | None = None) -> SurvivalFrame:
    """Survival times with strata, each of which has a baseline hazard of its own.

    Mirrors R's ``glmnet::stratifySurv``.

    Parameters
    ----------
    y : DataFrame
        Survival times from `Surv`.
    strata : array_like, optional
        Each row's stratum. By default there is one.

    Returns
    -------
    DataFrame
        The columns of `y`, and ``strata``.

    Examples
    --------
    >>> from rstyle import Surv, stratifySurv
    >>> list(stratifySurv(Surv([5, 12, 8], [1, 0, 1]), ["a", "a", "b"]).columns)
    ['time', 'status', 'strata']
    """
    if not isinstance(y, SurvivalFrame):
        raise ArgumentError(f"y must come from Surv(), not be a {type(y).__name__}")
    groups = np.ones(len(y)) if strata is None else np.asarray(strata)
    if groups.shape != (len(y),):
        raise InputError(f"strata must have one value for each of the {len(y)} rows, but its shape is {groups.shape}")
    if y.labelled and (labels := labels_of(strata)) is not None:
        common_labels({"y": y.index, "strata": labels})
    stratified = y.copy()
    stratified["strata"], stratified.strata_levels = stratum_numbers(
        as_vector(as_value(groups if strata is None else strata))
    )
    return stratified


def _numbers(value: NumbersLike, name: str) -> np.ndarray:
    column = pd.Series(value if isinstance(value, pd.Series | pd.Categorical) else np.atleast_1d(value)).infer_objects()
    if not pd.api.types.is_numeric_dtype(column):
        raise InputError(f"{name} must hold numbers or logical values, not {column.dtype}")
    return column.to_numpy(float, na_value=np.nan)


@dataclass(frozen=True, eq=False)
class Times:
    """Checked survival times. Indexing takes rows, as it does for the array of any other response."""

    start: np.ndarray | None
    stop: np.ndarray
    status: np.ndarray
    strata: np.ndarray | None

    @classmethod
    def of(cls, response: object, name: str) -> "Times":
        """The times in a table of finite numbers with the columns that `Surv` gives."""
        names = set(getattr(response, "columns", ()))
        if not isinstance(response, pd.DataFrame) or names - {"strata"} not in map(set, LAYOUTS):
            raise InputError(f"for a Cox model {name!r} must come from Surv(), or have the columns 'time' and 'status'")
        column = dict(zip(response.columns, response.to_numpy(float).T, strict=True))
        start, stop = column.get("start"), column["time" if "time" in names else "stop"]
        early = stop <= (0 if start is None else start)
        if early.any():
            rule = "positive times" if start is None else "each stop time after its start time"
            raise InputError(f"a Cox model needs {rule}, but row {early.argmax() + 1} of {name!r} breaks this")
        return cls(start, stop, event_status(column["status"]) == 1, column.get("strata"))

    def __getitem__(self, rows: np.ndarray | slice) -> "Times":
        start, strata = (None if column is None else column[rows] for column in (self.start, self.strata))
        return Times(start, self.stop[rows], self.status[rows], strata)

    def likelihood(self, weights: np.ndarray | None, ties: str) -> "CoxLikelihood":
        from rstyle.penalized.survival.likelihood import CoxLikelihood

        return CoxLikelihood.prepare(self.start, self.stop, self.status, self.strata, weights, ties)
