"""R's generic functions. Each calls the method of its name, whose docstring lists the arguments."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar, overload

from rstyle.errors import ArgumentError
from rstyle.runtime.arguments import public, unwrapped

if TYPE_CHECKING:
    import numpy as np
    from matplotlib.axes import Axes

    from rstyle.linear import AnovaTable
    from rstyle.linear.aliasing import Aliasing
    from rstyle.linear.criteria import Comparison, LogLikelihood
    from rstyle.remedies.ridge import RidgeRegression
    from rstyle.results import PlainVector, RArray, RFrame, RMatrix, RVector
    from rstyle.results.by_row import ByRow, ByRows
    from rstyle.results.lists import PlainList
    from rstyle.values import Vector

P = ParamSpec("P")
T = TypeVar("T", covariant=True)


# These three generics differ for every family of models, so each takes its types from the method that it calls.
class _HasSummary(Protocol[P, T]):
    def summary(self, *args: P.args, **kwargs: P.kwargs) -> T: ...


class _HasCoef(Protocol[P, T]):
    def coef(self, *args: P.args, **kwargs: P.kwargs) -> T: ...


class _HasPredict(Protocol[P, T]):
    def predict(self, *args: P.args, **kwargs: P.kwargs) -> T: ...


def method_of(name: str, result: object) -> object:
    """The result's method for a generic, or else its component of that name.

    Sometimes R uses one name for both: ``fit$residuals`` holds a ``glm``'s working residuals, while ``residuals(fit)``
    gives its deviance residuals. The component then has the plain name, and the method has a leading underscore.
    """
    if type(result).__module__.startswith("rstyle."):
        for attribute in (f"_{name}", name):
            if hasattr(result, attribute):
                return getattr(result, attribute)
    raise ArgumentError(
        f"{name}() does not apply to a {type(result).__name__}; it takes a result of rstyle that has it"
    )


def _dispatch(name: str, result: object, args: tuple[object, ...], kwargs: dict[str, object]) -> Any:
    """Call the method. It is found by name, so its type is known only to the generic that asks for it."""
    result = unwrapped(result)
    found = method_of(name, result)
    if callable(found):
        return (public(found) if kwargs else found)(*args, **kwargs)
    if args or kwargs:
        raise ArgumentError(f"{name}() takes no further arguments for a {type(result).__name__}")
    return found


def summary(object: _HasSummary[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """A fit's summary, which prints as R's does.

    Mirrors R's ``base::summary``.

    Examples
    --------
    >>> from rstyle import data, lm, summary
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> round(float(summary(fit).r_squared), 4)
    0.7528
    """
    return _dispatch("summary", object, args, kwargs)


@overload
def coef(object: _HasCoef[P, T], *args: P.args, **kwargs: P.kwargs) -> T: ...
@overload
def coef(object: RidgeRegression) -> RVector | RMatrix: ...
def coef(object: object, *args: object, **kwargs: object) -> object:
    """The coefficients of a fit, or the coefficient table of a summary.

    Mirrors R's ``stats::coef``.

    Examples
    --------
    >>> from rstyle import coef, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> coef(fit)
    (Intercept)          wt
      37.285126   -5.344472
    """
    return _dispatch("coef", object, args, kwargs)


def plot(object: object, *args: object, **kwargs: object) -> Axes | np.ndarray:
    """Draw a result with matplotlib, and return the Axes.

    Mirrors R's ``base::plot``.

    Examples
    --------
    >>> from rstyle import data, lm, plot
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> plot(fit, which=1).get_xlabel().startswith("Fitted values")
    True
    """
    # A vector, or a table that has no plot of its own, still has pandas' `plot` accessor.
    is_accessor = type(getattr(object, "plot", None)).__module__.startswith("pandas.")
    if is_accessor and (args or kwargs):
        raise ArgumentError("plot() draws fits and summaries; for vectors use matplotlib, as in plt.plot(x, y)")
    if is_accessor and hasattr(object, "_plot_values"):
        return _dispatch("plot_values", object, args, kwargs)
    return _dispatch("plot", object, args, kwargs)


def predict(object: _HasPredict[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Predictions for new data, or for the fit's own rows.

    Mirrors R's ``stats::predict``.

    Examples
    --------
    >>> from rstyle import data, lm, predict
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> predict(fit, {"wt": [2.5, 3.5]})
           1        2
    23.92395 18.57948
    """
    return _dispatch("predict", object, args, kwargs)


