"""Proximal quasi-Newton steps, for the losses that are fitted to their optimum rather than to R's digits.

The diagonal of Cox's Hessian can overstate the curvature of a combination of columns many times over, as when strata
differ in their means; steps are then short and seem converged. So the Gram matrix is corrected by BFGS updates from
the last few steps. That also lets it serve under weights that are a little old, which makes sweeps cheap enough to
solve each step far more tightly than the threshold asks.
"""

from rstyle.penalized.solver.compilation import inlined, inner
from rstyle.penalized.solver.cox_kernels import partial_deviance
from rstyle.penalized.solver.gram_kernels import extend_gram
from rstyle.penalized.solver.interrupt_kernels import is_interrupted, run_errand
from rstyle.penalized.solver.newton_kernels import add_changes, begin_step, measure_strong, note_largest
from rstyle.penalized.solver.records import Floats, Status
from rstyle.penalized.solver.state import Columns, Gram, Model, Observations, RiskSums, Secants
from rstyle.penalized.solver.support_kernels import solve_support
from rstyle.penalized.solver.sweep_kernels import cycle

_MAXIT, _DIVERGED = int(Status.MAXIT), int(Status.DIVERGED)
_HALVINGS, _ROUNDS = 60, 3  # in one step
_SWEEPS = 12  # in a round, after which a direct solve is likely to be quicker
_CHEAP_SOLVE = 48  # times the rows: up to this squared size, a solve costs no more than a few passes over the data
_ROUNDING = 1e-12  # of the objective, relative to the null deviance
_DRIFT = 0.2  # of the working weights, relative to their total, past which the Gram matrix is rebuilt
_LEAST_CURVATURE = 1e-8  # along a step, relative to that expected, for the step to teach anything
_STEP_TIGHTENING, _SWEEP_TIGHTENING, _TIGHTEST = 0.03, 1e-4, 1e-16
_ROW_WORK = 50  # what a row of the likelihood costs, in values read
_SLOWEST = 20  # steps at one point, past which the tolerance is tightened no further


@inner
def quasi_newton(
    x: Columns, data: Observations, model: Model, gram: Gram, secants: Secants, cox: RiskSums | None
) -> None:
    """Take steps on the strong set until they settle or fail."""
    while _try_step(x, data, model, gram, secants):
        evaluate(data, model, secants, cox)
        if model.tally.status:
            return


@inner
def evaluate(data: Observations, model: Model, secants: Secants, cox: RiskSums | None) -> None:
    """Bring the deviance, the residual and the curvature up to the linear predictor."""
    work = float(len(data.working) * (model.tally.strong + _ROW_WORK))  # with that of the step before
    model.tally.work += work
    if cox is None:
        run_errand(model)
    elif not is_interrupted(model, work):
        model.tally.deviance = partial_deviance(cox, data.eta[0], data.residual[0], secants.curvature)


@inlined
def _try_step(x: Columns, data: Observations, model: Model, gram: Gram, secants: Secants) -> bool:
    """Judge the step on trial, then shorten it or take another. Says whether the loss must be evaluated anew."""
    tally, search = model.tally, secants.search
    objective = tally.deviance + _penalty(model)
    if search.on_trial:
        gain, rounding = search.objective - objective, _ROUNDING * tally.null_deviance
        if not gain >= -rounding:
            _halve(x, data, model, gram, secants)
            return not tally.status
        tally.settled = search.small and gain <= max(secants.epsnr * objective, rounding)
        if tally.settled:
            search.on_trial = False
            return False
    if tally.passes > tally.pass_limit:
        tally.status = _MAXIT
        return False
    _step(x, data, model, gram, secants)
    # A first step may be short only because nothing has been learnt about its direction.
    tolerance = _tightened(model, _STEP_TIGHTENING if search.on_trial else _SWEEP_TIGHTENING)
    search.objective, search.small, search.halvings, search.on_trial = objective, tally.largest < tolerance, 0, True
    return not tally.status


@inner
def _step(x: Columns, data: Observations, model: Model, gram: Gram, secants: Secants) -> None:
    """Minimise the quadratic approximation, and leave the step's largest change in the tally."""
    tally = model.tally
    on_gram = tally.strong < len(gram.matrix)
    _adopt_weights(data, model, secants.curvature, _DRIFT if on_gram else 0.0)
    outdated = tally.known <= tally.strong
    if outdated and (on_gram or x.sparse):
        measure_strong(x, data, model, gram)
        if on_gram:
            extend_gram(x, data, model, gram)
    _note_step(model, gram, secants)
    begin_step(x, data, model, gram, 0, on_gram)
    secants.search.intercept = model.intercept[0]

    tolerance, limit, passes = tally.tolerance, tally.pass_limit, tally.passes
    slack = _SWEEP_TIGHTENING * tally.largest if on_gram else 0.0
    if on_gram:
        _note_fall(model, gram, secants)
        _correct_gram(model, gram, secants, outdated)
        tally.tolerance = max(_tightened(model, _SWEEP_TIGHTENING), slack)
    # Along correlated columns sweeps seem settled long before they are, so a solve that costs little is always made.
    solve_due = tally.active**2 <= _CHEAP_SOLVE * len(data.working)
    for _ in range(_ROUNDS):
        tally.pass_limit = tally.passes + _SWEEPS + tally.active // _SWEEPS if on_gram else limit
        cycle(x, data, model, secants.corrected, None, 0, on_gram)
        if not (on_gram and (tally.status == _MAXIT or (solve_due and not tally.status))):
            break
        tally.status = 0
        if solve_support(model, secants.corrected, secants) == 1:
            solve_due, slack = False, 0.0
    if on_gram:  # which read the data once, however many sweeps there were
        tally.tolerance, tally.pass_limit, tally.passes = tolerance, limit, passes + 1
        tally.steps += 1

    change = model.intercept[0] - secants.search.intercept
    # Sweeps that stopped within their slack do not show that the step is any shorter than that.
    tally.largest = max(tally.working_total * change**2, slack)
    note_largest(model, 0)
    add_changes(x, data, model, gram, 0, 1.0, change)


