"""The public functions that judge a fit from ``pcr`` or ``plsr``."""

from collections.abc import Sequence

from rstyle.components.result import ComponentFit
from rstyle.components.signatures import SizesLike
from rstyle.components.summaries import MEASURES, Assessment, assess
from rstyle.errors import ArgumentError
from rstyle.graphics import Panels, PanelsLike, graphical
from rstyle.results import RVector
from rstyle.runtime.argument_types import TableLike
from rstyle.runtime.arguments import match_option, public


@public
def MSEP(
    object: ComponentFit,
    estimate: str | Sequence[str] | None = None,
    newdata: TableLike | None = None,
    ncomp: SizesLike | None = None,
    comps: SizesLike | None = None,
    intercept: bool | None = None,
) -> Assessment:
    """The mean squared error of prediction, for each number of components.

    Mirrors R's ``pls::MSEP``.

    Parameters
    ----------
    object : ComponentFit
        A fit from `pcr` or `plsr`.
    estimate : str or list of str, optional
        "train", "CV", "adjCV" (corrected for bias), "test" or "all".
        By default "test" if there is ``newdata``, else those of the cross-validation if there was one, else "train".
    newdata : data frame, optional
        Test data, with the response. Its incomplete rows are left out.
    ncomp : int or vector, optional
        The models' numbers of components; by default all.
    comps : int or vector, optional
        Instead, the components of one model.
    intercept : bool, optional
        Whether the model of no components comes first; by default it does, except with ``comps``.

    Returns
    -------
    Assessment
        Its ``val`` is an array of estimates by responses by models.

    Examples
    --------
    >>> from rstyle import MSEP, data, pcr
    >>> MSEP(pcr("mpg ~ .", 2, data=data("mtcars"), scale=True))
    (Intercept)      1 comps      2 comps
         35.189        6.147        6.113
    """
    return assess(_checked(object), "MSEP", estimate, newdata, ncomp, comps, intercept)


@public
def RMSEP(
    object: ComponentFit,
    estimate: str | Sequence[str] | None = None,
    newdata: TableLike | None = None,
    ncomp: SizesLike | None = None,
    comps: SizesLike | None = None,
    intercept: bool | None = None,
) -> Assessment:
    """The root mean squared error of prediction, for each number of components.

    Mirrors R's ``pls::RMSEP``.

    Parameters
    ----------
    object : ComponentFit
        A fit from `pcr` or `plsr`.
    estimate : str or list of str, optional
        "train", "CV", "adjCV" (corrected for bias), "test" or "all".
        By default "test" if there is ``newdata``, else those of the cross-validation if there was one, else "train".
    newdata : data frame, optional
        Test data, with the response. Its incomplete rows are left out.
    ncomp : int or vector, optional
        The models' numbers of components; by default all.
    comps : int or vector, optional
        Instead, the components of one model.
    intercept : bool, optional
        Whether the model of no components comes first; by default it does, except with ``comps``.

    Returns
    -------
    Assessment
        Its ``val`` is an array of estimates by responses by models.

    Examples
    --------
    >>> from rstyle import RMSEP, data, pcr
    >>> RMSEP(pcr("mpg ~ .", 2, data=data("mtcars"), scale=True))
    (Intercept)      1 comps      2 comps
          5.932        2.479        2.472
    """
    return assess(_checked(object), "RMSEP", estimate, newdata, ncomp, comps, intercept)


