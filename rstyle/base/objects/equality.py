"""Whether two values are the same: exactly, or nearly and with R's account of how they differ."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rstyle.base.fitted_objects import is_fit
from rstyle.base.objects.attributes import attributes_of
from rstyle.base.objects.classes import class_attribute, mode_of
from rstyle.base.objects.conversions import as_character, as_list
from rstyle.base.objects.dimensions import length_of
from rstyle.base.objects.naming import names
from rstyle.base.registry import r_function
from rstyle.rtext.numbers import format_number
from rstyle.values import Array, Factor, Language, List, Matrix, RObject, Vector, character, is_na_real, logical


@r_function("identical", reach="summary")
def identical(x: RObject, y: RObject) -> bool:
    """Whether type, cells and attributes are all the same. An integer is never identical to a double."""
    if isinstance(x, Language) and isinstance(y, Language):
        return identical(as_character(x), as_character(y))
    if not (isinstance(x, Vector) and isinstance(y, Vector)):
        return x is y
    if (x.type, x.length) != (y.type, y.length) or not _same_cells(x, y):
        return False
    ours, theirs = attributes_of(x), attributes_of(y)
    return ours.keys() == theirs.keys() and all(identical(ours[name], theirs[name]) for name in ours)


def _same_cells(x: Vector, y: Vector) -> bool:
    if x.type == "list":
        return all(map(identical, x.data, y.data))
    if x.type == "character":
        return bool((x.data == y.data).all())
    ours, theirs = x.numbers(), y.numbers()
    return np.array_equal(ours, theirs, equal_nan=True) and np.array_equal(is_na_real(ours), is_na_real(theirs))


@r_function("all.equal")
def _all_equal(
    target: RObject,
    current: RObject,
    tolerance: float = 1.5e-8,
    scale: float | None = None,
    check_attributes: bool = True,
    check_names: bool = True,
    check_class: bool = True,
) -> Vector:
    """TRUE if the two are nearly equal; otherwise text that says how they differ. Test it with ``isTRUE``."""
    found = Comparison(tolerance, scale, check_attributes, check_names, check_class).differences(target, current)
    return character(found) if found else logical([True])


def _kind(x: RObject) -> str:
    if classes := class_attribute(x):
        return classes[0]
    return "matrix" if isinstance(x, Matrix) else "array" if isinstance(x, Array) else mode_of(x)


def _other_attributes(x: RObject) -> List | None:
    found = attributes_of(x)
    kept = sorted(found.keys() - {"names"})
    return List((found[name] for name in kept), kept) if kept else None


@dataclass(frozen=True)
class Comparison:
    """R's ``all.equal``, with its options. Each method gives the differences that it finds, in R's words."""

    tolerance: float
    scale: float | None = None
    check_attributes: bool = True
    check_names: bool = True
    check_class: bool = True

    def differences(self, target: RObject, current: RObject) -> list[str]:
        if target is current:
            return []
        if target is None:
            return [f"target is NULL, current is {_kind(current)}"]
        if isinstance(target, Language):
            return [] if identical(target, current) else ["formulas differ in contents"]
        if not isinstance(target, Vector) and not is_fit(target):
            return ["target, current do not match when deparsed"]
        if isinstance(target, Factor) and not isinstance(current, Factor):
            return ["'current' is not a factor"]
        found = self._of_attributes(target, current) if self.check_attributes else []
        if not isinstance(target, Vector) or target.type == "list":
            return found + self._of_items(as_list(target), current)
        is_other_kind = self.check_class and _kind(target) != _kind(current)
        if is_other_kind or mode_of(target) != mode_of(current) or not isinstance(current, Vector):
            return [*found, f"target is {_kind(target)}, current is {_kind(current)}"]
        if target.length != current.length:
            found = [line for line in found if not line.startswith("Lengths")]
        return found + self._of_cells(target, current)

    def _of_attributes(self, target: RObject, current: RObject) -> list[str]:
        found = []
        if mode_of(target) != mode_of(current):
            found.append(f"Modes: {mode_of(target)}, {mode_of(current)}")
        if length_of(target) != length_of(current) and not mode_of(target) == mode_of(current) == "list":
            found.append(f"Lengths: {length_of(target)}, {length_of(current)}")
        ours, theirs = (names(target), names(current)) if self.check_names else (None, None)
        if ours is not None and theirs is not None:
            found += [f"Names: {line}" for line in self._of_cells(ours, theirs) if not line.startswith("Lengths")]
        elif ours is not None or theirs is not None:
            found.append(
                "names for target but not for current" if theirs is None else "names for current but not for target"
            )
        inner = replace(self, check_names=True).differences(_other_attributes(target), _other_attributes(current))
        return found + [f"Attributes: < {line} >" for line in inner]

    def _of_items(self, target: Vector, current: RObject) -> list[str]:
        if not (isinstance(current, Vector) or is_fit(current)):
            return ["current is not list-like"]
        other = as_list(current)
        count = min(target.length, other.length)
        found = [] if target.length == other.length else [f"Length mismatch: comparison on first {count} components"]
        for place in range(count):
            label = str(place + 1)
            if target.names is not None and other.names is not None and target.names[place] == other.names[place]:
                label = f"“{target.names[place]}”"
            found += [f"Component {label}: {line}" for line in self.differences(target.data[place], other.data[place])]
        return found

    def _of_cells(self, target: Vector, current: Vector) -> list[str]:
        is_text = target.type == "character" or isinstance(target, Factor)
        found, count = [], min(target.length, current.length)
        if target.length != current.length:
            lengths = f"({target.length}, {current.length}) differ"
            if not is_text and target.type != "logical":
                return [f"Numeric: lengths {lengths}"]
            how = f"string compare on first {count}" if is_text else f"comparison on first {count} components"
            found.append(f"Lengths {lengths} ({how})")
        our_gaps, their_gaps = target.is_na()[:count], current.is_na()[:count]
        if (our_gaps != their_gaps).any():
            return [*found, f"'is.NA' value mismatch: {their_gaps.sum()} in current {our_gaps.sum()} in target"]
        ours, theirs = ((x.strings() if is_text else x.numbers())[:count] for x in (target, current))
        unequal = (ours != theirs) & ~our_gaps
        if not unequal.any():
            return found
        if not is_text and target.type != "logical":
            return self._of_numbers(ours[unequal], theirs[unequal])
        return [*found, f"{unequal.sum()} {'string' if is_text else 'element'} mismatch{'es' * int(unequal.sum() > 1)}"]

    def _of_numbers(self, ours: np.ndarray, theirs: np.ndarray) -> list[str]:
        difference, size, kind = np.abs(ours - theirs).mean(), np.abs(ours).mean(), "absolute"
        if self.scale is not None:
            difference, kind = difference / self.scale, "absolute" if self.scale == 1 else "scaled"
        elif np.isfinite(size) and size > self.tolerance:
            difference, kind = difference / size, "relative"
        return [] if difference <= self.tolerance else [f"Mean {kind} difference: {format_number(difference)}"]
