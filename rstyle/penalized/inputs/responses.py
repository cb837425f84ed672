"""Coding a response as each family's numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rstyle.design import factor
from rstyle.design.inputs.arguments import ModelResponse
from rstyle.errors import InputError, listing, warn
from rstyle.penalized.families import PathFamily
from rstyle.penalized.survival.times import LAYOUTS, Times

_FEW_MEMBERS = 8
_BINARY_CODINGS = (("0", "1"), ("FALSE", "TRUE"))


@dataclass(frozen=True, eq=False)
class Response:
    """A response as the solver takes it.

    Its values are a vector, which for the binomial family is the share of the second class. With several classes or
    responses they have a column for each, and for a Cox model they are `Times`.
    """

    values: np.ndarray | Times
    labels: tuple[str, ...] = ()  # The names of the classes or responses.
    totals: np.ndarray | None = None  # For a response of counts, each row's total, which multiplies its weight.
    classes: np.ndarray | None = None  # For a factor, each row's class from 0.

    @property
    def numbers(self) -> np.ndarray:
        """The values, for any family but Cox's."""
        assert isinstance(self.values, np.ndarray)
        return self.values

    @property
    def times(self) -> Times:
        """The values, for a Cox model."""
        assert isinstance(self.values, Times)
        return self.values

    def weighted(self, weights: np.ndarray | None) -> np.ndarray | None:
        """The given weights, multiplied by any totals."""
        if self.totals is None:
            return weights
        return self.totals if weights is None else weights * self.totals


def code_response(
    given: ModelResponse | None, family: PathFamily, name: str, classes: tuple[str, ...] | None = None
) -> Response:
    """Code a `ModelData.response`. New data is coded against the ``classes`` of a fit."""
    if given is None:
        raise InputError("the formula has no response; name one on the left of ~")
    if family.name == "cox":
        return Response(Times.of(given, name))
    if isinstance(given, pd.DataFrame) and tuple(given.columns[:3]) in (*LAYOUTS, (*LAYOUTS[0], "strata")):
        raise InputError(f'{name!r} holds survival times, which need family="cox"')
    if family.has_classes:
        return _code_classes(given, family, name, classes)
    if family.is_binomial_object:
        if isinstance(given, pd.DataFrame):
            counts = _counts(given, name)
            _require_two(counts.labels, name)
            return Response(counts.numbers[:, 0].copy(), totals=counts.totals)
        if isinstance(given, pd.Categorical):
            levels = classes or _level_names(given)
            return Response((_recoded(_level_names(given), given.codes, levels, name) > 0).astype(float), levels)
    return _code_numbers(given, family, name)


def _code_numbers(given: ModelResponse, family: PathFamily, name: str) -> Response:
    if isinstance(given, pd.Categorical):
        raise InputError(
            f"the response {name!r} is a factor or text, but the {family.title} family needs numbers; "
            'convert it, or use family="binomial" or "multinomial"'
        )
    values = np.array(given, dtype=float)
    if family.name == "mgaussian":
        values = values.reshape(len(values), -1)
        return Response(values, _column_labels(given, values.shape[1], "y"))
    if values.ndim == 2:
        raise InputError(f'the response {name!r} has {values.shape[1]} columns; for several, use family="mgaussian"')
    if family.name == "poisson" and values.min() < 0:
        raise InputError(f"the Poisson family allows no negative responses, but {name!r} has {values.min():g}")
    if family.glm is not None:
        family.glm.initialize(values, np.ones(len(values)), name)
    return Response(values)


def _code_classes(given: ModelResponse, family: PathFamily, name: str, classes: tuple[str, ...] | None) -> Response:
    if isinstance(given, pd.DataFrame):
        counts = _counts(given, name)
        if family.name == "multinomial":
            return counts
        _require_two(counts.labels, name)
        return Response(counts.numbers[:, 1].copy(), counts.labels, counts.totals)
    own, codes = _levels(given, family, name, is_new=classes is not None)
    labels = classes or own
    codes = _recoded(own, codes, labels, name)
    if family.name == "binomial":
        _require_two(labels, name)
        return Response(codes.astype(float), labels, classes=codes)
    if classes is None:
        # Check before building the indicators, since a column of names given by mistake has a class for each row.
        require_members(codes, labels, repr(name))
    return Response((codes[:, None] == np.arange(len(labels))).astype(float), labels, classes=codes)


