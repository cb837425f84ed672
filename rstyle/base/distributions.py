"""Densities, probabilities and quantiles of the normal and logistic distributions."""

from __future__ import annotations

import numpy as np

from rstyle.base.cellwise import mapped
from rstyle.base.registry import r_function
from rstyle.values import Vector


def _special(name: str, x: np.ndarray) -> np.ndarray:
    import scipy.special

    return np.asarray(getattr(scipy.special, name)(x))


@r_function("pnorm", reach="row")
def _pnorm(q: Vector, mean: float = 0, sd: float = 1) -> Vector:
    return mapped(lambda values: _special("ndtr", (values - mean) / sd), q)


@r_function("qnorm", reach="row")
def _qnorm(p: Vector, mean: float = 0, sd: float = 1) -> Vector:
    return mapped(lambda values: mean + sd * _special("ndtri", values), p)


@r_function("dnorm", reach="row")
def _dnorm(x: Vector, mean: float = 0, sd: float = 1) -> Vector:
    return mapped(lambda values: np.exp(-0.5 * ((values - mean) / sd) ** 2) / (sd * np.sqrt(2 * np.pi)), x)


@r_function("plogis", reach="row")
def _plogis(q: Vector) -> Vector:
    return mapped(lambda values: _special("expit", values), q)


@r_function("qlogis", reach="row")
def _qlogis(p: Vector) -> Vector:
    return mapped(lambda values: _special("logit", values), p)
