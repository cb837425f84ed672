"""Opening and closing devices, and setting their parameters."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from rstyle.base.arguments import Argument, Dots
from rstyle.base.registry import Numbers, r_function
from rstyle.base.text.output import file_name
from rstyle.errors import ArgumentError, InputError, suggestion
from rstyle.graphics.colours import colours_of
from rstyle.graphics.devices import DEVICES, Device, Screen, look_of
from rstyle.graphics.pages import grid_regions
from rstyle.graphics.parameters import Look, Settings
from rstyle.runtime.arguments import match_option, python_name, refuse_unknown
from rstyle.values import List, Matrix, RObject, Vector, as_numbers, as_value, as_vector, double, integer

_INCHES = {"px": 0.0, "in": 1.0, "cm": 1 / 2.54, "mm": 1 / 25.4}
_MOST_PIXELS, _MOST_INCHES, _MOST_PANELS = 16_384, 200, 2_500
_DEVICE_LOOKS = ("type", "family", "antialias", "quality", "title", "paper", "useDingbats", "compress", "colormodel")
_LENGTHS = {"mar": 4, "oma": 4, "mgp": 3, "mfrow": 2, "mfcol": 2, "lab": 3}
_IN_INCHES = {"mai": "mar", "omi": "oma"}


def _open(device: Device, pointsize: float, bg: Vector | None, dots: Dots) -> None:
    refuse_unknown(device.name, [python_name(part.name) for part in dots], _DEVICE_LOOKS)
    if not all(0 < size <= _MOST_INCHES for size in device.inches) or not 1 <= pointsize <= 1000:
        raise InputError(f"width and height must be above 0 and at most {_MOST_INCHES} inches, and pointsize from 1")
    if device.path is not None and (device.path.is_dir() or not device.path.parent.is_dir()):
        raise InputError(f"cannot open file {str(device.path)!r}: it is a folder, or its folder does not exist")
    device.settings["ps"] = integer([round(pointsize)])
    if bg is not None:
        device.background = str(colours_of(bg)[0])
    DEVICES.add(device)


def _path(file: object) -> Path:
    return Path(file_name(file)).expanduser().absolute()


def _enter_picture_device(kind: str) -> None:
    def open_device(
        filename: object = f"Rplot%03d.{kind}",
        width: float = 480,
        height: float = 480,
        units: str = "px",
        pointsize: float = 12,
        bg: Vector | None = None,
        res: float = 72,
        dots: Dots = Dots(),  # noqa: B008
    ) -> None:
        """Draw to a picture until ``dev_off``. A ``%d`` in the name numbers the pages; without it the last is kept."""
        per_unit = _INCHES[match_option(units, list(_INCHES), "units")] * res or 1
        pixels = np.floor(np.array([width, height]) * per_unit + 1e-6)
        if not 0 < res < np.inf or not ((pixels >= 1) & (pixels <= _MOST_PIXELS)).all():
            raise InputError(f"{kind}() needs a positive res, and from 1 to {_MOST_PIXELS:,} pixels each way")
        _open(Device(kind, _path(filename), tuple((pixels + 1e-6) / res), res), pointsize, bg, dots)

    r_function(kind, invisible=True)(open_device)


for _kind in ("png", "jpeg", "bmp", "tiff"):
    _enter_picture_device(_kind)


@r_function("pdf", invisible=True)
def _pdf(
    file: object = "Rplots.pdf",
    width: float = 7,
    height: float = 7,
    onefile: bool = True,
    dots: Dots = Dots(),  # noqa: B008
    *,
    pointsize: float = 12,
    bg: Vector | None = None,
) -> None:
    """Draw to a PDF, a page for each plot, until ``dev_off``. With None for the file, nothing is written."""
    device = Device("pdf", None if file is None else _path(file), (width, height))
    device.is_book = onefile
    _open(device, pointsize, bg, dots)


@r_function("svg", invisible=True)
def _svg(
    filename: object = "Rplot%03d.svg",
    width: float = 7,
    height: float = 7,
    pointsize: float = 12,
    dots: Dots = Dots(),  # noqa: B008
    *,
    bg: Vector | None = None,
) -> None:
    """Draw to an SVG file until ``dev_off``."""
    _open(Device("svg", _path(filename), (width, height)), pointsize, bg, dots)


@r_function("dev.new", "x11", "X11", "windows", "quartz", invisible=True)
def _dev_new(dots: Dots, *, width: float = 7, height: float = 7) -> None:
    """Open another screen. A script leaves its plots in the first of Rplots.pdf, Rplots1.pdf, ... that is free."""
    taken = {device.path for device in DEVICES.open.values()}
    paths = (_path(f"Rplots{number or ''}.pdf") for number in range(1000))
    path = next((path for path in paths if path not in taken and not path.exists()), None)
    if path is None:
        raise InputError("no suitable unused file name for the plots: Rplots1.pdf to Rplots999.pdf all exist")
    _open(Screen(path, (width, height)), 12, None, Dots())


@r_function("dev.cur")
def _dev_cur() -> Vector:
    return integer([DEVICES.number], [DEVICES.current.name if DEVICES.open else "null device"])


@r_function("dev.list")
def _dev_list() -> Vector | None:
    numbers = sorted(DEVICES.open)
    return integer(numbers, [DEVICES.open[number].name for number in numbers]) if numbers else None


@r_function("dev.off")
def _dev_off(which: int | None = None) -> Vector:
    """Close the device, which writes its file, and give the one that is now current."""
    number = DEVICES.number if which is None else which
    if number == 1:
        raise InputError("cannot shut down device 1 (the null device)")
    if number in DEVICES.open:
        DEVICES.close(number)
    return _dev_cur()


@r_function("graphics.off", invisible=True)
def _graphics_off() -> None:
    DEVICES.close_all()


@r_function("par", invisible=True)
def _par(dots: Dots, *, no_readonly: bool = False) -> RObject:
    """Set graphical parameters and give their old values, which ``par(old)`` puts back. Given names, it asks."""
    device, arguments = DEVICES.current, []
    for part in dots:
        items = as_vector(part.value)
        if part.name:
            arguments.append(part)
        elif items.type == "list" and items.names is not None:
            arguments += map(Argument, items.names, items.data)
        else:
            arguments += [Argument(name, None) for name in items.strings()]
    if not dots:
        arguments = [Argument(name, None) for name in [*device.settings, *([] if no_readonly else ["usr"])]]
    names = [python_name(part.name) for part in arguments]
    old = [_setting(device, name) for name in names]
    # The grid comes first, since it changes the size of text, which the same call may set.
    changes = [
        (name, as_vector(part.value)) for name, part in zip(names, arguments, strict=True) if part.value is not None
    ]
    for name, value in sorted(changes, key=lambda change: change[0] not in ("mfrow", "mfcol")):
        _set(device, name, value)
    if len(names) == 1 and not changes:
        return old[0]
    return List(old, [name.replace("_", ".") for name in names])


def _setting(device: Device, name: str) -> RObject:
    if name == "usr":
        ax = device.current_axes()
        if ax is None:
            return double([0, 1, 0, 1])
        sides = ((ax.get_xlim(), ax.get_xscale()), (ax.get_ylim(), ax.get_yscale()))
        return double(np.concatenate([np.log10(ends) if scale == "log" else ends for ends, scale in sides]))
    if name in _IN_INCHES:
        look = look_of("par")
        return double(look.numbers(_IN_INCHES[name]) * look.line / 72)
    if name not in device.settings:
        raise ArgumentError(f"par() has no parameter {name!r}{suggestion(name, device.settings)}")
    return device.settings[name]


def _set(device: Device, name: str, value: Vector) -> None:
    settings = device.settings
    if name == "usr":
        _set_limits(device, as_numbers(value))
        return
    if name in _IN_INCHES:
        name, value = _IN_INCHES[name], double(as_numbers(value) * 72 / Look(settings, {}).line)
    if value.length != _LENGTHS.get(name, 1):
        raise InputError(f"graphical parameter {name!r} must have length {_LENGTHS.get(name, 1)}, not {value.length}")
    if name.startswith("col") or name in ("bg", "fg"):
        colours_of(value)
    elif as_vector(settings[name]).type in ("double", "integer") and name != "pch":
        numbers = as_numbers(value)
        if name not in ("tck", "tcl", "srt", "mgp") and not (np.isfinite(numbers) & (numbers >= 0)).all():
            raise InputError(f"graphical parameter {name!r} must be finite and not negative")
        value = integer(np.trunc(numbers)) if as_vector(settings[name]).type == "integer" else double(numbers)
    if name in ("mfrow", "mfcol"):
        rows, columns = map(int, value.data)
        _check_grid(rows, columns)
        cells = np.arange(1, rows * columns + 1).reshape(rows, columns, order="C" if name == "mfrow" else "F")
        _set_grid(device, cells, np.ones(columns), np.ones(rows))
    else:
        settings[name] = value.bare()


def _set_limits(device: Device, limits: np.ndarray) -> None:
    if len(limits) != 4 or not np.isfinite(limits).all():
        raise InputError("graphical parameter 'usr' must be four finite numbers")
    if (ax := device.current_axes()) is not None:
        from rstyle.graphics.frames import change_coordinates

        change_coordinates(ax, limits)


def _check_grid(rows: int, columns: int) -> None:
    if min(rows, columns) < 1 or rows * columns > _MOST_PANELS:
        raise InputError(f"a page holds from 1 to {_MOST_PANELS:,} panels, not {rows} by {columns}")


def _set_grid(device: Device, cells: np.ndarray, widths: np.ndarray, heights: np.ndarray) -> None:
    device.grid = grid_regions(cells, widths, heights)
    shape: Settings = {"mfrow": integer(cells.shape), "mfcol": integer(cells.shape)}
    size = 0.66 if max(cells.shape) > 2 else 0.83 if cells.shape == (2, 2) else 1
    device.settings.update(shape, cex=as_value(size))


@r_function("layout", invisible=True)
def _layout(mat: Vector, widths: Numbers | None = None, heights: Numbers | None = None) -> Vector:
    """Divide the page into panels: each covers the cells of the matrix that hold its number."""
    cells = as_numbers(mat).reshape(mat.dim if isinstance(mat, Matrix) else (-1, 1), order="F")
    _check_grid(*cells.shape)
    sizes = [np.ones(n) if s is None else np.resize(s, n) for s, n in zip((heights, widths), cells.shape, strict=True)]
    if not (cells >= 0).all() or not 1 <= cells.max() <= cells.size or not (np.concatenate(sizes) > 0).all():
        raise InputError("layout() needs a matrix of the panels' numbers from 1, and positive widths and heights")
    _set_grid(DEVICES.current, cells, sizes[1], sizes[0])
    return integer([len(DEVICES.current.grid)])
