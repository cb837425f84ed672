"""``step`` and ``stepAIC``: checking their arguments and running the search."""

import math
from contextlib import nullcontext

from rstyle.errors import ArgumentError, InputError
from rstyle.linear import GeneralizedLinearModel
from rstyle.linear.estimates import LinearFit
from rstyle.runtime.arguments import flag, match_option, public, real_number
from rstyle.runtime.threads import one_blas_thread
from rstyle.stepwise.refitting import with_variables_of
from rstyle.stepwise.result import Path, SelectedGlm, SelectedLinearModel, selected
from rstyle.stepwise.rules import ByCriterion, ByTest
from rstyle.stepwise.scopes import Scope, ScopeLike
from rstyle.stepwise.search import Keep, Search
from rstyle.stepwise.single_terms import current_model
from rstyle.stepwise.tables import Measure
from rstyle.stepwise.text import Trace, path_heading

# With up to this many rows, each matrix product is over before BLAS has woken its other threads.
_MOST_ROWS_ON_ONE_THREAD = 5000


@public
def step(
    object: LinearFit,
    scope: ScopeLike | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    k: float = 2,
    *,
    test: str | None = None,
    p_enter: float | None = None,
    p_remove: float | None = None,
) -> SelectedLinearModel | SelectedGlm:
    """Choose a model by adding and dropping one term at a time, by AIC or by tests.

    Mirrors R's ``stats::step``; selection by tests is not in R. An interaction such as ``a:b`` is added only after
    ``a`` and ``b``, and is dropped before them. The search is refused if missing values would change the rows in use.

    Parameters
    ----------
    object : lm or glm fit
        The model to start from.
    scope : str, fit or dict, optional
        The largest model, as a formula or a fit; or ``dict(lower=..., upper=...)``, where ``lower`` has the terms that
        must stay. In a formula, ``.`` stands for the starting model's terms, not for the data's columns. By default the
        starting model is the largest.
    scale : float
        A known error variance, with which an ``lm`` is judged by Cp and not AIC. The default, 0, means it is unknown.
    direction : {"both", "backward", "forward"}, optional
        By default ``"both"``, or ``"backward"`` if there is neither ``scope`` nor ``p_enter``.
    trace : int or bool
        Whether to print each model and its table.
    keep : function, optional
        Called with each fit on the path and its AIC. The results are the columns of the component ``keep``.
    steps : int
        The largest number of steps to take.
    k : float
        The penalty for each coefficient: 2 gives AIC, and ``log(n)`` gives BIC.
    test : {"none", "F", "Chisq", "LRT", "Rao"}, optional
        A test to show in the trace. If ``p_enter`` or ``p_remove`` is given, this test also selects the terms, and its
        default is ``"F"``, or ``"LRT"`` for a binomial or Poisson model.
    p_enter, p_remove : float, optional
        Select by tests: drop the least significant term if its p-value is above ``p_remove``, and otherwise add the
        most significant if its p-value is below ``p_enter``. Without ``p_enter`` nothing is added, and without
        ``p_remove`` nothing is dropped. No model is visited twice.

    Returns
    -------
    lm or glm fit
        The chosen model. Its component ``anova`` is the path.

    Examples
    --------
    >>> from rstyle import data, formula, lm, step
    >>> full = lm("mpg ~ .", data("mtcars"))
    >>> formula(step(full, trace=0))
    mpg ~ wt + qsec + am
    >>> step(lm("mpg ~ 1", data("mtcars")), full, p_enter=0.05, trace=0).anova
       Step Df  Deviance Resid. Df Resid. Dev       AIC
    1       NA        NA        31  1126.0472 115.94345
    2  + wt -1 847.72525        30   278.3219  73.21736
    3 + cyl -1  87.14997        29   191.1720  63.19800
    """
    return _select("step", object, scope, scale, direction, trace, keep, steps, k, test, p_enter, p_remove)


