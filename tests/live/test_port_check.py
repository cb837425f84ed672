"""``rstyle port --check`` against live R: ``pytest tests/live/test_port_check.py``."""

import os

from rstyle.porter.command_line import main


def checked(source, folder, capsys, name="lab.R"):
    (folder / name).write_text(source)
    return main(["port", str(folder / name), "--check"]), capsys.readouterr().out


def test_both_start_from_one_seed_and_leave_the_users_files(tmp_path, capsys):
    (tmp_path / "d.csv").write_text("a\n1\n")
    (tmp_path / "lab.py").write_text("finished by hand")
    source = 'd <- read.csv("d.csv")\nd$a <- d$a + rnorm(1)\nwrite.csv(d, "d.csv")\nd\nsummary(lm(mpg ~ wt, mtcars))\n'
    status, report = checked(source, tmp_path, capsys)
    assert (status, "prints the same as R" in report) == (0, True)
    assert sorted(os.listdir(tmp_path)) == ["d.csv", "lab.R", "lab.py"]
    assert (tmp_path / "d.csv").read_text() == "a\n1\n"
    assert (tmp_path / "lab.py").read_text() == "finished by hand"


def test_the_first_difference_comes_with_its_statement(tmp_path, capsys):
    # A fresh seed is the one thing on which the two must disagree.
    source = "Text\n\n```{r}\n1\nset.seed(NULL)\nrunif(3)\n2\n```\n"
    status, report = checked(source, tmp_path, capsys, "lab.Rmd")
    assert status == 1
    assert "The port differs from R.\n  line 6: runif(3)\n  R:      [1] 0." in report


def test_an_error_on_either_side_is_reported(tmp_path, capsys):
    status, report = checked("1\nstop('no good')\n2\n", tmp_path, capsys)
    assert status == 1
    assert "line 2: stop('no good')\n  R stops: no good\n  Python stops:" in report
