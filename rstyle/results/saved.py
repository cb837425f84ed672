"""The base class of models that have been parted from their rows, as ``load_model`` gives them."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn, Self

from rstyle.errors import InputError
from rstyle.results.base import Result
from rstyle.results.reports import Part

_NEEDS_ROWS = frozenset(
    {
        *("summary", "plot", "anova", "confint", "tidy", "glance", "augment", "update", "refit", "alias", "survfit"),
        *("residuals", "fitted", "fitted_values", "linear_predictors", "effects", "weights", "deviance", "logLik"),
        *("AIC", "BIC", "extractAIC", "hatvalues", "rstandard", "rstudent", "cooks_distance", "to_statsmodels"),
        *("model", "model_data", "model_frame", "model_matrix", "data", "x", "y", "scores", "validation", "foldid"),
    }
)


def refuse_without_rows(what: str) -> NoReturn:
    raise InputError(f"{what} needs the rows that were fitted, which a saved model does not hold; use the fit itself")


class SavedModel(Result):
    """A model that predicts new rows and gives its coefficients. Whatever needs the fitted rows is refused by name."""

    def _without_rows(self) -> Self:
        return self

    def _heading(self) -> str:
        """What kind of model this is, and its formula."""
        raise NotImplementedError

    def _coefficient_tables(self) -> list[Part]:
        raise NotImplementedError

    def _text(self) -> str:
        parts = [part if isinstance(part, str) else repr(part) for part in self._tables()]
        return "\n\n".join(parts)

    def _tables(self) -> list[Part]:
        return [self._heading(), *self._coefficient_tables()]

    if not TYPE_CHECKING:  # A type checker would take every misspelt attribute to exist.

        def __getattr__(self, name: str) -> NoReturn:
            if name in _NEEDS_ROWS:
                refuse_without_rows(name)
            raise AttributeError(f"a saved model has no attribute {name!r}")
