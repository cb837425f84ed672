"""The manual says what the code does. After a deliberate change, ``python -m tests.manual`` refreshes it."""

import re
import subprocess
import sys

import pytest

from tests.manual.pages import PAGES, REFERENCE, ROOT, with_true_output
from tests.manual.reference import reference_text

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_print_what_the_page_shows(page):
    assert with_true_output(page) == page.read_text(encoding="utf-8")


@each_page
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([\w./-]+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@each_page
def test_links_to_headings_find_them(page):
    for target, anchor in re.findall(r"\]\((?!http)([\w./-]*)#([\w-]+)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / (target or page.name)).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        assert anchor in {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_reference_is_current():
    assert reference_text() == REFERENCE.read_text(encoding="utf-8")


def test_the_lecture_runs_and_saves_its_plots(tmp_path):
    command = [sys.executable, "-X", "utf8", ROOT / "docs" / "examples" / "lecture.py", tmp_path]
    printed = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    for figure in ("-1198.05", "0.004622949", "0.702647151", "-6.459341529", "25.40651", "21.836792"):
        assert figure in printed
    assert {path.stem for path in tmp_path.glob("*.png")} == {"subsets", "path", "cross-validation", "vif"}
