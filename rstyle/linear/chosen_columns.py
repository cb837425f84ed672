"""The ``lm`` or ``glm`` on some of a model's columns.

If the columns make up whole terms, the result is the model that a user would write. Sometimes no formula gives those
columns: they may be only some of a factor's dummies, an interaction without its main effects, or columns of a matrix.
The columns themselves then become the variables of the new model.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rstyle.design import Design, ModelData, build_model, terms_of, updated_formula
from rstyle.design.chosen_design import ChosenColumns, dense_columns
from rstyle.linear.arguments import model_from
from rstyle.linear.estimates import LinearFit
from rstyle.linear.fit import fit_glm, fit_lm
from rstyle.linear.signatures import FitArguments
from rstyle.numerics.distributions import Family
from rstyle.results import Call
from rstyle.rtext.identifiers import backticked, make_unique
from rstyle.runtime.argument_types import ContrastsLike

_USUAL_CONTRASTS = ("contr.treatment", "contr.poly")


@dataclass(frozen=True)
class Refitting:
    """How the chosen columns are to be fitted."""

    intercept: bool
    family: Family | None = None  # None for least squares
    independent: bool = False  # whether a search has already found that no column depends on the others

    def fit(self, model: ModelData, columns: list[int], source: FitArguments, call: Call) -> LinearFit:
        """The fit on the model's rows and these columns. `source` and `call` say where a formula's rows came from."""
        if model.design.from_formula:
            arguments: FitArguments = {"formula": _formula_of_terms(model.design, columns, self.intercept), **source}
            if contrasts := _special_contrasts(model.design, arguments["formula"]):
                arguments["contrasts"] = contrasts
            narrowed = _on_same_rows(model, arguments)
            found = _positions_in(narrowed, model, columns)
            if found is not None and len(found) == len(narrowed.column_names):
                return self._solve(narrowed, _texts_of(arguments, source, call), arguments)
            if found is not None:
                model, columns = narrowed, found
        return self.fit_columns(model, columns)

    def fit_columns(self, model: ModelData, columns: list[int]) -> LinearFit:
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
        arguments: FitArguments = {"formula": formula, "data": frame, "weights": model.weights}
        texts = {"formula": formula} | ({} if model.weights is None else {"weights": "<the weights of the search>"})
        return self._solve(replace(own, design=design, omitted_earlier=model.n_omitted), texts, arguments)

    def _solve(self, model: ModelData, texts: dict[str, str], arguments: FitArguments) -> LinearFit:
        if self.family is not None:
            family = f'{self.family.family}(link = "{self.family.link}")'
            call = Call("glm", {"formula": texts["formula"], "family": family} | texts)
            return fit_glm(model, call, {**arguments, "family": self.family})
        # Independent columns must all be kept, yet lm's tolerance would set aside one that lies far from zero.
        # Models made from this one by update() have had no such check, so they keep the tolerance.
        for_this_fit: FitArguments = {**arguments, "tol": 0.0} if self.independent else arguments
        return replace(fit_lm(model, Call("lm", texts), for_this_fit), arguments=arguments)


def _special_contrasts(design: Design, formula: str) -> ContrastsLike:
    """The codings of the formula's factors, unless they are R's usual ones."""
    used = terms_of(formula).frame_names
    codings = {name: coding for name, coding in design.contrasts.items() if name in used}
    is_usual = all(isinstance(coding, str) and coding in _USUAL_CONTRASTS for coding in codings.values())
    return {} if is_usual else codings


def _formula_of_terms(design: Design, columns: list[int], intercept: bool) -> str:
    formula = design.terms.formula_of(design.terms.labels[term - 1] for term in np.unique(design.assign[columns]))
    return formula if intercept == design.intercept else updated_formula(formula, ". ~ . - 1")


def _on_same_rows(model: ModelData, arguments: FitArguments) -> ModelData:
    """The model that the arguments describe, on the rows of the larger model.

    A row may have been incomplete only in a variable that is no longer used. To keep such rows out, this sets the
    ``subset`` in `arguments`.
    """
    narrowed = model_from(arguments, model.design.variables, same_rows=True)
    if narrowed.n_rows == model.n_rows:
        return narrowed
    arguments["subset"] = model.as_subset()
    narrowed = model_from(arguments, model.design.variables)
    return replace(narrowed, omitted_earlier=model.n_omitted) if model.in_memory else narrowed


def _positions_in(narrowed: ModelData, model: ModelData, columns: list[int]) -> list[int] | None:
    """Where the model's columns are in the narrowed one, or None if its formula codes them differently."""
    known = {name: position for position, name in enumerate(narrowed.column_names)}
    found = [known.get(model.column_names[column], -1) for column in columns]
    if -1 in found:
        return None
    if model.in_memory:
        same_columns = np.array_equal(narrowed.x[:, found], dense_columns(model.x, columns))
        same_response = np.array_equal(np.asarray(narrowed.response), np.asarray(model.response))
        return found if same_columns and same_response else None
    return found


def _texts_of(arguments: FitArguments, source: FitArguments, call: Call) -> dict[str, str]:
    """The text of each argument for the new ``Call:`` line, taken from the call that chose the columns."""
    written = {"data" if name == "y" else name: text for name, text in call.arguments.items()}
    if arguments["subset"] is not source["subset"]:
        written["subset"] = "<the rows of the search>"
    rest: dict[str, str] = {
        name: written[name] for name in ("data", "subset", "weights", "na_action", "offset") if name in written
    }
    return {"formula": arguments["formula"], **rest}
