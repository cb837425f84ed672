from pathlib import Path

import pytest

from rstyle.errors import InputError
from rstyle.porter.comparing import Printed, first_difference, printed_lines, says_the_same
from rstyle.porter.scratch import Surroundings
from rstyle.porter.translation import translate


@pytest.mark.parametrize(
    ("in_r", "in_python", "expected"),
    [
        ("[1]  1.5   2", "[1] 1.5 2", True),
        ("0.1234", "0.1235", True),
        ("0.1234", "0.1236", False),
        ("0.123", "0.124", False),
        ("1234", "1235", False),
        ("1.234e+03", "1.235e+03", True),
        ("1234567.1", "1234567.9", True),
        ("2.2e-16", "-1e-13", True),
        ("a 1", "b 1", False),
        ("1", "-1", False),
    ],
)
def test_numbers_may_differ_only_by_rounding(in_r, in_python, expected):
    assert says_the_same(in_r, in_python) is expected


def test_a_line_belongs_to_the_statement_that_began_it():
    assert printed_lines("@1@a@2@b\nc\n@3@@4@d", "@") == [Printed("ab", 1), Printed("c", 2), Printed("d", 4)]


def test_echoes_of_the_code_are_not_compared():
    in_r = printed_lines("@1@\nCall:\nlm(formula = y ~ x,\n  data = d)\n\ndata:  d\n1\n", "@")
    assert first_difference(in_r, printed_lines("@1@Call:\nlm(y ~ x)\n1\n", "@")) is None
    assert first_difference(in_r, printed_lines("@1@Call:\nlm(y ~ x)\n2\n", "@")).in_r == Printed("1", 1)


def test_a_missing_line_is_blamed_on_the_statement_that_printed_it():
    assert first_difference(printed_lines("@1@a\n@2@b\n", "@"), printed_lines("@1@@2@b\n", "@")).line == 1
    assert first_difference(printed_lines("@1@a\n@2@b\n", "@"), printed_lines("@1@a\n", "@")).in_python is None


def test_the_scratch_copy_has_the_folder_and_the_files_that_the_script_names(tmp_path):
    (tmp_path / "work/labs").mkdir(parents=True)
    for name in ("work/labs/near.csv", "work/above.csv"):
        (tmp_path / name).write_text("mine")
    translation = translate('d <- read.csv("../above.csv")', tmp_path / "work/labs/lab.R")
    copy = Surroundings(translation).copy_to(tmp_path / "scratch")
    for name in ("near.csv", "../above.csv"):
        assert (copy / name).read_text() == "mine"
        (copy / name).write_text("changed")
        assert (tmp_path / "work/labs" / name).read_text() == "mine"


def test_a_script_that_may_write_to_a_full_path_is_not_checked(tmp_path):
    path = (tmp_path / "out.csv").as_posix()
    Surroundings(translate(f'write.csv(read.csv("{path}"), paste0(".", "/copy.csv"))', Path(tmp_path, "lab.R")))
    with pytest.raises(InputError, match="outside the scratch copy"):
        Surroundings(translate(f'out <- "{path}"\nwrite.csv(mtcars, out)', Path(tmp_path, "lab.R")))