def _levels(
    given: np.ndarray | pd.Categorical, family: PathFamily, name: str, is_new: bool
) -> tuple[tuple[str, ...], np.ndarray]:
    """The names of the response's own classes, and each row's class from 0."""
    if isinstance(given, np.ndarray):
        distinct = np.sort(pd.unique(given))
        if not is_new and len(distinct) > max(len(given) / 2, _FEW_MEMBERS):
            advice = "give classes, or a column of counts or proportions for each class"
            count = len(distinct)
            raise InputError(f"{name!r} has {count} distinct numbers, too many for family={family.name!r}; {advice}")
        # R writes small whole numbers as Python does, and making a factor would take as long as a small fit.
        if given.dtype == float and all(value.is_integer() and abs(value) < 1e5 for value in distinct.tolist()):
            return tuple(str(int(value)) for value in distinct.tolist()), distinct.searchsorted(given)
    levels = given if isinstance(given, pd.Categorical) else pd.Categorical(factor(given))
    return _level_names(levels), levels.codes


def _level_names(levels: pd.Categorical) -> tuple[str, ...]:
    return tuple(map(str, levels.categories))


def _recoded(own: tuple[str, ...], codes: np.ndarray, labels: tuple[str, ...], name: str) -> np.ndarray:
    """Turn codes for the response's `own` classes into codes for the fit's `labels`."""
    codes = np.array(codes, np.intp)
    if own == labels:
        return codes
    if labels in _BINARY_CODINGS:  # 0 and 1 may stand for FALSE and TRUE, or the other way round.
        labels = next((pair for pair in _BINARY_CODINGS if set(own) <= set(pair)), labels)
    elif own == ("0", "1") and len(labels) == 2 and np.isnan(pd.to_numeric(list(labels), errors="coerce")).all():
        # As in R, 0 and 1 stand for the first and the second of two classes that are named by words.
        return codes
    places = pd.Index(labels).get_indexer(pd.Index(own))[codes]
    if places.min() < 0:
        strangers = [own[code] for code in np.unique(codes[places < 0])]
        raise InputError(f"{name} has the classes {listing(strangers)}, but those of the fit are {listing(labels)}")
    return places


def _counts(given: pd.DataFrame, name: str) -> Response:
    counts = given.to_numpy(float)
    if counts.min() < 0:
        raise InputError(f"the columns of {name!r} must be counts or proportions, but one has {counts.min():g}")
    totals = counts.sum(axis=1)
    shares = counts / np.where(totals > 0, totals, 1.0)[:, None]
    return Response(np.ascontiguousarray(shares), _column_labels(given, counts.shape[1], ""), totals)


def _column_labels(given: ModelResponse, count: int, prefix: str) -> tuple[str, ...]:
    """The columns' names, with a number for each that has none of its own."""
    names = [""] * count
    if isinstance(given, pd.DataFrame) and not isinstance(given.columns, pd.RangeIndex):
        names = list(map(str, given.columns))
    labels = []
    for number, name in enumerate(names, 1):
        is_own = name not in ("", str(number), *names[: number - 1])
        labels.append(name if is_own else f"{prefix}{number}")
    return tuple(labels)


def _require_two(labels: tuple[str, ...], name: str) -> None:
    if len(labels) != 2:
        advice = '; use family="multinomial"' if len(labels) > 2 else ""
        raise InputError(f"the binomial family needs two classes, but {name!r} has {listing(labels)}{advice}")


def require_members(classes: np.ndarray, labels: tuple[str, ...], where: str) -> np.ndarray:
    """The size of each class, of which there must be two or more, each with at least two members."""
    sizes = np.bincount(classes, minlength=len(labels))
    if len(labels) < 2:
        raise InputError(f"{where} has only the class {labels[0]!r}; at least two are needed")
    if sizes.min() < 2:
        rare = listing(labels[k] for k in np.flatnonzero(sizes < 2))
        raise InputError(f"in {where}, class {rare} has 1 or 0 observations; each class needs at least 2")
    return sizes


def check_class_sizes(response: Response, name: str) -> None:
    """Refuse a class that cannot be fitted, and warn of one that barely can."""
    if response.classes is not None:
        sizes = require_members(response.classes, response.labels, repr(name))
        if sizes.min() < _FEW_MEMBERS:
            rarest = response.labels[sizes.argmin()]
            warn(f"class {rarest!r} has fewer than {_FEW_MEMBERS} observations, so its fit is unreliable")
