"""``glmnet`` and ``cv_glmnet`` to and from their records."""

from __future__ import annotations

import numpy as np

from rstyle.design import Design
from rstyle.penalized.families import PathFamily
from rstyle.penalized.predictor import RULES, Chosen
from rstyle.penalized.saved import SavedPath
from rstyle.penalized.solver import Path, Status
from rstyle.storage import schema
from rstyle.storage.checks import all_written, finite_array, number, numbers, places, require, written
from rstyle.storage.regressions import family_from, family_record


def glmnet_record(model: SavedPath) -> schema.Glmnet:
    family = model.path_family
    choices = {
        rule: schema.Choice(written(choice.lambda_), choice.gamma, written(choice.unrelaxed_lambda))
        for rule, choice in model.choices.items()
    }
    return schema.Glmnet(
        nobs=model.nobs,
        family=family.name if family.glm is None else family_record(family.glm),  # type: ignore[arg-type]
        path=_path_record(model.path),
        relaxed=None if model.relaxed_path is None else _path_record(model.relaxed_path),
        choices=choices,  # type: ignore[arg-type]
        outcomes=list(model.predictor_names),
        offset=model.has_offset,
        grouped=model.is_grouped,
        named_steps=model.has_step_names,
    )


def _path_record(path: Path) -> schema.Path:
    return schema.Path(
        lambdas=all_written(path.lambdas),
        dev_ratio=all_written(path.dev_ratio),
        columns=(path.columns + 1).tolist(),
        intercepts=path.intercepts.tolist(),
        coefficients=path.coefficients.tolist(),
    )


def glmnet_from(record: schema.Glmnet, design: Design) -> SavedPath:
    given = record.family
    family = PathFamily(given) if isinstance(given, str) else PathFamily("glm", family_from(given))
    predictors = len(record.outcomes) if family.has_several_predictors else 1
    require(predictors and (family.name != "binomial" or len(record.outcomes) == 2), "the outcomes are not all named")
    require(not record.choices or set(record.choices) == set(RULES), "one of cross-validation's choices is missing")
    path = _path_from(record.path, predictors, len(design.column_names))
    relaxed = None if record.relaxed is None else _path_from(record.relaxed, predictors, len(design.column_names))
    if relaxed is not None:
        is_part = np.array_equal(relaxed.columns, path.columns) and len(relaxed.lambdas) <= len(path.lambdas)
        require(is_part, "the relaxed fits do not match the path")
    choices: dict[str, Chosen] = {
        rule: Chosen(number(choice.lambda_), choice.gamma, number(choice.unrelaxed_lambda))
        for rule, choice in record.choices.items()
    }
    for choice in choices.values():
        is_on_path = choice.lambda_ in path.lambdas and choice.unrelaxed_lambda in path.lambdas
        require(is_on_path and (relaxed or choice.gamma == 1), "cross-validation's choice is not on the path")
    return SavedPath(
        design=design,
        nobs=record.nobs,
        path_family=family,
        predictor_names=tuple(record.outcomes),
        has_offset=record.offset,
        is_grouped=record.grouped,
        has_step_names=record.named_steps,
        path=path,
        relaxed_path=relaxed,
        choices=choices,
    )


def _path_from(record: schema.Path, predictors: int, width: int) -> Path:
    count = len(record.lambdas)
    lambdas = numbers(record.lambdas, count, "lambdas")
    require(count and (lambdas >= 0).all() and (lambdas[1:] <= lambdas[:-1]).all(), "the lambdas do not fall towards 0")
    return Path(
        lambdas=lambdas,
        intercepts=finite_array(record.intercepts, (count, predictors), "the intercepts"),
        columns=places(record.columns, width, "the path's columns"),
        coefficients=finite_array(record.coefficients, (count, predictors, len(record.columns)), "the coefficients"),
        dev_ratio=numbers(record.dev_ratio, count, "dev_ratio"),
        null_deviance=np.nan,
        passes=0,
        status=Status.COMPLETE,
    )
