"""The base class of models without their rows, which is what ``load_model`` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn, Self

from rstyle.errors import InputError
from rstyle.results.base import Result
from rstyle.rtext.reports import Part
from rstyle.runtime.arguments import python_name

_NEEDS_ROWS = frozenset(
    {
        *("summary", "plot", "anova", "confint", "tidy", "glance", "augment", "update", "refit", "alias", "survfit"),
        *("residuals", "fitted", "fitted_values", "linear_predictors", "effects", "weights", "deviance", "logLik"),
        *("AIC", "BIC", "extractAIC", "hatvalues", "rstandard", "rstudent", "cooks_distance", "to_statsmodels"),
        *("model", "model_data", "model_frame", "data", "x", "y", "scores", "validation", "foldid"),
    }
)


class AbsentComponent(InputError, AttributeError):
    """It is an AttributeError too, so that ``hasattr`` gives False and does not raise."""


def refuse_without_rows(what: str, error: type[InputError] = InputError) -> NoReturn:
    raise error(f"{what} needs the rows that were fitted, which a saved model does not hold; use the fit itself")


class SavedModel(Result):
    """A model that predicts new rows and gives its coefficients. Anything that needs the fitted rows is refused."""

    def without_rows(self) -> Self:
        return self

    def __getitem__(self, name: str) -> object:
        if isinstance(name, str) and python_name(name) in _NEEDS_ROWS:
            refuse_without_rows(name)
        return super().__getitem__(name)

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

        def __getattr__(self, name: str) -> object:
            if name in _NEEDS_ROWS:
                refuse_without_rows(name, AbsentComponent)
            # A generic function first looks for its own name with a leading underscore; see `generics.method_of`.
            if name.removeprefix("_") in _NEEDS_ROWS:
                return lambda *arguments, **options: refuse_without_rows(f"{name[1:]}()")
            raise AttributeError(f"a saved model has no attribute {name!r}")