def fitted(object: object, *args: object, **kwargs: object) -> ByRow | RArray:
    """The fitted values.

    Mirrors R's ``stats::fitted``.

    Examples
    --------
    >>> from rstyle import data, fitted, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> fitted(fit).iloc[:2]
        Mazda RX4 Mazda RX4 Wag
         23.28261      21.91977
    """
    return _dispatch("fitted", object, args, kwargs)


def residuals(object: object, *args: object, **kwargs: object) -> ByRow | ByRows | RArray:
    """The residuals; ``type=`` chooses their kind.

    Mirrors R's ``stats::residuals``.

    Examples
    --------
    >>> from rstyle import data, lm, residuals
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> residuals(fit).iloc[:2]
        Mazda RX4 Mazda RX4 Wag
       -2.2826106    -0.9197704
    """
    return _dispatch("residuals", object, args, kwargs)


resid, coefficients = residuals, coef


def anova(object: object, *args: object, **kwargs: object) -> AnovaTable:
    """The analysis of variance or deviance of one model, or a comparison of several.

    Mirrors R's ``stats::anova``.

    Examples
    --------
    >>> from rstyle import anova, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> anova(fit)["Df"].tolist() == [1, 30]
    True
    """
    return _dispatch("anova", object, args, kwargs)


def confint(object: object, *args: object, **kwargs: object) -> RMatrix | RVector:
    """Confidence intervals for the coefficients.

    Mirrors R's ``stats::confint``.

    Examples
    --------
    >>> from rstyle import confint, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> confint(fit)
                    2.5 %    97.5 %
    (Intercept) 33.450500 41.119753
    wt          -6.486308 -4.202635
    """
    return _dispatch("confint", object, args, kwargs)


def vcov(object: object, *args: object, **kwargs: object) -> RMatrix | PlainList:
    """The covariance matrix of the coefficients.

    Mirrors R's ``stats::vcov``.

    Examples
    --------
    >>> from rstyle import data, lm, vcov
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> vcov(fit)
                (Intercept)        wt
    (Intercept)    3.525484 -1.005693
    wt            -1.005693  0.312594
    """
    return _dispatch("vcov", object, args, kwargs)


def deviance(object: object, *args: object, **kwargs: object) -> float | RVector:
    """The deviance, which for least squares is the residual sum of squares.

    Mirrors R's ``stats::deviance``.

    Examples
    --------
    >>> from rstyle import data, deviance, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> round(float(deviance(fit)), 2)
    278.32
    """
    return _dispatch("deviance", object, args, kwargs)


def logLik(object: object, *args: object, **kwargs: object) -> LogLikelihood:
    """The log-likelihood, with its degrees of freedom.

    Mirrors R's ``stats::logLik``.

    Examples
    --------
    >>> from rstyle import data, lm, logLik
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> logLik(fit)
    'log Lik.' -80.01471 (df=3)
    """
    return _dispatch("logLik", object, args, kwargs)


def AIC(object: object, *args: object, **kwargs: object) -> float | Comparison:
    """Akaike's information criterion of one model, or a table of it for several.

    Mirrors R's ``stats::AIC``.

    Examples
    --------
    >>> from rstyle import AIC, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> round(float(AIC(fit)), 2)
    166.03
    """
    return _dispatch("AIC", object, args, kwargs)


def BIC(object: object, *args: object, **kwargs: object) -> float | Comparison:
    """The Bayesian information criterion of one model, or a table of it for several.

    Mirrors R's ``stats::BIC``.

    Examples
    --------
    >>> from rstyle import BIC, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> round(float(BIC(fit)), 2)
    170.43
    """
    return _dispatch("BIC", object, args, kwargs)


def extractAIC(object: object, *args: object, **kwargs: object) -> PlainVector:
    """The number of parameters and the criterion that ``step`` compares.

    Mirrors R's ``stats::extractAIC``.

    Examples
    --------
    >>> from rstyle import data, extractAIC, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> [round(float(value), 2) for value in extractAIC(fit)]
    [2.0, 73.22]
    """
    return _dispatch("extractAIC", object, args, kwargs)


