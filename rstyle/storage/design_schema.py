"""The format's records for a model's columns: how they are made from new data.

Files in version 1 must open in every later release. So nothing here is renamed, removed or given another meaning, and
these records mention none of the library's own classes.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Number = float | Literal["NA", "NaN", "Inf", "-Inf"]
"""For the places where a number need not be finite, which JSON has no way to write."""
Count = Annotated[int, Meta(ge=0, lt=2**53)]
Position = Annotated[int, Meta(ge=1, lt=2**31)]
"""Counted from 1."""
Unit = Literal["days", "seconds"]
Zone = Annotated[str, Meta(max_length=64)] | Annotated[int, Meta(gt=-86_400, lt=86_400)] | None


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A field that has its default is not written."""


class Variable(Record):
    """The type that a name had in training."""

    type: Literal["number", "logical", "text", "factor", "ordered", "date", "matrix", "data frame"]
    levels: list[str] = []
    unit: Unit | None = None
    zone: Zone = None


class Value(Record):
    """An R vector or array, with its cells column by column. null is NA."""

    type: Literal["logical", "integer", "double", "character", "factor", "ordered", "date", "duration"]
    cells: list[bool | float | str | None]
    levels: list[str] = []
    unit: Unit | None = None
    zone: Zone = None
    names: list[str | None] | None = None
    dim: list[Count] | None = None
    dimnames: list[list[str | None] | None] | None = None


class Learnt(Record, tag_field="kind"):
    """What one call in the formula took from the training rows."""

    call: str


class Summary(Learnt, tag="summary"):
    value: Value


class Levels(Learnt, tag="levels"):
    levels: list[str]


class Knots(Learnt, tag="knots"):
    boundary: tuple[float, float]
    interior: list[float]
    below: Count = 0
    above: Count = 0


class Recurrence(Record):
    centre: float
    spread: float
    shifts: list[float]
    squared_lengths: list[float]


class Polynomials(Learnt, tag="polynomials"):
    variables: list[Recurrence]


class Scaling(Learnt, tag="scaling"):
    centre: list[Number]
    scale: list[Number]


class Breaks(Learnt, tag="breaks"):
    breaks: list[float]


class GroupValues(Learnt, tag="group values"):
    groups: list[str]
    values: list[Number]


class BranchLevels(Learnt, tag="branch levels"):
    levels: list[list[str]]


class TimeUnit(Learnt, tag="time unit"):
    unit: Unit


class NaLevel(Learnt, tag="NA level"):
    means: Literal["missing", "text"]


AnyLearnt = Summary | Levels | Knots | Polynomials | Scaling | Breaks | GroupValues | BranchLevels | TimeUnit | NaLevel


class Factor(Record):
    """A factor's columns: an indicator of each level but the `reference`, or else those of the `matrix`."""

    levels: list[str]
    contrast: Literal["contr.treatment", "contr.SAS", "contr.sum", "contr.helmert", "contr.poly"] | None = None
    reference: str | None = None
    matrix: list[list[float]] | None = None
    labels: list[str] = []
    logical: bool = False


class Matrix(Record):
    """A variable with several columns. New data's are matched to its `names`, if it has any."""

    labels: list[str]
    names: list[str] | None = None


class FormulaDesign(Record, tag_field="from", tag="formula"):
    formula: str
    columns: list[str]
    dot: list[str] | None = None
    offset: str | None = None
    needs_offset: bool = False
    sparse: bool = False
    variables: dict[str, Variable] = {}
    factors: dict[str, Factor] = {}
    matrices: dict[str, Matrix] = {}
    learnt: list[AnyLearnt] = []
    constants: dict[str, Value | None] = {}
    constant_tables: dict[str, dict[str, Value]] = {}


class MatrixDesign(Record, tag_field="from", tag="matrix"):
    columns: list[str]
    matched_by: Literal["name", "position"]
    intercept: bool
    needs_offset: bool = False


class ChosenDesign(Record, tag_field="from", tag="columns"):
    parent: FormulaDesign | MatrixDesign
    chosen: list[int]
    own: FormulaDesign


Design = FormulaDesign | MatrixDesign | ChosenDesign
