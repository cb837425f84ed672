"""The ``lm`` on some of a model's columns.

Where they make up whole terms, it is the ``lm`` that a user would write. Otherwise (some of a factor's dummies, an
interaction without its margins, a matrix) the columns themselves become its variables.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, NewRows, Terms, build_model, updated_formula
from rstyle.linear import LinearModel, fit_lm, model_from
from rstyle.results import Call
from rstyle.rtext.identifiers import backticked, make_unique
from rstyle.values.tables import is_table, read_table


@dataclass(frozen=True, eq=False)
class ChosenColumns(Design):
    """The design of a model whose variables are columns of another. New data may hold either's variables."""

    own: Design
    parent: Design
    columns: list[int]
    column_names: tuple[str, ...]
    terms: Terms
    assign: np.ndarray
    intercept: bool
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    contrasts: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, Any] = field(default_factory=dict)

    from_formula, needs_offset, learnt = True, False, frozenset()

    def encode(self, newdata: Any, *, name: str = "newdata", response: bool = False) -> NewRows:
        plain = is_table(newdata) and not response and not self.terms.offsets
        if plain and self.terms.names_read <= read_table(newdata, name).places.keys():
            return self.own.encode(newdata, name=name)
        rows = self.parent.encode(newdata, name=name, response=response)
        return replace(rows, x=rows.x[:, self.columns])


def linear_model(
    model: ModelData, columns: list[int], intercept: bool, source: Mapping[str, Any], call: Call
) -> LinearModel:
    """The fit on the model's rows and these columns. ``source`` and ``call`` say where a formula's rows came from."""
    if model.design.from_formula:
        arguments = {"formula": _formula_of_terms(model.design, columns, intercept), **source}
        narrowed = _on_same_rows(model, arguments)
        places = _places_in(narrowed, model, columns)
        if places is not None and len(places) == len(narrowed.column_names):
            return _fit(narrowed, _call_of(arguments, source, call), arguments)
        if places is not None:
            model, columns = narrowed, places
    return _fit_columns(model, columns, intercept)


def _fit(model: ModelData, call: Call, arguments: Mapping[str, Any]) -> LinearModel:
    # The search found these columns independent, yet lm's tolerance would set aside one that lies far from zero.
    # Models made from this one by update() have had no such check, so they keep the tolerance.
    return replace(fit_lm(model, call, {**arguments, "tol": 0.0}), arguments=arguments)


def _formula_of_terms(design: Design, columns: list[int], intercept: bool) -> str:
    formula = design.terms.formula_of(design.terms.labels[term - 1] for term in np.unique(design.assign[columns]))
    return formula if intercept == design.intercept else updated_formula(formula, ". ~ . - 1")


def _on_same_rows(model: ModelData, arguments: dict[str, Any]) -> ModelData:
    """The model that the arguments describe. Rows that only an unused variable left incomplete join their subset."""
    narrowed = model_from(arguments, model.design.variables, same_rows=True)
    if narrowed.n_rows == model.n_rows:
        return narrowed
    arguments["subset"] = model.as_subset()
    return model_from(arguments, model.design.variables)


def _places_in(narrowed: ModelData, model: ModelData, columns: list[int]) -> list[int] | None:
    """Where the model's columns are in the narrowed one; None if the shorter formula codes them otherwise."""
    known = {name: place for place, name in enumerate(narrowed.column_names)}
    places = [known.get(model.column_names[column], -1) for column in columns]
    if min(places) < 0:
        return None
    if model.in_memory:
        same = np.array_equal(narrowed.x[:, places], model.x[:, columns]) and np.array_equal(narrowed.y, model.y)
        return places if same else None
    return places


def _call_of(arguments: Mapping[str, Any], source: Mapping[str, Any], call: Call) -> Call:
    written = {"data" if name == "y" else name: text for name, text in call.arguments.items()}
    if arguments["subset"] is not source["subset"]:
        written["subset"] = "<the rows of the search>"
    rest: dict[str, str] = {
        name: written[name] for name in ("data", "subset", "weights", "na_action") if name in written
    }
    return Call("lm", {"formula": arguments["formula"], **rest})


def _fit_columns(model: ModelData, columns: list[int], intercept: bool) -> LinearModel:
    names = tuple(model.column_names[column] for column in columns)
    *predictors, response, offset = make_unique([*names, model.response_name, "offset"])
    frame = pd.DataFrame(model.x[:, columns], index=model.row_labels, columns=predictors).assign(**{response: model.y})
    right = [backticked(name) for name in predictors]
    if model.offset is not None:
        frame[offset] = model.offset
        right.append(f"offset({offset})")
    formula = f"{backticked(response)} ~ {' + '.join(right)}{'' if intercept else ' - 1'}"
    own = build_model(formula, frame, weights=model.weights)
    design = ChosenColumns(own.design, model.design, columns, names, own.design.terms, own.design.assign, intercept)
    arguments = {"formula": formula, "data": frame, "weights": model.weights}
    texts = {"formula": formula} | ({} if model.weights is None else {"weights": "<the weights of the search>"})
    return _fit(replace(own, design=design), Call("lm", texts), arguments)
