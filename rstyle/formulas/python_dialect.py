"""A ``formulaic.Formula``, which is Python's dialect: formulaic evaluates each of its factors.

It is rewritten as one of our formulas, in which the factor ``np.log(x)`` is the call ``.python("np.log(x)", x)``. So
subsets, missing rows, ``step`` and the rest need no second path. That function exists only in the variables which the
rewritten formula carries, and it knows only the factors of the caller's own object: a string never runs as Python.
"""

from __future__ import annotations

import ast
import builtins
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from rstyle.base.arguments import Dots, Learn
from rstyle.base.modelling.contrast_codings import ContrastChoice
from rstyle.base.registry import Function
from rstyle.errors import InputError, listing
from rstyle.formulas.code import Formula
from rstyle.rtext.identifiers import backticked
from rstyle.rtext.layout import quoted
from rstyle.runtime.callers import caller_frame
from rstyle.syntax.nodes import PYTHON_CALL
from rstyle.values import Coded, Factor, Vector, double, matrix_of
from rstyle.values.to_python import pandas_array

if TYPE_CHECKING:
    import formulaic
    from formulaic.parser.types import Factor as PythonFactor

_QUOTED_NAME = re.compile(r"`([^`]+)`")


class _Known(NamedTuple):
    factor: PythonFactor
    names: tuple[str, ...]
    """The columns and variables that it reads."""
    functions: Mapping[str, object]
    """The caller's functions and modules that it names."""


class _Trained(NamedTuple):
    spec: formulaic.ModelSpec
    """formulaic's own record of the levels, knots and centres."""
    per_row: frozenset[str]


def from_formulaic(given: formulaic.Formula) -> Formula:
    import formulaic

    is_one_sided = isinstance(given, formulaic.SimpleFormula)
    left, right = (None, given) if is_one_sided else (getattr(given, "lhs", None), getattr(given, "rhs", None))
    if not isinstance(right, formulaic.SimpleFormula) or not isinstance(left, formulaic.SimpleFormula | None):
        raise InputError("a formulaic.Formula must have one right side, and at most one left; '|' is not supported")
    known: dict[str, _Known] = {}

    def written(factor: PythonFactor) -> str:
        if factor.eval_method.value == "literal":
            raise InputError(f"write the multiple {factor.expr} of a term inside braces, as in {{2 * x}}")
        known[factor.expr] = _describe(factor)
        return f"{PYTHON_CALL}({', '.join([quoted(factor.expr), *map(backticked, known[factor.expr].names)])})"

    terms = [":".join(map(written, term.factors)) for term in right if term != "1"]
    text = " + ".join(terms or ["1"]) + ("" if len(terms) < len(right) else " - 1")
    responses = [":".join(map(written, term.factors)) for term in left or ()]
    response = f"cbind({', '.join(responses)})" if len(responses) > 1 else "".join(responses)
    evaluate = _Evaluation(known, frozenset(factor.expr for term in left or () for factor in term.factors))
    return Formula(f"{response} ~ {text}".lstrip(), {PYTHON_CALL: Function(PYTHON_CALL, evaluate.run, reach="row")})


def _describe(factor: PythonFactor) -> _Known:
    """Tell the data that a factor reads from the functions and modules that it names."""
    from formulaic.transforms import TRANSFORMS

    if factor.eval_method.value == "lookup":
        return _Known(factor, (factor.expr,), {})
    nodes = list(ast.walk(ast.parse(_QUOTED_NAME.sub(lambda found: f"Q({found[1]!r})", factor.expr).strip())))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = {node.func.id for node in calls if isinstance(node.func, ast.Name)}
    dotted = {node.value.id for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)}
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    names = [ast.literal_eval(node.args[0]) for node in calls if ast.unparse(node.func) == "Q"]
    frame, functions = caller_frame(), {}
    for name in (node.id for node in nodes if isinstance(node, ast.Name) and node.id not in own):
        found = frame.f_locals.get(name, frame.f_globals.get(name))
        is_code = callable(found) or isinstance(found, type(ast))
        is_built_in = name in TRANSFORMS or hasattr(builtins, name)
        if name in called or (name in dotted and (is_code or is_built_in)) or name in ("int", "float", "str", "bool"):
            if is_code and not is_built_in:
                functions[name] = found
        else:
            names.append(name)
    return _Known(factor, tuple(dict.fromkeys(names)), functions)


