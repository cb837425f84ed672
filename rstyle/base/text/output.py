"""Writing to the console or to a file: ``print``, ``cat`` and ``writeLines``."""

from __future__ import annotations

import contextlib
import inspect
import io
import itertools
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rstyle.base.arguments import Dots
from rstyle.base.registry import r_function
from rstyle.errors import ArgumentError, InputError, NotPorted
from rstyle.rtext.layout import display_width
from rstyle.rtext.numbers import format_number
from rstyle.rtext.options import OPTIONS, changed_options
from rstyle.rtext.terminal import printable
from rstyle.runtime.arguments import python_name
from rstyle.values import Factor, RObject, Vector, as_bool, as_int, as_str, as_value, describe, is_na_real, simplify
from rstyle.values.cells import Style, number_cells
from rstyle.values.printing import PRINTERS, print_lines

_STYLE_ARGUMENTS = {
    "digits": as_int,
    "quote": as_bool,
    "right": as_bool,
    "na_print": as_str,
    "print_gap": as_int,
    "row_names": as_bool,
    "zero_print": as_str,
    "max_levels": as_int,
}
_OPTION_ARGUMENTS = {
    "max": ("max_print", as_int),
    "width": ("width", as_int),
    "signif_stars": ("show_signif_stars", as_bool),
}


def write(text: str, file: object = "", append: bool = False) -> None:
    """Write to the file of that name, to an open one, or for "" to the console."""
    if hasattr(file, "write"):
        file.write(text)
    elif path := file_name(file):
        with Path(path).expanduser().open("a" if append else "w", encoding="utf-8") as stream:
            stream.write(text)
    else:
        sys.stdout.write(printable(text))


def file_name(file: object) -> str:
    return str(file) if isinstance(file, str | Path) else as_str(as_value(file))


def checked_digits(digits: int) -> int:
    if not 0 <= digits <= 22:
        raise InputError(f"digits must be from 0 to 22, not {digits}")
    return digits


@r_function("print", invisible=True)
def _print(x: object, dots: Dots) -> object:
    """Print as R does, and give x back. It takes ``digits``, ``quote``, ``right``, ``row_names`` and ``na_print``."""
    given = {python_name(part.name) or "digits": part.value for part in dots if part.value is not None}
    changes = {
        option: convert(given.pop(name)) for name, (option, convert) in _OPTION_ARGUMENTS.items() if name in given
    }
    if any(count < 1 for name, count in changes.items() if name != "show_signif_stars"):
        raise InputError("print() needs a max and a width of at least 1")
    with changed_options(**changes):
        write("".join(f"{line}\n" for line in _printout(x, given)))
    return x


def _printout(x: object, given: dict[str, RObject]) -> list[str]:
    if inspect.isfunction(x) or "terms" in getattr(x, "classes", ()):
        raise NotPorted("R prints the code or the inner parts of this object, which rstyle does not keep")
    if not given and _prints_itself(x):
        return [repr(x)]
    if own := getattr(type(x), "print_text", None):
        options = {name: simplify(value) for name, value in given.items()}
        if "digits" in given:
            options["digits"] = checked_digits(as_int(given["digits"]))
        return [own(x, **options)]
    value = as_value(x)
    if given and not isinstance(value, Vector | None):
        raise ArgumentError(f"print() of {describe(value)} has no argument {next(iter(given))!r}")
    return print_lines(value, _style(given))


def use_as_printer(class_: str, method: Callable[[RObject], object]) -> None:
    """Let a script's own ``print`` method print that class everywhere, as among the items of a list."""

    def lines(x: Vector, style: Style) -> list[str]:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            method(x.copy())
        return printed.getvalue().splitlines()

    PRINTERS[class_] = lines


def _prints_itself(x: object) -> bool:
    """Whether it is one of rstyle's results, which may be a pandas object and yet have R's printout."""
    module = type(x).__module__
    return module.startswith("rstyle.") and not module.startswith("rstyle.values")


def _style(given: dict[str, RObject]) -> Style:
    known = {name: convert(given.pop(name)) for name, convert in _STYLE_ARGUMENTS.items() if name in given}
    # As in R, what print does not know is passed on to the printer of the class, and may go unused.
    style = Style(**known, others=given)  # type: ignore[arg-type]
    checked_digits(style.digits or 0)
    return style


def _words(value: RObject) -> list[str]:
    """The elements as ``cat`` writes them: each number by itself, and factors and dates as their numbers."""
    if not isinstance(value, Vector):
        raise InputError(f"cat() cannot write {describe(value)}")
    if value.type == "list":
        if not all(isinstance(item, Vector) and item.length == 1 and item.type != "list" for item in value.data):
            raise InputError("cat() can write a list only if each of its items is a single value")
        return [_words(item)[0] for item in value.data]
    if value.type == "character":
        return ["NA" if text is None else text for text in value.data]
    if value.type != "double":
        return [
            cell.lstrip()
            for cell in number_cells(Vector(value.data, "integer") if isinstance(value, Factor) else value)
        ]
    numbers = np.asarray(value.data)
    pairs = zip(numbers.tolist(), is_na_real(numbers).tolist(), strict=True)
    return ["NA" if is_na else "NaN" if number != number else format_number(number) for number, is_na in pairs]


@r_function("cat", invisible=True)
def _cat(
    dots: Dots, *, file: object = "", sep: Vector | None = None, fill: Vector | None = None, append: bool = False
) -> None:
    """Write the elements of all the arguments, with ``sep`` between them."""
    if sep is not None and (sep.type != "character" or not sep.length):
        raise InputError("cat() needs text for sep")
    joints = [" "] if sep is None else _words(sep)
    width = 0 if fill is None else OPTIONS.width * as_bool(fill) if fill.type == "logical" else as_int(fill)
    separators = itertools.cycle(joints)
    pieces: list[str] = []
    used = 0
    for place, argument in enumerate(dots):
        if argument.value is None:
            continue
        # An empty vector has its separator, though nothing follows it.
        for count, word in enumerate(_words(argument.value) or [""]):
            joint = next(separators) if place or count else ""
            size = display_width(word) + len(joint or joints[0]) if width else 0
            if width and used and used + size > width:
                joint, used = joint + "\n", 0
            pieces += [joint, word]
            used += size
    if width or any("\n" in joint for joint in joints):
        pieces.append("\n")
    write("".join(pieces), file, append)


@r_function("writeLines", invisible=True)
def _write_lines(text: Vector, con: object = "", sep: str = "\n") -> None:
    if text.type != "character":
        raise InputError(f"writeLines() can only write text, not {describe(text)}")
    write("".join(line + sep for line in _words(text)), con)


@r_function("flush.console", invisible=True)
def _flush_console() -> None:
    sys.stdout.flush()
