"""The ``lm`` or ``glm`` on some of a model's columns.

Where they make up whole terms, it is the model that a user would write. Otherwise (some of a factor's dummies, an
interaction without its margins, a matrix) the columns themselves become its variables.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, build_model, terms_of, updated_formula
from rstyle.design.chosen_design import ChosenColumns, dense_columns
from rstyle.linear.arguments import model_from
from rstyle.linear.fit import fit_glm, fit_lm
from rstyle.linear.glm_result import GeneralizedLinearModel
from rstyle.linear.result import LinearModel
from rstyle.numerics.distributions import Family
from rstyle.results import Call
from rstyle.rtext.identifiers import backticked, make_unique
from rstyle.runtime.argument_types import ContrastsLike

Fit = LinearModel | GeneralizedLinearModel

_USUAL_CONTRASTS = ("contr.treatment", "contr.poly")


@dataclass(frozen=True)
class Refitting:
    """How the chosen columns are to be fitted."""

    intercept: bool
    family: Family | None = None  # None for least squares
    independent: bool = False  # whether a search has already found that no column depends on the others

    def fit(self, model: ModelData, columns: list[int], source: Mapping[str, Any], call: Call) -> Fit:
        """The fit on the model's rows and these columns. `source` and `call` say where a formula's rows came from."""
        if model.design.from_formula:
            arguments = {"formula": _formula_of_terms(model.design, columns, self.intercept), **source}
            if contrasts := _special_contrasts(model.design, arguments["formula"]):
                arguments["contrasts"] = contrasts
            narrowed = _on_same_rows(model, arguments)
            places = _places_in(narrowed, model, columns)
            if places is not None and len(places) == len(narrowed.column_names):
                return self._solve(narrowed, _texts_of(arguments, source, call), arguments)
            if places is not None:
                model, columns = narrowed, places
        return self.fit_columns(model, columns)

    def fit_columns(self, model: ModelData, columns: list[int]) -> Fit:
        """The fit whose variables are the columns themselves."""
        names = tuple(model.column_names[column] for column in columns)
        *predictors, response, offset = make_unique([*names, model.response_name, "offset"])
        frame = pd.DataFrame(dense_columns(model.x, columns), index=model.row_labels, columns=predictors)
        frame[response] = model.y if self.family is None else model.response
        right = [backticked(name) for name in predictors]
        if model.offset is not None:
            frame[offset] = model.offset
            right.append(f"offset({offset})")
        formula = f"{backticked(response)} ~ {' + '.join(right) or 1}{'' if self.intercept else ' - 1'}"
        own = build_model(formula, frame, weights=model.weights)
        design = ChosenColumns(own.design, model.design, columns)
        arguments = {"formula": formula, "data": frame, "weights": model.weights}
        texts = {"formula": formula} | ({} if model.weights is None else {"weights": "<the weights of the search>"})
        return self._solve(replace(own, design=design, omitted_earlier=model.n_omitted), texts, arguments)

    def _solve(self, model: ModelData, texts: dict[str, str], arguments: Mapping[str, Any]) -> Fit:
        if self.family is not None:
            family = f'{self.family.family}(link = "{self.family.link}")'
            call = Call("glm", {"formula": texts["formula"], "family": family} | texts)
            return fit_glm(model, call, {**arguments, "family": self.family})
        # Independent columns must all be kept, yet lm's tolerance would set aside one that lies far from zero.
        # Models made from this one by update() have had no such check, so they keep the tolerance.
        tolerance = {"tol": 0.0} if self.independent else {}
        return replace(fit_lm(model, Call("lm", texts), {**arguments, **tolerance}), arguments=arguments)


def _special_contrasts(design: Design, formula: str) -> ContrastsLike:
    """The codings of the formula's factors, unless they are R's usual ones."""
    used = terms_of(formula).frame_names
    codings = {name: coding for name, coding in design.contrasts.items() if name in used}
    is_usual = all(isinstance(coding, str) and coding in _USUAL_CONTRASTS for coding in codings.values())
    return {} if is_usual else codings


def _formula_of_terms(design: Design, columns: list[int], intercept: bool) -> str:
    formula = design.terms.formula_of(design.terms.labels[term - 1] for term in np.unique(design.assign[columns]))
    return formula if intercept == design.intercept else updated_formula(formula, ". ~ . - 1")


def _on_same_rows(model: ModelData, arguments: dict[str, Any]) -> ModelData:
    """The model that the arguments describe. Rows that only an unused variable left incomplete join their subset."""
    narrowed = model_from(arguments, model.design.variables, same_rows=True)
    if narrowed.n_rows == model.n_rows:
        return narrowed
    arguments["subset"] = model.as_subset()
    narrowed = model_from(arguments, model.design.variables)
    return replace(narrowed, omitted_earlier=model.n_omitted) if model.in_memory else narrowed


def _places_in(narrowed: ModelData, model: ModelData, columns: list[int]) -> list[int] | None:
    """Where the model's columns are in the narrowed one; None if the shorter formula codes them otherwise."""
    known = {name: place for place, name in enumerate(narrowed.column_names)}
    places = [known.get(model.column_names[column], -1) for column in columns]
    if -1 in places:
        return None
    if model.in_memory:
        same_columns = np.array_equal(narrowed.x[:, places], dense_columns(model.x, columns))
        same_response = np.array_equal(np.asarray(narrowed.response), np.asarray(model.response))
        return places if same_columns and same_response else None
    return places


def _texts_of(arguments: Mapping[str, Any], source: Mapping[str, Any], call: Call) -> dict[str, str]:
    written = {"data" if name == "y" else name: text for name, text in call.arguments.items()}
    if arguments["subset"] is not source["subset"]:
        written["subset"] = "<the rows of the search>"
    rest: dict[str, str] = {
        name: written[name] for name in ("data", "subset", "weights", "na_action", "offset") if name in written
    }
    return {"formula": arguments["formula"], **rest}
