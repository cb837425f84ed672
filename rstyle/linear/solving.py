"""Checking the arguments of an ``lm`` or a ``glm``, and computing its coefficients from the model data."""

import numpy as np

from rstyle.design import ModelData
from rstyle.errors import InputError, listing
from rstyle.linear.glm_inputs import glm_control, glm_problem, starting_point
from rstyle.linear.signatures import FitArguments
from rstyle.numerics.families import resolve_family
from rstyle.numerics.irls import GlmProblem, GlmSolution, irls
from rstyle.numerics.least_squares import TOLERANCE, LeastSquares, least_squares
from rstyle.numerics.refinement import refine
from rstyle.runtime.arguments import flag, real_number


def solve_lm(model: ModelData, arguments: FitArguments) -> LeastSquares:
    tolerance = real_number(arguments.get("tol", TOLERANCE), "tol", 0, 1)
    triangle = model.triangle()
    _require_rows(triangle.rows)
    solution = least_squares(triangle, model.intercept, tolerance)
    _check_options(solution, model, arguments)
    if model.in_memory:
        solution = refine(solution, model.x, model.y_less_offset, model.weights)
    return solution


def solve_glm(model: ModelData, arguments: FitArguments) -> tuple[GlmProblem, GlmSolution]:
    problem = glm_problem(model, resolve_family(arguments["family"]), glm_control(arguments))
    _require_rows(int(np.count_nonzero(problem.weights)))
    iteration = irls(model.x, model.intercept, problem, *starting_point(model, problem.family, arguments))
    _check_options(iteration.step, model, arguments)
    return problem, iteration


def with_family(arguments: FitArguments) -> FitArguments:
    """The arguments with their family as a `Family`.

    This is checked first. Otherwise ``glm("y ~ x", frame)``, where the data has taken the place of the family, would
    be reported as a missing variable.
    """
    return {**arguments, "family": resolve_family(arguments["family"])}


def _require_rows(count: int) -> None:
    if count == 0:
        raise InputError("there is nothing to fit: all weights are zero")


def _check_options(solution: LeastSquares, model: ModelData, arguments: FitArguments) -> None:
    for name in ("model", "x", "y"):
        flag(arguments.get(name, False), name)
    if not flag(arguments.get("singular_ok", True), "singular_ok") and solution.aliased.any():
        aliased = np.array(model.design.coefficient_names)[solution.aliased]
        raise InputError(f"singular fit encountered: {listing(aliased)} can be made from earlier columns")
