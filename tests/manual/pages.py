"""Running the manual's examples.

A page's ``python`` blocks run in order, in one namespace and in an empty folder. A ``text`` block straight after one is
what it prints, and a picture after that is the figure that it draws.

A block may name a file after its language. An ``r lab.R`` block is saved under that name, a ``console`` block runs its
``rstyle`` commands and shows what they print, and a ``python lab.py`` block shows the file that a command wrote.
"""

import contextlib
import io
import linecache
import re
import shlex
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt

from rstyle.porter.command_line import main

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs" / "reference.md"
PAGES = [ROOT / "README.md", *sorted(set((ROOT / "docs").glob("*.md")) - {REFERENCE})]
EXAMPLE = re.compile(
    r"^```(?P<language>python|console|r(?= ))( (?P<file>\S+))?\n(?P<code>.*?)^```\n"
    r"(\n```text\n(?P<output>.*?)^```\n)?"
    r"(?P<picture>\n!\[[^]]*\]\((?P<path>[^)]*)\)\n)?",
    re.DOTALL | re.MULTILINE,
)


def printed_by(action):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        action()
    return "\n".join(line.rstrip() for line in printed.getvalue().splitlines()).strip("\n")


def run_commands(transcript):
    for line in transcript.splitlines():
        if line.startswith("$ rstyle "):
            print(line)
            assert main(shlex.split(line)[2:]) == 0, f"{line} fails"


def run_python(code, name, namespace):
    # With the source at hand, Call: lines read as they do in a script.
    linecache.cache[name] = (0, None, code.splitlines(keepends=True), name)
    exec(compile(code, name, "exec"), namespace)


def with_true_output(page, save_pictures=False):
    """The page's text, with what its examples print today."""
    namespace = {"__name__": "manual"}

    def rerun(example):
        code, file = example["code"], example["file"]
        if example["language"] == "r":
            Path(file).write_text(code, encoding="utf-8")
            return example[0]
        if example["language"] == "console":
            return f"```console\n{printed_by(lambda: run_commands(code))}\n```\n"
        if file:
            code = Path(file).read_text(encoding="utf-8")
        # A partial port stops at its first marked statement, so it is shown and not run.
        is_whole = "r.not_ported(" not in code
        output = printed_by(lambda: run_python(code, f"{page.name}:{example.start()}", namespace)) if is_whole else ""
        if example["picture"]:
            assert plt.get_fignums(), f"the example before {example['path']} draws nothing"
            if save_pictures:
                plt.savefig(page.parent / example["path"], dpi=80, metadata={"Software": None})
        plt.close("all")
        heading = f"python {file}" if file else "python"
        shown = f"\n```text\n{output}\n```\n" if output else ""
        return f"```{heading}\n{code}```\n{shown}{example['picture'] or ''}"

    text = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return EXAMPLE.sub(rerun, text)
