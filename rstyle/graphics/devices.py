"""The devices that pages are drawn on: the screen, a PDF of many pages, or a picture for each page."""

from __future__ import annotations

import atexit
import functools
import re
import sys
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from rstyle.base.arguments import Argument
from rstyle.errors import InputError
from rstyle.graphics.pages import Page
from rstyle.graphics.parameters import Look, default_settings, given_parameters
from rstyle.values import logical

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.backends.backend_agg import RendererAgg
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

_PAGE_NUMBER = re.compile(r"%(0?\d?)d")
_RASTER_DPI = 150
"""The resolution of a crowd of points, which is kept as a picture within a PDF or SVG."""
_MOST_WINDOWS = 12
_MOST_DEVICES = 63


class Device:
    """A device that writes files. A page is written and let go once the plot after it begins."""

    def __init__(self, name: str, path: Path | None, inches: tuple[float, float], dpi: float = 72) -> None:
        self.name, self.path, self.inches, self.dpi = name, path, inches, dpi
        self.settings = default_settings()
        self.background = "white"
        self.grid: list[tuple[float, float, float, float]] = [(0, 0, 1, 1)]
        """Each panel's left, bottom, width and height, as shares of the page within its outer margins."""
        self.pages: list[Page] = []
        """Those that are not written yet. There are several only after a plot that filled several at once."""
        self.is_book = name == "pdf"
        """Whether all pages go in one file, unless its name numbers them."""
        self._written = 0
        self._book: PdfPages | None = None

    @property
    def page(self) -> Page | None:
        return self.pages[-1] if self.pages else None

    def current_axes(self) -> Axes | None:
        return None if self.page is None else self.page.current

    def next_axes(self, count: int) -> list[Axes]:
        """The next panels, on as many pages as they need."""
        look = Look(self.settings, {})
        is_overlay = look.flag("new", False)
        self.settings["new"] = logical([False])
        if self.page is not None and is_overlay:
            self.page.step_back()
        elif self.page is None or self.page.is_full(self.grid):
            self.finish_pages()
        axes = []
        for _ in range(count):
            if self.page is None or self.page.is_full(self.grid):
                self.pages.append(Page(self._figure(look), self.grid))
            axes.append(self.pages[-1].next_axes(look))
        return axes

    def whole_page(self) -> Figure:
        """A new page for a plot that divides it up by itself."""
        self.finish_pages()
        self.pages.append(Page(self._figure(Look(self.settings, {})), []))
        return self.pages[-1].figure

    def finish_pages(self) -> None:
        while self.pages:
            self._finish(self.pages.pop(0).figure)

    def close(self) -> None:
        try:
            self.finish_pages()
        finally:
            if self._book is not None:
                self._book.close()

    def _figure(self, look: Look) -> Figure:
        from matplotlib.figure import Figure

        figure = Figure(self.inches, self.dpi, facecolor=self._paper(look))
        figure.set_layout_engine("none")
        return figure

    def _paper(self, look: Look) -> str:
        colour = look.colour("bg")
        return self.background if colour.endswith("00") else colour

    def _finish(self, figure: Figure) -> None:
        if self.path is None:
            return
        self._written += 1
        path = self.path.with_name(_PAGE_NUMBER.sub(lambda mark: format(self._written, f"{mark[1]}d"), self.path.name))
        if self.is_book and path == self.path:
            from matplotlib.backends.backend_pdf import PdfPages

            self._book = self._book or PdfPages(path)
            self._book.savefig(figure, dpi=_RASTER_DPI)
        elif self.name in ("pdf", "svg"):
            figure.savefig(path, format=self.name, dpi=_RASTER_DPI)
        else:
            _write_picture(figure, path, self.name)


@functools.lru_cache(maxsize=1)
def _renderer(width: int, height: int, dpi: float) -> RendererAgg:
    """Pages share a renderer, since matplotlib remembers the sizes of labels for each one."""
    from matplotlib.backends.backend_agg import RendererAgg

    return RendererAgg(width, height, dpi)


