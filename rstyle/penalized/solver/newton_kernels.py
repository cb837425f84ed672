"""One Newton step of each built-in loss: a cycle of sweeps on its quadratic approximation, and the convergence test."""

from rstyle.penalized.solver.column_kernels import add_sparse_column, total_of
from rstyle.penalized.solver.compilation import inner
from rstyle.penalized.solver.gram_kernels import extend_gram, gram_pays
from rstyle.penalized.solver.job_kernels import CHANGES, DOTS, MEASURES, run_on_columns
from rstyle.penalized.solver.loss_kernels import curvature_bound, refresh, refresh_class, update_odds
from rstyle.penalized.solver.records import Floats, Status
from rstyle.penalized.solver.state import BINOMIAL, GAUSSIAN, MULTINOMIAL, Columns, Gram, Model, Observations
from rstyle.penalized.solver.sweep_kernels import cycle
from rstyle.penalized.solver.update_kernels import recentre_classes

_SATURATED = int(Status.SATURATED)
_LEAST_BOUND = 2e-6
_LARGEST_WORKING_RESIDUAL = 1e4  # costs eta four of its sixteen digits
_MEMORY = 0.5  # of the moving average of visits


@inner
def newton_step(x: Columns, data: Observations, model: Model, gram: Gram, group: Floats | None) -> bool:
    """Take a step on the strong set, and say whether it was small enough to be the last.

    The residuals are then up to date.
    """
    tally = model.tally
    if model.loss == MULTINOMIAL:
        if group is None:
            return _step_by_class(x, data, model, gram, group)
        return _bounded_step(x, data, model, gram, group)
    change = _descend(x, data, model, gram, group, 0)
    refresh(data, model)
    if model.loss == GAUSSIAN:
        return True
    tally.working_total = total_of(data.working)
    if model.loss == BINOMIAL and _is_saturated(model):
        tally.done = True
        return True
    return max(tally.largest, tally.working_total * change**2) < tally.tolerance


@inner
def _step_by_class(x: Columns, data: Observations, model: Model, gram: Gram, group: None) -> bool:
    """The ungrouped multinomial: each class in turn, against the rest."""
    tally, settled, saturated = model.tally, True, True
    for k in range(len(model.beta)):
        refresh_class(data, model, k)
        tally.working_total = total_of(data.working)
        if _is_saturated(model):
            continue
        change = _descend(x, data, model, gram, group, k)
        if tally.status:
            return False
        update_odds(data, model, k, True)
        saturated = False
        settled = settled and max(tally.largest, tally.working_total * change**2) < tally.tolerance
    recentre_classes(model)
    if settled:
        refresh(data, model)
    tally.done = saturated
    return settled


@inner
def _bounded_step(x: Columns, data: Observations, model: Model, gram: Gram, group: Floats) -> bool:
    """The grouped multinomial: all classes at once, under one bound on the curvature."""
    tally, bound = model.tally, curvature_bound(data)
    if bound < _LEAST_BOUND:
        tally.status = _SATURATED
        return False
    largest = 0.0
    for k in range(len(group)):
        residual, eta = data.residual[k], data.eta[k]
        change = total_of(residual) / bound if model.settings.intercept else 0.0
        for i in range(len(eta)):
            residual[i] = residual[i] / bound - change * data.weights[i]
            eta[i] += change
        model.intercept[k] += change
        largest = max(largest, change**2)
    lasso, ridge = tally.lasso, tally.ridge
    tally.lasso, tally.ridge = lasso / bound, ridge / bound
    _descend(x, data, model, gram, group, 0)
    tally.lasso, tally.ridge = lasso, ridge
    for k in range(len(group)):
        update_odds(data, model, k, False)
    refresh(data, model)
    return max(tally.largest, largest) < tally.tolerance


@inner
def _is_saturated(model: Model) -> bool:
    pmin = model.settings.pmin
    return model.tally.working_total <= (1 + pmin) * pmin * (1 - pmin)


