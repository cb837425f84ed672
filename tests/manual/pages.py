"""Running the manual's examples.

A page's ``python`` blocks run in order, in one namespace. A ``text`` block straight after one is what it prints, and a
picture after that is the figure that it draws.
"""

import contextlib
import io
import linecache
import re
from pathlib import Path

import matplotlib.pyplot as plt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(set((ROOT / "docs").glob("*.md")) - {ROOT / "docs" / "reference.md"})]
EXAMPLE = re.compile(
    r"^```python\n(?P<code>.*?)^```\n(\n```text\n(?P<output>.*?)^```\n)?(?P<picture>\n!\[[^]]*\]\((?P<path>[^)]*)\)\n)?",
    re.DOTALL | re.MULTILINE,
)


def with_true_output(page, save_pictures=False):
    """The page's text, with what its examples print today."""
    namespace = {"__name__": "manual"}

    def rerun(example):
        # With the source at hand, Call: lines read as they do in a script.
        name = f"{page.name}:{example.start()}"
        linecache.cache[name] = (0, None, example["code"].splitlines(keepends=True), name)
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(compile(example["code"], name, "exec"), namespace)
        if example["picture"]:
            assert plt.get_fignums(), f"the example before {example['path']} draws nothing"
            if save_pictures:
                plt.savefig(page.parent / example["path"], dpi=80, metadata={"Software": None})
        plt.close("all")
        output = "\n".join(line.rstrip() for line in printed.getvalue().splitlines()).strip("\n")
        shown = f"\n```text\n{output}\n```\n" if output else ""
        return f"```python\n{example['code']}```\n{shown}{example['picture'] or ''}"

    return EXAMPLE.sub(rerun, page.read_text(encoding="utf-8"))
