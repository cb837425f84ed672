"""Devices: the files that they write, their pages, and the panels on a page."""

import os
import re
import subprocess
import sys

import matplotlib.pyplot as plt
import pytest
from PIL import Image

import rstyle
from rstyle import r


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pages_of(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def run_script(code):
    settings = {**os.environ, "MPLBACKEND": "Agg", "PYTHONPATH": os.path.dirname(rstyle.__path__[0])}
    return subprocess.run([sys.executable, "-c", code], env=settings, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("kind", ["png", "jpeg"])
def test_a_picture_has_the_size_asked_for(kind, capsys):
    getattr(r, kind)("picture", width=701, height=333, res=100)
    r.plot([1, 3, 2])
    r.print(r.dev_off())
    assert capsys.readouterr().out == "null device \n          1 \n"
    with Image.open("picture") as picture:
        assert (picture.format.lower(), picture.size) == (kind, (701, 333))
        assert picture.convert("L").getextrema()[0] < 100
    assert not plt.get_fignums()


def test_pages_are_numbered_and_none_shows_the_one_before():
    r.png("100%-%02d.png")
    r.plot([1, 2])
    r.plot_new()
    r.dev_off()
    assert sorted(os.listdir()) == ["100%-01.png", "100%-02.png"]
    with Image.open("100%-02.png") as picture:
        assert picture.convert("L").getextrema() == (255, 255)


def test_a_pdf_has_a_page_for_each_grid_and_each_panel_of_a_fit(tmp_path):
    fit = r.lm("mpg ~ wt", r.data("mtcars"))
    r.pdf("plots.pdf")
    r.plot(fit)
    r.par(mfrow=[2, 2])
    rstyle.plot(fit)
    r.hist([1, 2, 2])
    r.dev_off()
    assert pages_of(tmp_path / "plots.pdf") == 6


def test_closing_a_device_returns_to_the_one_before():
    r.plot([1, 2])
    r.svg("other.svg")
    r.plot([10, 20])
    assert r.dev_off().names.tolist() == ["pdf"]
    assert r.par("usr").r[4] < 3
    assert os.listdir() == ["other.svg"]


@pytest.mark.parametrize(("grid", "is_beside"), [("mfrow", True), ("mfcol", False)])
def test_panels_fill_by_row_or_by_column(grid, is_beside):
    r.par(**{grid: [2, 2]})
    r.plot([1, 2])
    r.plot([1, 2])
    first, second = (ax.get_position() for ax in plt.gcf().axes)
    assert (second.x0 > first.x1) == is_beside
    assert (second.y1 < first.y0) != is_beside


def test_a_script_leaves_all_its_plots_in_a_file_and_keeps_few_open(tmp_path):
    done = run_script(
        "import sys; from rstyle import r; r.plot; print('matplotlib' in sys.modules)\n"
        "for i in range(22): r.plot([1, i])\n"
        "import matplotlib.pyplot as plt; print(len(plt.get_fignums()) < 20)"
    )
    assert (done.stdout, done.stderr) == ("False\nTrue\n", "")
    assert pages_of(tmp_path / "Rplots.pdf") == 22


def test_the_public_plot_of_a_fit_writes_no_file():
    run_script("from rstyle import data, lm, plot; plot(lm('mpg ~ wt', data('mtcars')), which=1, xlab='a')")
    assert not os.listdir()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.dev_off(), "null device"),
        (lambda: r.png("nowhere/a.png"), "cannot open file"),
        (lambda: r.png("a.png", width=1e6), "pixels"),
        (lambda: r.par(mfrow=[0, 2]), "panels"),
        (lambda: r.par(mar=[1, 2]), "length 4"),
        (lambda: (r.par(mfrow=[20, 20]), r.plot([1, 2])), "margins too large"),
    ],
)
def test_bad_settings_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