@inner
def _tightened(model: Model, factor: float) -> float:
    """A point that has taken many steps converges slowly, so that its last step says less of the way that is left."""
    slowness = min(max(model.tally.steps - 1, 1), _SLOWEST)
    factor /= slowness * slowness * slowness
    return model.tally.tolerance * min(max(factor, _TIGHTEST / model.settings.thresh), 1.0)


@inner
def _penalty(model: Model) -> float:
    """On the scale of the deviance."""
    tally, total = model.tally, 0.0
    for j in model.active[: tally.active]:
        size = abs(model.beta[0, j])
        total += model.factor[j] * size * (2 * tally.lasso + tally.ridge * size)
    return total


@inner
def _halve(x: Columns, data: Observations, model: Model, gram: Gram, secants: Secants) -> None:
    search, active = secants.search, model.active[: model.tally.active]
    beta, before = model.beta[0], model.before[0]
    for j in active:
        beta[j] = (beta[j] + before[j]) / 2
    model.intercept[0] = (model.intercept[0] + search.intercept) / 2
    add_changes(x, data, model, gram, 0, -1.0, search.intercept - model.intercept[0])
    search.halvings += 1
    if search.halvings > _HALVINGS:
        model.tally.status = _DIVERGED


@inner
def _adopt_weights(data: Observations, model: Model, curvature: Floats, allowance: float) -> None:
    """Make `curvature` the working weights, unless those of the Gram matrix are within `allowance` of it."""
    drift, total = 0.0, 0.0
    for i in range(len(curvature)):
        drift += abs(curvature[i] - data.working[i])
        total += curvature[i]
    if drift >= allowance * total:
        for i in range(len(curvature)):
            data.working[i] = curvature[i]
        model.tally.known, model.tally.working_total = 0, total


@inner
def _note_step(model: Model, gram: Gram, secants: Secants) -> None:
    """Put the last step in place of the oldest pair's."""
    search = secants.search
    step = secants.steps[search.pairs % len(secants.steps)]
    step[0] = model.intercept[0] - search.intercept
    for s in range(1, search.slots):
        step[s] = model.beta[0, gram.column[s]] - model.before[0, gram.column[s]]


@inner
def _note_fall(model: Model, gram: Gram, secants: Secants) -> None:
    """Complete that pair, now that the gradient after the step is known."""
    search, pair = secants.search, secants.search.pairs % len(secants.steps)
    for s in range(model.tally.slots):
        secants.falls[pair, s] = secants.gradient[s] - gram.gradient[0, s]
        secants.gradient[s] = gram.gradient[0, s]
    secants.lengths[pair], search.slots = search.slots, model.tally.slots
    search.pairs += 1


@inner
def _correct_gram(model: Model, gram: Gram, secants: Secants, afresh: bool) -> None:
    """Update the corrected matrix and the curvatures by the newest pair, or `afresh` from the Gram matrix by all."""
    slots, hessian = model.tally.slots, secants.corrected.matrix
    expected, found = secants.scratch[0], secants.scratch[1]
    for s in range(slots if afresh else 0):
        for t in range(slots):
            hessian[s, t] = gram.matrix[s, t]
    for age in range(0 if afresh else len(secants.steps) - 1, len(secants.steps)):
        pair = (secants.search.pairs + age) % len(secants.steps)
        step, length = secants.steps[pair], secants.lengths[pair]
        expected_curvature, found_curvature = 0.0, 0.0
        for s in range(slots):
            row, product = hessian[s], 0.0
            for t in range(length):
                product += row[t] * step[t]
            # A column that joined later has no fall on record, and is taken to have had the expected one.
            expected[s], found[s] = product, secants.falls[pair, s] if s < length else product
        for s in range(length):
            expected_curvature += step[s] * expected[s]
            found_curvature += step[s] * found[s]
        if expected_curvature > _ROUNDING**2 and found_curvature > _LEAST_CURVATURE * expected_curvature:
            for s in range(slots):
                row, gained, lost = hessian[s], found[s] / found_curvature, expected[s] / expected_curvature
                for t in range(slots):
                    row[t] += gained * found[t] - lost * expected[t]
    for s in range(1, slots):
        model.curvature[gram.column[s]] = hessian[s, s]
