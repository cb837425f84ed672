"""Rewrite the manual's outputs, pictures and reference page from today's code: ``python -m tests.manual``."""

import matplotlib

from tests.manual.pages import PAGES, ROOT, with_true_output
from tests.manual.reference import reference_text

matplotlib.use("Agg")
for page in PAGES:
    page.write_text(with_true_output(page, save_pictures=True), encoding="utf-8")
(ROOT / "docs" / "reference.md").write_text(reference_text(), encoding="utf-8")