@public
def stepAIC(
    object: LinearFit,
    scope: ScopeLike | None = None,
    scale: float = 0,
    direction: str | None = None,
    trace: int = 1,
    keep: Keep | None = None,
    steps: int = 1000,
    use_start: bool = False,
    k: float = 2,
    *,
    test: str | None = None,
) -> SelectedLinearModel | SelectedGlm:
    """Choose a model by adding and dropping one term at a time, by AIC.

    Mirrors R's ``MASS::stepAIC``. It makes the same moves as `step`, and prints its path under a heading.

    Parameters
    ----------
    object : lm or glm fit
        The model to start from.
    scope : str, fit or dict, optional
        The largest model, or ``dict(lower=..., upper=...)``, as in `step`.
    scale : float
        A known error variance, with which an ``lm`` is judged by Cp and not AIC. The default, 0, means it is unknown.
    direction : {"both", "backward", "forward"}, optional
        By default ``"both"``, or ``"backward"`` if there is no ``scope``.
    trace : int or bool
        Whether to print each model and its table.
    keep : function, optional
        Called with each fit on the path and its AIC. The results are the columns of the component ``keep``.
    steps : int
        The largest number of steps to take.
    use_start : bool
        Has no effect, as in R.
    k : float
        The penalty for each coefficient: 2 gives AIC, and ``log(n)`` gives BIC.
    test : {"none", "F", "Chisq", "LRT", "Rao"}, optional
        A test to show in the trace.

    Returns
    -------
    lm or glm fit
        The chosen model. Its component ``anova`` is the path.

    Examples
    --------
    >>> from rstyle import data, formula, lm, stepAIC
    >>> formula(stepAIC(lm("mpg ~ wt + hp + drat", data("mtcars")), "~ .^2", trace=False))
    mpg ~ wt + hp + wt:hp
    """
    flag(use_start, "use_start")
    return _select("stepAIC", object, scope, scale, direction, trace, keep, steps, k, test)


def _select(
    function: str,
    fit: LinearFit,
    scope: ScopeLike | None,
    scale: float,
    direction: str | None,
    trace: int,
    keep: Keep | None,
    steps: int,
    k: float,
    test: str | None,
    p_enter: float | None = None,
    p_remove: float | None = None,
) -> SelectedLinearModel | SelectedGlm:
    by_test = p_enter is not None or p_remove is not None
    if by_test and test in (None, "none"):
        test = "LRT" if isinstance(fit, GeneralizedLinearModel) and fit.dispersion_df == math.inf else "F"
    measure = Measure.checked(function, fit, scale, k, test)
    if direction is None:
        direction = "backward" if scope is None and p_enter is None else "both"
    direction = match_option(direction, ("both", "backward", "forward"), "direction")
    if keep is not None and not callable(keep):
        raise ArgumentError(f"keep must be a function of a fit and its AIC, not {keep!r}; for terms, see scope's lower")
    fit = with_variables_of(scope, fit)
    model = current_model(fit)
    if not by_test:
        _require_criterion(model.criterion(measure.scale, measure.k), function)
    rule = ByTest.checked(p_enter, p_remove, direction) if by_test else ByCriterion()
    printer = Trace(measure.like_mass) if real_number(trace, "trace") else None
    search = Search(Scope.read(scope, fit.terms), direction, measure, rule, printer, keep)
    is_small_glm = isinstance(fit, GeneralizedLinearModel) and fit.model_data.n_rows <= _MOST_ROWS_ON_ONE_THREAD
    with one_blas_thread() if is_small_glm else nullcontext():
        visited = search.run(model, real_number(steps, "steps", 0))
    heading = path_heading(fit.terms.formula, model.terms.formula) if measure.like_mass else ""
    path = Path.of(visited, measure.criterion_name(model), heading)
    return selected(model.fitted(), path, None if keep is None else [entry.kept for entry in visited])


def _require_criterion(criterion: float, function: str) -> None:
    if math.isnan(criterion):
        raise InputError(
            f"AIC is not defined for this model, so {function!r} cannot proceed; a quasi family can be selected by F "
            "tests, with step's p_enter= and p_remove="
        )
    if criterion == -math.inf:
        raise InputError(
            f"AIC is -infinity for this model, so {function!r} cannot proceed: it fits exactly; use fewer terms"
        )