def nobs(object: object, *args: object, **kwargs: object) -> int:
    """The number of rows that a fit used.

    Mirrors R's ``stats::nobs``.

    Examples
    --------
    >>> from rstyle import data, lm, nobs
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> nobs(fit)
    32
    """
    return _dispatch("nobs", object, args, kwargs)


def sigma(object: object, *args: object, **kwargs: object) -> float:
    """The residual standard deviation.

    Mirrors R's ``stats::sigma``.

    Examples
    --------
    >>> from rstyle import data, lm, sigma
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> round(float(sigma(fit)), 3)
    3.046
    """
    return _dispatch("sigma", object, args, kwargs)


def alias(object: object, *args: object, **kwargs: object) -> Aliasing:
    """How each aliased column depends on the others.

    Mirrors R's ``stats::alias``.

    Examples
    --------
    >>> from rstyle import alias, data, lm
    >>> alias(lm("mpg ~ wt + I(2 * wt)", data("mtcars"))).Complete.shape
    (1, 2)
    """
    return _dispatch("alias", object, args, kwargs)


def hatvalues(object: object, *args: object, **kwargs: object) -> ByRow:
    """The leverage of each row.

    Mirrors R's ``stats::hatvalues``.

    Examples
    --------
    >>> from rstyle import data, hatvalues, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> hatvalues(fit).idxmax()
    'Lincoln Continental'
    """
    return _dispatch("hatvalues", object, args, kwargs)


def rstandard(object: object, *args: object, **kwargs: object) -> ByRow:
    """The standardised residuals.

    Mirrors R's ``stats::rstandard``.

    Examples
    --------
    >>> from rstyle import data, lm, rstandard
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> rstandard(fit).idxmax()
    'Fiat 128'
    """
    return _dispatch("rstandard", object, args, kwargs)


def rstudent(object: object, *args: object, **kwargs: object) -> ByRow:
    """The studentised residuals, each scaled by a fit without its row.

    Mirrors R's ``stats::rstudent``.

    Examples
    --------
    >>> from rstyle import data, lm, rstudent
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> rstudent(fit).idxmax()
    'Fiat 128'
    """
    return _dispatch("rstudent", object, args, kwargs)


def cooks_distance(object: object, *args: object, **kwargs: object) -> ByRow:
    """Cook's distance of each row.

    Mirrors R's ``stats::cooks.distance``.

    Examples
    --------
    >>> from rstyle import cooks_distance, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> cooks_distance(fit).idxmax()
    'Chrysler Imperial'
    """
    return _dispatch("cooks_distance", object, args, kwargs)


def tidy(object: object, *args: object, **kwargs: object) -> RFrame:
    """A result as a data frame, with broom's columns.

    Mirrors R's ``broom::tidy``.

    Examples
    --------
    >>> from rstyle import data, lm, tidy
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> list(tidy(fit).columns)
    ['term', 'estimate', 'std.error', 'statistic', 'p.value']
    """
    return _dispatch("tidy", object, args, kwargs)


def glance(object: object, *args: object, **kwargs: object) -> RFrame:
    """A fit's overall statistics as a data frame of one row.

    Mirrors R's ``broom::glance``.

    Examples
    --------
    >>> from rstyle import data, glance, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> len(glance(fit)), "r.squared" in glance(fit)
    (1, True)
    """
    return _dispatch("glance", object, args, kwargs)


def augment(object: object, *args: object, **kwargs: object) -> RFrame | Vector:
    """The data with each row's fitted value, residual and influence.

    Mirrors R's ``broom::augment``.

    Examples
    --------
    >>> from rstyle import augment, data, lm
    >>> fit = lm("mpg ~ wt", data("mtcars"))
    >>> ".cooksd" in augment(fit)
    True
    """
    return _dispatch("augment", object, args, kwargs)


@public
def names(x: object) -> list[str]:
    """The components of a result, the columns of a table, or the labels of a vector or dict.

    Mirrors R's ``base::names``.

    Examples
    --------
    >>> from rstyle import data, names
    >>> names(data("trees"))
    ['Girth', 'Height', 'Volume']
    """
    if hasattr(x, "keys"):
        return [str(key) for key in x.keys()]  # noqa: SIM118 (a Series iterates over its values)
    raise ArgumentError(f"a {type(x).__name__} has no names")