@public
def R2(
    object: ComponentFit,
    estimate: str | Sequence[str] | None = None,
    newdata: TableLike | None = None,
    ncomp: SizesLike | None = None,
    comps: SizesLike | None = None,
    intercept: bool | None = None,
) -> Assessment:
    """The share of the response's variance that is explained, for each number of components.

    Mirrors R's ``pls::R2``.

    Parameters
    ----------
    object : ComponentFit
        A fit from `pcr` or `plsr`.
    estimate : str or list of str, optional
        "train", "CV", "test" or "all".
        By default "test" if there is ``newdata``, else those of the cross-validation if there was one, else "train".
    newdata : data frame, optional
        Test data, with the response. Its incomplete rows are left out.
    ncomp : int or vector, optional
        The models' numbers of components; by default all.
    comps : int or vector, optional
        Instead, the components of one model.
    intercept : bool, optional
        Whether the model of no components comes first; by default it does, except with ``comps``.

    Returns
    -------
    Assessment
        Its ``val`` is an array of estimates by responses by models.

    Examples
    --------
    >>> from rstyle import R2, data, pcr
    >>> R2(pcr("mpg ~ .", 2, data=data("mtcars"), scale=True))
    (Intercept)      1 comps      2 comps
         0.0000       0.8253       0.8263
    """
    return assess(_checked(object), "R2", estimate, newdata, ncomp, comps, intercept)


@public
def explvar(object: ComponentFit) -> RVector:
    """The percentage of the predictors' variance that each component explains.

    Mirrors R's ``pls::explvar``.

    Parameters
    ----------
    object : ComponentFit
        A fit from `pcr` or `plsr`.

    Returns
    -------
    Series

    Examples
    --------
    >>> from rstyle import data, explvar, pcr
    >>> explvar(pcr("mpg ~ .", 2, data=data("mtcars"), scale=True))
      Comp 1   Comp 2
    57.60217 26.49643
    """
    return RVector(100 * _checked(object).Xvar / object.Xtotvar)


@graphical
def validationplot(
    object: ComponentFit,
    val_type: str = "RMSEP",
    estimate: str | Sequence[str] | None = None,
    newdata: TableLike | None = None,
    ncomp: SizesLike | None = None,
    comps: SizesLike | None = None,
    intercept: bool | None = None,
    *,
    type: str = "l",
    legendpos: str | None = None,
    xlab: str = "number of components",
    ylab: str | None = None,
    main: str | None = None,
    ax: PanelsLike = None,
) -> Panels:
    """Draw the error of prediction against the number of components.

    Mirrors R's ``pls::validationplot``.

    Parameters
    ----------
    object : ComponentFit
        A fit from `pcr` or `plsr`.
    val_type : {"RMSEP", "MSEP", "R2"}
        The measure.
    estimate : str or list of str, optional
        "train", "CV", "adjCV", "test" or "all".
        By default "test" if there is ``newdata``, else those of the cross-validation if there was one, else "train".
    newdata : data frame, optional
        Test data, with the response. Its incomplete rows are left out.
    ncomp : int or vector, optional
        The models' numbers of components; by default all.
    comps : int or vector, optional
        Instead, the components of one model.
    intercept : bool, optional
        Whether the model of no components comes first; by default it does, except with ``comps``.
    type : {"l", "p", "b", "o"}
        Lines, points or both.
    legendpos : str, optional
        R's word for the legend's place, such as "topright". By default, where it hides least.
    xlab, ylab, main : str, optional
        The axes' labels and the title.
    ax : Axes or array of Axes, optional
        Where to draw.

    Returns
    -------
    Axes or array of Axes
        A panel for each response.

    Examples
    --------
    >>> from rstyle import data, pcr, validationplot
    >>> fit = pcr("mpg ~ .", data=data("mtcars"), scale=True, validation="LOO")
    >>> validationplot(fit, val_type="MSEP").get_ylabel()
    'MSEP'
    """
    measure = match_option(val_type, MEASURES, "val_type")
    assessment = assess(_checked(object), measure, estimate, newdata, ncomp, comps, intercept)
    return assessment.plot(type=type, legendpos=legendpos, xlab=xlab, ylab=ylab, main=main, ax=ax)


def _checked(fit: object) -> ComponentFit:
    if not isinstance(fit, ComponentFit):
        raise ArgumentError(f"object must be a fit from pcr or plsr, not a {type(fit).__name__}")
    return fit
