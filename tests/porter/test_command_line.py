import os
import subprocess
import sys
from pathlib import Path

import pytest

from rstyle.porter.command_line import main


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def script(content, name="lab.R"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def test_the_port_goes_beside_its_source(capsys):
    assert main(["port", script("x <- 1:3\nx\n", "labs/lab.R")]) == 0
    assert Path("labs/lab.py").read_text() == "from rstyle import r\n\nx = r.seq(1, 3)\nr.print(x)\n"
    assert "Every statement was ported." in capsys.readouterr().out


def test_only_force_replaces_a_file(capsys):
    script("finished by hand", "lab.py")
    assert main(["port", script("x <- 1")]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path("lab.py").read_text() == "finished by hand"
    assert main(["port", "lab.R", "--force"]) == 0
    assert Path("lab.py").read_text() == "x = 1\n"


def test_not_even_force_replaces_the_source(capsys):
    assert main(["port", script("x <- 1"), "-o", "./lab.R", "--force"]) == 1
    assert "its own source" in capsys.readouterr().err
    assert Path("lab.R").read_text() == "x <- 1"


def test_the_report_has_the_count_and_each_line_reason_and_library(capsys):
    source = "x <- 1\nfit <- randomForest(x)\n\nkmeans(x, 2)\nggplot(mtcars) + geom_point()\n"
    assert main(["port", script(source)]) == 0
    report = capsys.readouterr().out
    assert "2 statements were not ported" in report
    assert "line 2: rstyle has no randomForest(); in Python, use scikit-learn" in report
    assert "line 4: rstyle has no kmeans()" in report
    assert "1 statement was skipped:\n  line 5" in report
    assert Path("lab.py").read_text().count("r.not_ported(") == 2


def test_the_report_passes_no_control_characters_to_the_terminal(capsys):
    main(["port", script('`a\x1b[2J`("\x1b[2J")')])
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("command", ["port", "run"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x <- 1\r\ny <- )\r\n", "line 2, column 6"),
        ("(" * 300 + "1" + ")" * 300, "200"),
        (b"#" * 10_000_001, "10 MB"),
        (b"x <- 1\n# caf\xe9\n", "line 2 is not utf-8"),
    ],
    ids=["syntax", "nesting", "size", "encoding"],
)
def test_bad_source_gets_a_message_and_writes_nothing(command, content, message, capsys):
    assert main([command, script(content)]) == 1
    assert message in capsys.readouterr().err
    assert os.listdir() == ["lab.R"]


def test_a_missing_file_or_folder_is_named(capsys):
    assert main(["port", "absent.R"]) == 1
    assert main(["port", script("1"), "-o", "absent/lab.py"]) == 1
    assert capsys.readouterr().err.count("absent") == 2


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    source = "# café\nx <- 'a\nb'\n\nx  # two lines\n"
    main(["port", script(source, "plain.R")])
    main(["port", script("\ufeff" + source.replace("\n", "\r\n"), "windows.R")])
    main(["port", script(source.encode("cp1252"), "old.R"), "--encoding", "cp1252"])
    assert Path("windows.py").read_bytes() == Path("plain.py").read_bytes() == Path("old.py").read_bytes()


def test_run_prints_and_touches_no_file(capsys):
    script("finished by hand", "lab.py")
    source = "twice <- function(v) 2 * v\nk <- 3\nround(coef(lm(mpg ~ I(twice(wt) * k), mtcars))[[2]], 3)\n"
    assert main(["run", script(source)]) == 0
    assert capsys.readouterr().out == "[1] -0.891\n"
    assert sorted(os.listdir()) == ["lab.R", "lab.py"]
    assert Path("lab.py").read_text() == "finished by hand"


@pytest.mark.parametrize(("statement", "message"), [("kmeans(1)", "NotPorted"), ("stop('no good')", "no good")])
def test_run_stops_with_the_line_in_r(statement, message, capsys):
    assert main(["run", script(f"1\n\n{statement}\n2\n")]) == 1
    printed, errors = capsys.readouterr()
    assert printed == "[1] 1\n"
    assert f"lab.R: line 3: {statement}" in errors
    assert message in errors


def test_check_says_that_it_needs_r(capsys, monkeypatch):
    monkeypatch.setenv("RSCRIPT", "no-such-program")
    assert main(["port", script("1"), "--check"]) == 1
    assert "--check needs R" in capsys.readouterr().err
    assert Path("lab.py").exists()


def test_python_runs_the_package_as_the_command():
    done = subprocess.run([sys.executable, "-m", "rstyle", "run", script("1 +* 2")], capture_output=True, text=True)
    assert done.returncode == 1
    assert "line 1, column 4" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_reader_that_leaves_early_causes_no_complaint():
    command = [sys.executable, "-m", "rstyle", "run", script("for (i in 1:100000) print(i)")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "[1] 1\n"
        process.stdout.close()
        assert process.stderr.read() == ""
