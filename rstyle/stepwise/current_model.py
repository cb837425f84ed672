"""What the tables and the search ask of the model that they start from."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rstyle.design import Terms
from rstyle.linear.estimates import LinearFit
from rstyle.stepwise.scopes import Term


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A model, and those that differ from it by one term each. Every array has the model itself first."""

    terms: Sequence[Term]
    are_larger: bool
    ranks: np.ndarray
    deviances: np.ndarray
    scores: np.ndarray | None = None  # Rao's score statistics, times the dispersion

    def gain(self, misfits: np.ndarray) -> np.ndarray:
        """How much lower a measure of misfit is in the larger model of each pair; NaN for the model itself."""
        rise = np.append(np.nan, misfits[1:] - misfits[0])
        return np.maximum(-rise if self.are_larger else rise, 0.0)

    @property
    def df(self) -> np.ndarray:
        return np.append(np.nan, np.abs(self.ranks[1:] - self.ranks[0]))


class CurrentModel(ABC):
    """A model that can measure its neighbours and become one of them.

    A neighbour is a model with one term more or less, and its columns are chosen as R chooses them. A smaller one has
    the model's matrix without that term's columns. A larger one takes its columns from the matrix of the model with all
    the candidates together. A neighbour's factors are coded afresh only when the search moves to it.
    """

    terms: Terms
    rows: int  # of positive weight
    rank: int
    deviance: float

    @abstractmethod
    def criterion(self, scale: float, k: float) -> float:
        """The value that ``extractAIC`` gives."""

    @abstractmethod
    def smaller(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours: ...

    @abstractmethod
    def larger(self, terms: Sequence[Term], with_scores: bool = False) -> Neighbours: ...

    @abstractmethod
    def move_to(self, terms: Terms) -> None: ...

    @abstractmethod
    def fitted(self) -> LinearFit:
        """The model as a fit, whose call shows its formula."""


def normal_misfit(rss: np.ndarray, rows: int, scale: float) -> np.ndarray:
    """Minus twice the normal log-likelihood, less a constant. ``scale`` is the variance, or 0 if that is unknown."""
    with np.errstate(divide="ignore"):
        return rss / scale - rows if scale else rows * np.log(rss / rows)
