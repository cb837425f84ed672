"""What a formula's calls learnt, to and from their records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from rstyle.base import learnt
from rstyle.errors import InputError
from rstyle.storage import design_schema as schema
from rstyle.storage.checks import all_written, distinct, finite_array, numbers, require
from rstyle.storage.constants import UNITS, unit_name, value_from, value_record
from rstyle.syntax.nodes import Node

_LEARNERS: dict[type, tuple[str, ...]] = {
    schema.Knots: ("ns", "bs"),
    schema.Polynomials: ("poly", "polym"),
    schema.Scaling: ("scale",),
    schema.Breaks: ("cut",),
    schema.GroupValues: ("ave",),
    schema.BranchLevels: ("ifelse",),
}
_MOST_STRAY_KNOTS = 10_000


def learnt_records(call: str, state: Mapping[str, object]) -> Iterator[schema.AnyLearnt]:
    """All that one call keeps in a design's state."""
    if isinstance(unit := state.get(learnt.note_key(learnt.UNIT_NOTE, call)), int):
        yield schema.TimeUnit(call, unit_name(unit))
    if (is_spelt := state.get(learnt.note_key(learnt.SPELT_NA_NOTE, call))) is not None:
        yield schema.NaLevel(call, "text" if is_spelt else "missing")
    if call in state:
        yield _record(call, state[call])


def _record(call: str, known: object) -> schema.AnyLearnt:
    match known:
        case learnt.Summary():
            return schema.Summary(call, value_record(known.value))
        case learnt.SplineKnots():
            low, high = known.boundary.tolist()
            return schema.Knots(call, (low, high), known.interior.tolist(), known.below, known.above)
        case learnt.Polynomials():
            each = [
                schema.Recurrence(centre, spread, shifts.tolist(), squares.tolist())
                for centre, spread, shifts, squares in known.recurrences
            ]
            return schema.Polynomials(call, each)
        case learnt.Scaling():
            return schema.Scaling(call, all_written(known.centre), all_written(known.spread))
        case learnt.Breaks():
            return schema.Breaks(call, known.edges.tolist())
        case learnt.GroupValues():
            return schema.GroupValues(call, list(known.groups), all_written(known.values))
        case learnt.BranchLevels():
            return schema.BranchLevels(call, [list(levels) for levels in known.levels])
        case tuple() if all(isinstance(level, str) for level in known):
            return schema.Levels(call, list(known))
    raise InputError(f"the format has no place for what {call} learnt from the data")


def state_entry(record: schema.AnyLearnt, call: str, node: Node) -> tuple[str, object]:
    """The key and the value in a design's state, for a record of that call."""
    if isinstance(record, schema.TimeUnit):
        return learnt.note_key(learnt.UNIT_NOTE, call), UNITS[record.unit]
    if isinstance(record, schema.NaLevel):
        return learnt.note_key(learnt.SPELT_NA_NOTE, call), record.means == "text"
    if not isinstance(record, schema.Summary):
        function = node.value.rpartition("::")[2]
        expected = next((kind for kind, names in _LEARNERS.items() if function in names), schema.Levels)
        require(node.kind == "call" and isinstance(record, expected), f"{call} has the wrong kind of record")
    return call, _known(record)


def _known(record: schema.Learnt) -> object:
    call = record.call
    match record:
        case schema.Summary():
            return learnt.Summary(value_from(record.value))
        case schema.Levels():
            return distinct(record.levels, call)
        case schema.Knots():
            return _knots(record)
        case schema.Polynomials():
            require(len({len(one.shifts) for one in record.variables}) == 1, f"{call} has no one degree")
            return learnt.Polynomials([_recurrence(one, call) for one in record.variables])
        case schema.Scaling():
            count = len(record.centre)
            return learnt.Scaling(numbers(record.centre, count, call), numbers(record.scale, count, call))
        case schema.Breaks():
            edges = finite_array(record.breaks, (len(record.breaks),), call)
            require(len(edges) > 1 and (np.diff(edges) > 0).all(), f"the breaks of {call} do not increase")
            return learnt.Breaks(edges)
        case schema.GroupValues():
            return learnt.GroupValues(distinct(record.groups, call), numbers(record.values, len(record.groups), call))
    assert isinstance(record, schema.BranchLevels)
    require(0 < len(record.levels) <= 2, f"{call} has two branches")
    return learnt.BranchLevels([distinct(levels, call) for levels in record.levels])


def _knots(record: schema.Knots) -> learnt.SplineKnots:
    low, high = record.boundary
    knots = finite_array([low, *record.interior, high], (len(record.interior) + 2,), record.call)
    is_sound = low < knots[1] and knots[-2] < high and (np.diff(knots) >= 0).all()
    require(is_sound and record.below + record.above <= _MOST_STRAY_KNOTS, f"{record.call} has knots out of place")
    return learnt.SplineKnots(knots[[0, -1]], knots[1:-1], record.below, record.above)


def _recurrence(record: schema.Recurrence, call: str) -> learnt.Recurrence:
    degree = len(record.shifts)
    centre, spread = finite_array([record.centre, record.spread], (2,), call).tolist()
    squares = finite_array(record.squared_lengths, (degree + 1,), call)
    require(degree and spread > 0 and (squares > 0).all(), f"{call} has a spread or a length that is not positive")
    return learnt.Recurrence(centre, spread, finite_array(record.shifts, (degree,), call), squares)
