import ast
from pathlib import Path

import nbformat
import pytest

from rstyle.errors import InputError
from rstyle.porter.command_line import main
from rstyle.porter.outputs import as_notebook, as_script
from rstyle.porter.running import run
from rstyle.porter.translation import translate

REPORT = """---
title: "Cars"
date: 2020-01-02
---

```{r set-up, include=FALSE}
knitr::opts_chunk$set(echo = TRUE)
x <- c(4, 8)
```

## Size

The mean is `r mean(x)`.

```{r slow, eval = F, fig.cap = "a, b"}
this is not R
```

```{r}
x * 2
```
"""


def printed(text, capsys, name="report.Rmd"):
    stop = run(translate(text, Path(name)))
    return capsys.readouterr().out + ("" if stop is None else type(stop.error).__name__)


def chunk(code, header="r"):
    return f"```{{{header}}}\n{code}\n```\n"


def test_a_document_becomes_a_notebook_with_its_prose(tmp_path, capsys):
    (tmp_path / "report.Rmd").write_bytes(("\ufeff" + REPORT.replace("\n", "\r\n")).encode())
    assert main(["port", str(tmp_path / "report.Rmd")]) == 0
    assert "line 13: inline R" in capsys.readouterr().out
    notebook = nbformat.read(tmp_path / "report.ipynb", as_version=4)
    nbformat.validate(notebook)
    title, imports, setup, prose, unrun, last = notebook.cells
    assert title.source == "# Cars\n\n2020-01-02"
    assert setup.metadata.jupyter == {"source_hidden": True, "outputs_hidden": True}
    assert prose.source == "## Size\n\nThe mean is `[R, not run: mean(x)]`."
    assert unrun.cell_type == "markdown"
    assert "this is not R" in unrun.source
    exec("\n".join([imports.source, setup.source, last.source]), {})
    assert capsys.readouterr().out == "[1]  8 16\n"


def test_a_document_becomes_a_script_with_its_prose_as_comments(capsys):
    code = as_script(translate(REPORT, Path("report.Rmd")))
    assert "# ## Size" in code
    exec(code, {})
    assert capsys.readouterr().out == "[1]  8 16\n"


def test_porting_twice_gives_the_same_notebook():
    assert as_notebook(translate(REPORT, Path("a.Rmd"))) == as_notebook(translate(REPORT, Path("a.Rmd")))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (chunk("#| eval: false\n1") + chunk("#| label: fig-a\n#| fig-cap: !expr k\n2"), "[1] 2\n"),
        (chunk("#| echo=FALSE,\n#| eval=FALSE\n1"), ""),
        ("---\nexecute:\n  eval: false\n---\n" + chunk("1") + chunk("#| eval: true\n2"), "[1] 2\n"),
        (chunk("knitr::opts_chunk$set(eval = FALSE)\n1") + chunk("2") + chunk("3", "r, eval=TRUE"), "[1] 1\n[1] 3\n"),
        ("- item\n\n    ```{r}\n    1\n    ```\n```r\n2\n```\n", "[1] 1\n"),
        ("```{r}\n1\n" + chunk("2"), "[1] 1\n[1] 2\n"),
        (chunk("p {}", "css") + chunk("1", "R a,"), "[1] 1\n"),
        (chunk("1") + chunk("2", "r, eval=wanted"), "[1] 1\nNotPorted"),
        (chunk("print(1)", "python"), "NotPorted"),
        (chunk("", "r child='other.Rmd'"), "NotPorted"),
        (chunk("1", "r a, eval=FALSE") + chunk("", "r a"), "NotPorted"),
        ("Only prose.", ""),
    ],
)
def test_which_chunks_run(text, expected, capsys):
    assert printed(text, capsys, "report.qmd") == expected


def test_lines_are_those_of_the_document():
    with pytest.raises(InputError, match="line 6, column 6"):
        translate("Text\n\n" + chunk("#| echo: false\n1\nx <- )"), Path("a.Rmd"))


def test_prose_never_becomes_code():
    text = "coding: rot13\x0cimport os\u2028import os\x00\n" + chunk("'''\nimport os", "r, eval=FALSE")
    assert ast.parse(as_script(translate(text, Path("a.Rmd"))).encode()).body == []