@dataclass(frozen=True)
class _Evaluation:
    known: Mapping[str, _Known]
    responses: frozenset[str]

    def run(self, learn: Learn, code: str, dots: Dots) -> Vector:
        import formulaic
        from formulaic.errors import DataMismatchWarning, FormulaicError
        from formulaic.parser.types import Term

        if code not in self.known:
            raise InputError(f"{code!r} is not a factor of the formulaic.Formula that this model was made from")
        factor, names, functions = self.known[code]
        values = dict(zip(names, dots.vectors(), strict=True))

        def matrix(spec: formulaic.ModelSpec, per_row: frozenset[str]) -> formulaic.ModelMatrix:
            rows = pd.DataFrame({name: pandas_array(values[name]) for name in per_row})
            constants = {name: _constant(value) for name, value in values.items() if name not in per_row}
            try:
                # A level that training did not see is refused below, in our own words.
                with warnings.catch_warnings(action="ignore", category=DataMismatchWarning):
                    return spec.get_model_matrix(rows, context={**functions, **constants})
            except FormulaicError as error:
                raise InputError(f"formulaic cannot evaluate {code}: {error}") from error

        def train() -> _Trained:
            count = max((len(value) for value in values.values()), default=0)
            per_row = frozenset(name for name, value in values.items() if len(value) == count and value.ndim == 1)
            alone = formulaic.Formula([Term([factor])])
            blank = formulaic.ModelSpec(alone, ensure_full_rank=False, na_action="ignore", output="numpy")
            return _Trained(matrix(blank, per_row).model_spec, per_row)

        spec, per_row = learn(train)
        cells = np.asarray(matrix(spec, per_row), np.float64)
        if factor not in spec.factor_contrasts:
            labels = [name.removeprefix(code) for name in spec.column_names]
            return double(cells[:, 0]) if labels == [""] else matrix_of(cells, None, labels)
        codes = np.where(cells.any(axis=1), cells.argmax(axis=1), -1)
        is_complete = ~np.logical_or.reduce([values[name].is_na() for name in per_row])
        contrasts = spec.factor_contrasts[factor]
        if (is_complete & (codes < 0)).any():
            raise InputError(f"{code} has a new level; it was fitted on {listing(contrasts.levels)}")
        if code in self.responses:
            return Factor(Coded(codes, tuple(map(str, contrasts.levels)), "factor"))
        return Factor(_coded(codes, contrasts))


def _constant(value: Vector) -> object:
    """One of the caller's variables, such as a spline's knots or its degrees of freedom."""
    items = [int(item) if isinstance(item, float) and item.is_integer() else item for item in value.tolist()]
    return items[0] if len(items) == 1 else items


def _coded(codes: np.ndarray, state: formulaic.transforms.contrasts.ContrastsState) -> Coded:
    """The factor, with formulaic's contrasts and its names for their columns."""
    from formulaic.transforms.contrasts import TreatmentContrasts

    contrasts, levels = state.contrasts, list(state.levels)
    kept = list(contrasts.get_coding_column_names(levels))
    template = contrasts.get_factor_format(levels)
    if isinstance(contrasts, TreatmentContrasts):
        labels = tuple(template.format(name="", field=level) for level in levels)
        base = next((label for label, level in zip(labels, levels, strict=True) if level not in kept), None)
        return Coded(codes, labels, "factor", None if base == labels[0] else ContrastChoice("contr.treatment", base))
    coding = matrix_of(
        np.asarray(state.get_coding_matrix(), np.float64), None, [template.format(name="", field=key) for key in kept]
    )
    return Coded(codes, tuple(f"[{level}]" for level in levels), "factor", ContrastChoice(coding))
