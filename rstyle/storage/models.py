"""Any model to and from a file's document. The subsets and the components, whose records are short, are done here."""

from __future__ import annotations

import numpy as np

import rstyle
from rstyle.components.saved import SavedComponents
from rstyle.design import Design
from rstyle.design.chosen_design import ChosenColumns
from rstyle.errors import ArgumentError
from rstyle.linear.saved import SavedRegression
from rstyle.penalized.saved import SavedPath
from rstyle.principal.saved import SavedRotation
from rstyle.results.saved import SavedModel
from rstyle.storage import schema
from rstyle.storage.checks import all_written, finite_array, numbers, places, require
from rstyle.storage.designs import design_from, design_record
from rstyle.storage.paths import glmnet_from, glmnet_record
from rstyle.storage.regressions import regression_from, regression_record
from rstyle.subsets.saved import SavedChosenSubsets, SavedSubsets, SubsetModel


def document_of(model: SavedModel) -> schema.Document:
    record: schema.AnyModel
    match model:
        case SavedRegression():
            design, record = model.design, regression_record(model)
        case SavedPath():
            design, record = model.design, glmnet_record(model)
        case SavedSubsets():
            design, record = model.design, _subsets_record(model)
        case SavedChosenSubsets():
            design, record = model.fit.design, _subsets_record(model.fit)
            record.choices = {"min": model.size_min, "1se": model.size_1se}
        case SavedComponents():
            design, record = model.design, _components_record(model)
        case SavedRotation():
            design, record = model.design, _rotation_record(model)
        case _:
            raise ArgumentError(f"the format has no place for a {type(model).__name__}")
    return schema.Document(schema.FORMAT, schema.VERSION, rstyle.__version__, design_record(design), record)


def model_from(document: schema.Document) -> SavedModel:
    design, record = design_from(document.design), document.model
    is_regression = isinstance(record, schema.Lm | schema.Glm)
    require(is_regression or not isinstance(design, ChosenColumns), "only an lm or a glm has chosen columns")
    match record:
        case schema.Lm() | schema.Glm():
            return regression_from(record, design)
        case schema.Glmnet():
            return glmnet_from(record, design)
        case schema.Regsubsets():
            return _subsets_from(record, design)
        case schema.Components():
            return _components_from(record, design)
        case schema.Prcomp():
            return _rotation_from(record, design)


def _subsets_record(model: SavedSubsets) -> schema.Regsubsets:
    subsets = [
        schema.Subset([int(column) + 1 for column in columns], estimates.tolist(), list(map(all_written, covariance)))
        for columns, estimates, covariance in model.models
    ]
    return schema.Regsubsets(model.nobs, model.intercept, subsets)


def _subsets_from(record: schema.Regsubsets, design: Design) -> SavedModel:
    require(record.subsets, "there are no subsets")
    models = [_subset_from(subset, record.intercept, len(design.column_names)) for subset in record.subsets]
    fit = SavedSubsets(design, record.nobs, record.intercept, models)
    if not record.choices:
        return fit
    sizes = [len(model.columns) for model in models]
    require(sizes == list(range(sizes[0], sizes[-1] + 1)), "cross-validation needs one subset of each size")
    require(len(record.choices) == 2 and set(record.choices.values()) <= set(sizes), "a chosen size has no subset")
    return SavedChosenSubsets(fit, record.choices["min"], record.choices["1se"])


def _subset_from(record: schema.Subset, intercept: bool, width: int) -> SubsetModel:
    count = len(record.columns) + intercept
    require(len(record.covariance) == count, f"a subset's covariance should have {count} rows")
    return SubsetModel(
        places(record.columns, width, "a subset's columns").tolist(),
        finite_array(record.coefficients, (count,), "a subset's coefficients"),
        np.array([numbers(row, count, "a row of a covariance") for row in record.covariance]).reshape(count, count),
    )


def _components_record(model: SavedComponents) -> schema.Components:
    return schema.Components(
        nobs=model.nobs,
        method=model.method,  # type: ignore[arg-type]
        predictors=list(model.predictors),
        responses=list(model.responses),
        x_means=model.x_means.tolist(),
        x_scale=model.x_scale.tolist(),
        y_means=model.y_means.tolist(),
        projection=model.directions.tolist(),
        y_loadings=model.y_loadings.tolist(),
    )


def _components_from(record: schema.Components, design: Design) -> SavedComponents:
    width, responses, count = len(design.column_names), len(record.responses), len(record.projection)
    require(len(record.predictors) == width, f"there are {len(record.predictors)} predictors for {width} columns")
    require(count and responses and all(record.x_scale), "there is no component, no response, or a scale of zero")
    return SavedComponents(
        design=design,
        nobs=record.nobs,
        method=record.method,
        predictors=tuple(record.predictors),
        responses=tuple(record.responses),
        x_means=finite_array(record.x_means, (width,), "x_means"),
        y_means=finite_array(record.y_means, (responses,), "y_means"),
        x_scale=finite_array(record.x_scale, (width,), "x_scale"),
        directions=finite_array(record.projection, (count, width), "the projection"),
        y_loadings=finite_array(record.y_loadings, (count, responses), "y_loadings"),
    )


def _rotation_record(model: SavedRotation) -> schema.Prcomp:
    centres, scales = (None if values is None else values.tolist() for values in (model.centres, model.scales))
    return schema.Prcomp(model.nobs, model.directions.T.tolist(), centres, scales)


def _rotation_from(record: schema.Prcomp, design: Design) -> SavedRotation:
    width = len(design.column_names)
    require(all(record.x_scale or ()), "there is a scale of zero")
    centres = None if record.x_means is None else finite_array(record.x_means, (width,), "x_means")
    scales = None if record.x_scale is None else finite_array(record.x_scale, (width,), "x_scale")
    projection = finite_array(record.projection, (len(record.projection), width), "the projection")
    return SavedRotation(design, record.nobs, centres, scales, projection.T)
