"""Rewrite the manual's outputs, pictures and reference from today's code: ``python -m tests.manual [PAGE ...]``."""

import sys
from pathlib import Path

import matplotlib

from tests.manual.pages import PAGES, REFERENCE, with_true_output
from tests.manual.reference import reference_text

matplotlib.use("Agg")
chosen = [Path(name).resolve() for name in sys.argv[1:]]
for page in chosen or [*PAGES, REFERENCE]:
    text = reference_text() if page == REFERENCE else with_true_output(page, save_pictures=True)
    page.write_text(text, encoding="utf-8")