@inner
def _descend(x: Columns, data: Observations, model: Model, gram: Gram, group: Floats | None, k: int) -> float:
    """Minimise the quadratic approximation for class k, or for all of a group, and move the linear predictor.

    Returns the intercept's change, and leaves the largest of the others' in the tally.
    """
    tally, end = model.tally, k + 1 if group is None else len(group)
    fixed_weights = group is not None or model.loss == GAUSSIAN
    if not fixed_weights:
        tally.known = 0
    rank = min(tally.steps, len(data.visits) - 1)  # a point's first steps take far more sweeps than its last
    on_gram = gram_pays(x, model, gram, data.visits[rank], fixed_weights)
    if not fixed_weights and (on_gram or x.sparse):
        measure_strong(x, data, model, gram)
    if on_gram:
        extend_gram(x, data, model, gram)
    for c in range(k, end):
        begin_step(x, data, model, gram, c, on_gram)
    # Sweeps over the rows keep eta + residual / working constant, which gives the new eta without reading x again.
    by_residual = group is None and not on_gram and _divides_safely(data.residual[k], data.working, data.weights)
    if by_residual:
        _add_working_residual(data, k, 1.0)
    intercept = model.intercept[k]
    visits = cycle(x, data, model, gram, group, k, on_gram)
    if model.loss == GAUSSIAN:  # whose quadratic is exact
        tally.current = tally.slots if on_gram else 0
    data.visits[rank] = _MEMORY * data.visits[rank] + (1 - _MEMORY) * visits
    tally.work += (visits + 1) * len(x.values) / len(x.centre)
    change, tally.largest = model.intercept[k] - intercept, 0.0
    for c in range(k, end):
        note_largest(model, c)
        if by_residual:
            _add_working_residual(data, c, -1.0)
        else:
            add_changes(x, data, model, gram, c, 1.0, change)
    return change


@inner
def _divides_safely(residual: Floats, working: Floats, weights: Floats) -> bool:
    unsafe = 0
    for i in range(len(residual)):
        unsafe += (weights[i] > 0) & (abs(residual[i]) >= _LARGEST_WORKING_RESIDUAL * working[i])
    return unsafe == 0


@inner
def _add_working_residual(data: Observations, k: int, sign: float) -> None:
    eta, residual, working, shift = data.eta[k], data.residual[k], data.working, data.shift[k]
    for i in range(len(eta)):
        ratio = residual[i] / working[i]
        eta[i] += sign * (ratio + shift) if working[i] > 0 else 0.0


@inner
def measure_strong(x: Columns, data: Observations, model: Model, gram: Gram) -> None:
    """Overwrite the strong columns' sums and curvatures. Dense sweeps over the rows find their own in passing."""
    strong = model.strong[: model.tally.strong]
    for position in range(len(strong)):
        model.suspects[position] = strong[position]
    run_on_columns(x, data, model, gram, MEASURES, 0, len(strong))
    for position in range(0 if model.settings.fixed_curvature else len(strong)):
        model.curvature[strong[position]] = data.gradients[position]


@inner
def add_changes(x: Columns, data: Observations, model: Model, gram: Gram, k: int, sign: float, constant: float) -> None:
    """Add to class k's linear predictor a constant, and `sign` times what its coefficients gained in this step."""
    eta, count = data.eta[k], 0
    for j in model.active[: model.tally.active]:
        step = sign * (model.beta[k, j] - model.before[k, j]) * x.multiplier[j]
        if step != 0 and x.sparse:
            constant += add_sparse_column(x, j, step, eta)
        elif step != 0:
            model.suspects[count], data.gradients[count] = j, step
            count += 1
    run_on_columns(x, data, model, gram, CHANGES, k, count)
    for i in range(len(eta) if constant != 0 else 0):
        eta[i] += constant


@inner
def begin_step(x: Columns, data: Observations, model: Model, gram: Gram, k: int, on_gram: bool) -> None:
    """Note where class k's coefficients stand, and give the sweeps what they need of its residual."""
    for j in model.active[: model.tally.active]:
        model.before[k, j] = model.beta[k, j]
    data.shift[k] = 0.0
    data.total[k] = gram.gradient[k, 0] = total_of(data.residual[k])
    if on_gram:
        first = max(model.tally.current, 1)
        for s in range(first, model.tally.slots):
            model.suspects[s - first] = gram.column[s]
        run_on_columns(x, data, model, gram, DOTS, k, model.tally.slots - first)
        for s in range(first, model.tally.slots):
            gram.gradient[k, s] = data.gradients[s - first]


@inner
def note_largest(model: Model, k: int) -> None:
    """Raise the tally's largest change to that of class k's coefficients over the whole step."""
    tally = model.tally
    for j in model.active[: tally.active]:
        tally.largest = max(tally.largest, model.curvature[j] * (model.beta[k, j] - model.before[k, j]) ** 2)