def _write_picture(figure: Figure, path: Path, kind: str) -> None:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    pixels = FigureCanvasAgg(figure).get_width_height()
    renderer = _renderer(*pixels, figure.dpi)
    renderer.clear()
    figure.draw(renderer)
    picture = Image.frombuffer("RGBA", pixels, renderer.buffer_rgba())
    if kind != "png" or figure.patch.get_facecolor()[-1] == 1:
        picture = picture.convert("RGB")
    picture.save(path, kind, dpi=(figure.dpi, figure.dpi), compress_level=2)


class Screen(Device):
    """pyplot's figures, which a notebook or a console shows. A script leaves them in a PDF, as Rscript does."""

    def __init__(self, path: Path, inches: tuple[float, float] = (7, 7)) -> None:
        super().__init__("pdf", path, inches, 96)
        self._windows: list[Figure] = []

    @property
    def page(self) -> Page | None:
        """The page in hand, unless it was closed, as a notebook closes it after each cell."""
        self.pages = [page for page in self.pages if _is_open(page.figure)]
        return super().page

    def current_axes(self) -> Axes | None:
        """pyplot's current Axes, so that any matplotlib plot can be added to."""
        import matplotlib.pyplot as plt

        return plt.gca() if plt.get_fignums() and plt.gcf().axes else None

    def next_axes(self, count: int) -> list[Axes]:
        import matplotlib.pyplot as plt

        axes = super().next_axes(count)
        plt.sca(axes[-1])
        return axes

    def _figure(self, look: Look) -> Figure:
        import matplotlib.pyplot as plt

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "More than .* figures")
            figure = plt.figure(figsize=self.inches, dpi=self.dpi, facecolor=self._paper(look), layout="none")
        if _is_console(figure):
            figure.show()
        return figure

    def _finish(self, figure: Figure) -> None:
        import matplotlib.pyplot as plt

        if _is_notebook() or not _is_open(figure):
            return
        if not _is_console(figure):
            super()._finish(figure)
        # The last few stay open for plt.show().
        self._windows.append(figure)
        if len(self._windows) > _MOST_WINDOWS:
            plt.close(self._windows.pop(0))


def _is_open(figure: Figure) -> bool:
    import matplotlib.pyplot as plt

    if figure.canvas.manager is None or not plt.fignum_exists(figure.canvas.manager.num):
        return False
    # pyplot gives a closed figure's number to a later one.
    current = plt.gcf()
    is_same = plt.figure(figure.canvas.manager.num) is figure
    plt.figure(current)
    return is_same


def _is_notebook() -> bool:
    import matplotlib

    return any(word in matplotlib.get_backend().lower() for word in ("inline", "ipympl", "widget", "nbagg", "notebook"))


def _is_console(figure: Figure) -> bool:
    """Whether someone is typing at a prompt, with a display to show the figure on."""
    return hasattr(sys, "ps1") and figure.canvas.required_interactive_framework is not None


class Devices:
    """The open devices, by R's numbers, which start at 2."""

    def __init__(self) -> None:
        self.open: dict[int, Device] = {}
        self.number = 1

    @property
    def current(self) -> Device:
        """The device in use. If there is none, the screen is opened."""
        if not self.open:
            self.add(Screen(Path("Rplots.pdf").absolute()))
        return self.open[self.number]

    def add(self, device: Device) -> None:
        if len(self.open) >= _MOST_DEVICES:
            raise InputError("too many open devices; close each with dev_off()")
        self.number = min(set(range(2, len(self.open) + 3)) - set(self.open))
        self.open[self.number] = device

    def close(self, number: int) -> None:
        """Close a device. The next one by number then takes over."""
        device = self.open.pop(number)
        if number == self.number:
            self.number = min((other for other in self.open if other > number), default=min(self.open, default=1))
        device.close()

    def close_all(self) -> None:
        for number in list(self.open):
            self.close(number)

    def finish_at_exit(self) -> None:
        """Have the last pages written when Python ends. Handlers run last to first, and pyplot's closes all figures."""
        if isinstance(self.current, Screen):
            import matplotlib.pyplot  # noqa: F401
        atexit.unregister(self.close_all)
        atexit.register(self.close_all)


DEVICES = Devices()


def look_of(function: str, arguments: Iterable[Argument] = (), extra: Iterable[str] = ()) -> Look:
    """The parameters for a call on the current device, given its ``...``."""
    given = given_parameters(function, arguments, extra)
    return Look(DEVICES.current.settings, given)
