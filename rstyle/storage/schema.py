"""The format's records for a whole file, and for each kind of model. The rule in `design_schema` holds here too."""

from typing import Annotated, Literal

from msgspec import Meta, field

from rstyle.storage.design_schema import Count, Design, Number, Position, Record

FORMAT = "rstyle model"
VERSION = 1

Triangle = list[list[float]]
"""The rows of an upper triangular matrix, each from its diagonal on."""


class Family(Record):
    name: Literal["gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial", "quasipoisson"]
    link: Literal["identity", "log", "logit", "probit", "cauchit", "cloglog", "sqrt", "inverse", "1/mu^2"]


class Model(Record, tag_field="kind"):
    nobs: Count


class Covariance(Record):
    """It is ``dispersion * root @ root.T``, for the coefficients that are not aliased."""

    dispersion: Number
    root: Triangle


class Aliasing(Record):
    """Each aliased column is the other columns times ``root @ coordinates``."""

    tolerance: Annotated[float, Meta(ge=0)]
    coordinates: list[list[float]]


class Regression(Model):
    coefficients: list[float | None]
    covariance: Covariance


class Lm(Regression, tag="lm"):
    weighted: bool = False
    aliasing: Aliasing | None = None


class Glm(Regression, tag="glm"):
    family: Family
    aliasing: Aliasing | None = None


class Path(Record):
    lambdas: list[Number]
    dev_ratio: list[Number]
    columns: list[Position]
    intercepts: list[list[float]]
    coefficients: list[list[list[float]]]


class Choice(Record):
    lambda_: Number = field(name="lambda")
    gamma: Annotated[float, Meta(ge=0, le=1)]
    unrelaxed_lambda: Number


class Glmnet(Model, tag="glmnet"):
    family: Literal["gaussian", "binomial", "poisson", "multinomial", "cox", "mgaussian"] | Family
    path: Path
    relaxed: Path | None = None
    choices: dict[Literal["min", "1se"], Choice] = field(default_factory=dict)
    outcomes: list[str] = field(default_factory=list)
    offset: bool = False
    grouped: bool = False
    named_steps: bool = True


class Subset(Record):
    columns: list[Position]
    coefficients: list[float]
    covariance: list[list[Number]]


class Regsubsets(Model, tag="regsubsets"):
    intercept: bool
    subsets: list[Subset]
    choices: dict[Literal["min", "1se"], Count] = field(default_factory=dict)


class Components(Model, tag="components"):
    method: Literal["svdpc", "kernelpls", "widekernelpls", "simpls", "oscorespls"]
    predictors: list[str]
    responses: list[str]
    x_means: list[float]
    x_scale: list[float]
    y_means: list[float]
    projection: list[list[float]]
    y_loadings: list[list[float]]


class Prcomp(Model, tag="prcomp"):
    projection: list[list[float]]
    x_means: list[float] | None = None
    x_scale: list[float] | None = None


AnyModel = Lm | Glm | Glmnet | Regsubsets | Components | Prcomp


class Document(Record):
    """A file, without its checksum."""

    format: str
    format_version: int
    rstyle_version: str
    design: Design
    model: AnyModel
