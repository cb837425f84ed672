"""``add1`` and ``drop1``."""

import numpy as np

from rstyle.design import Terms, formula_lines
from rstyle.errors import ArgumentError, warn
from rstyle.linear import AnovaTable, GeneralizedLinearModel, LinearModel
from rstyle.linear.estimates import LinearFit
from rstyle.rtext.numbers import format_number
from rstyle.runtime.arguments import flag, public, real_number
from rstyle.stepwise.current_model import CurrentModel, Neighbours
from rstyle.stepwise.glm_model import GlmModel
from rstyle.stepwise.least_squares_model import LeastSquaresModel
from rstyle.stepwise.refitting import ChangedRows, on_rows_of, with_variables_of
from rstyle.stepwise.scopes import TermsLike, terms_to_add, terms_to_drop, with_terms
from rstyle.stepwise.tables import Measure


@public
def add1(
    object: LinearFit,
    scope: TermsLike | None = None,
    scale: float = 0,
    test: str | None = "none",
    x: None = None,
    k: float = 2,
) -> AnovaTable:
    """Try adding each of some terms to a model.

    Mirrors R's ``stats::add1``. If the candidates have missing values, the model and all of them are compared on the
    rows that are complete, with a warning.

    Parameters
    ----------
    object : lm or glm fit
        The model.
    scope : str, fit or list of str
        A formula that includes the model, such as ``"~ . + age"`` or ``"~ .^2"``, or a larger fit. An interaction such
        as ``a:b`` is then tried only if the model has ``a`` and ``b``. You may also list the terms to try.
    scale : float
        A known error variance or dispersion, with which an ``lm`` is judged by Cp and not AIC. The default, 0, means
        that it is unknown.
    test : {"none", "F", "Chisq", "LRT", "Rao"}
        The test of each term. ``"Chisq"`` and ``"LRT"`` are the likelihood ratio, and ``"Rao"`` is for a ``glm``.
    x : None
        R takes a ready-made model matrix here. Our columns always come from ``scope``.
    k : float
        The criterion's penalty for each coefficient.

    Returns
    -------
    DataFrame
        A row ``<none>`` for the model itself, then one for each term.

    Examples
    --------
    >>> from rstyle import add1, data, lm
    >>> add1(lm("mpg ~ wt", data("mtcars")), "~ . + hp + drat")
    Single term additions
    <BLANKLINE>
    Model:
    mpg ~ wt
           Df Sum of Sq    RSS    AIC
    <none>              278.32 73.217
    hp      1    83.274 195.05 63.840
    drat    1     9.081 269.24 74.156
    """
    if x is not None:
        raise ArgumentError("add1 makes the candidates' columns itself, so x must be None; give the penalty as k=")
    measure = Measure.checked("add1", object, scale, k, test)
    terms, model = terms_to_add(scope, object.terms), current_model(with_variables_of(scope, object))
    try:
        neighbours = model.larger(terms, measure.test == "Rao")
    except ChangedRows:
        complete = on_rows_of(object, with_terms(object.terms, terms))
        warn(f"using the {complete.model_data.n_rows}/{object.model_data.n_rows} rows from a combined fit")
        model = current_model(complete)
        neighbours = model.larger(terms, measure.test == "Rao")
    return _table("additions", object.terms, model, neighbours, measure)


@public
def drop1(
    object: LinearFit,
    scope: TermsLike | None = None,
    scale: float = 0,
    all_cols: bool = True,
    test: str | None = "none",
    k: float = 2,
) -> AnovaTable:
    """Try dropping each of a model's terms.

    Mirrors R's ``stats::drop1``. The smaller models keep the rows of the fit.

    Parameters
    ----------
    object : lm or glm fit
        The model.
    scope : str or list of str, optional
        The terms to try, as a formula or as labels. By default, those that no interaction of the model contains;
        ``"~ ."`` tries all.
    scale : float
        A known error variance or dispersion, with which an ``lm`` is judged by Cp and not AIC. The default, 0, means
        that it is unknown.
    all_cols : bool
        For an ``lm``, whether an aliased column may take the place of the dropped ones. As in R, a ``glm`` does not
        take this argument, so its ``test`` and ``k`` come fourth and fifth.
    test : {"none", "F", "Chisq", "LRT", "Rao"}
        The test of each term. ``"Chisq"`` and ``"LRT"`` are the likelihood ratio, and ``"Rao"`` is for a ``glm``.
    k : float
        The criterion's penalty for each coefficient.

    Returns
    -------
    DataFrame
        A row ``<none>`` for the model itself, then one for each term.

    Examples
    --------
    >>> from rstyle import data, drop1, lm
    >>> drop1(lm("mpg ~ wt + factor(cyl)", data("mtcars")))
    Single term deletions
    <BLANKLINE>
    Model:
    mpg ~ wt + factor(cyl)
                Df Sum of Sq    RSS    AIC
    <none>                   183.06 63.810
    wt           1   118.204 301.26 77.752
    factor(cyl)  2    95.263 278.32 73.217
    """
    if isinstance(object, GeneralizedLinearModel) and not isinstance(all_cols, bool | np.bool_):
        test, k = _glm_test_and_penalty(all_cols, test, k)
        all_cols = True
    measure = Measure.checked("drop1", object, scale, k, test)
    terms, model = terms_to_drop(scope, object.terms), current_model(object, flag(all_cols, "all_cols"))
    return _table("deletions", object.terms, model, model.smaller(terms, measure.test == "Rao"), measure)


def _glm_test_and_penalty(fourth: object, test: str | None, k: float) -> tuple[str | None, float]:
    """A glm's ``test`` and ``k``. In ``drop1(fit, scope, 0, "F")``, the test is in the place of ``all_cols``."""
    if fourth is None or isinstance(fourth, str):
        return fourth, k if test == "none" else real_number(test, "k")
    # The test was given by name, so the first free place is the penalty's.
    return test, real_number(fourth, "k")


def current_model(fit: LinearFit, with_aliased: bool = True) -> CurrentModel:
    return LeastSquaresModel(fit, with_aliased) if isinstance(fit, LinearModel) else GlmModel(fit)


def _table(subject: str, terms: Terms, model: CurrentModel, neighbours: Neighbours, measure: Measure) -> AnovaTable:
    heading = [f"Single term {subject}", "", "Model:", *formula_lines(terms.formula)]
    if measure.scale:
        heading.append(f"\nscale:  {format_number(measure.scale)} \n")
    rows = ["<none>", *(term.label for term in neighbours.terms)]
    return AnovaTable.of(measure.columns(model, neighbours), rows, "\n".join(heading))
