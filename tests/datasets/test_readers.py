import gzip

import numpy as np
import pandas as pd
import pytest

from rstyle.datasets import read_csv, read_csv2, read_table

TEXT = "name,price\nJosé,1.5\nLee,2\n"
LONG = "a,b\n" + "1,2\n" * 8


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("t.csv", TEXT.replace("\n", "\r\n").encode("utf-8-sig"), {}),
        ("t.csv", TEXT.replace("\n", "\r").encode(), {"fileEncoding": "UTF-8-BOM"}),
        ("t.csv", TEXT.encode("latin1"), {"fileEncoding": "latin1"}),
        ("t.csv", TEXT.encode("utf-16"), {"encoding": "UTF-16"}),
        ("t.csv.gz", gzip.compress(TEXT.encode(), mtime=0), {}),
        ("t.csv", f"Prices\n\n{TEXT}".encode(), {"skip": 1}),
    ],
    ids=["windows", "old-mac", "latin1", "utf-16", "gzip", "title"],
)
def test_files_as_people_save_them(tmp_path, name, content, options):
    (tmp_path / name).write_bytes(content)
    table = read_csv(tmp_path / name, **options)
    assert table.to_dict() == {"name": {1: "José", 2: "Lee"}, "price": {1: 1.5, 2: 2.0}}


@pytest.mark.parametrize("encoding", ["latin1", "utf-16-le"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    (tmp_path / "t.csv").write_text(TEXT, encoding=encoding)
    with pytest.raises(ValueError, match="fileEncoding"):
        read_csv(tmp_path / "t.csv")


@pytest.mark.parametrize("gap", [[], [""]])
def test_decimals_become_the_nearest_double(gap):
    rng = np.random.default_rng(0)
    values = rng.standard_normal(2000) * 10.0 ** rng.integers(-30, 30, 2000)
    lines = ["x;y", *(f"{cell};1" for cell in [*map(repr, values.tolist()), *gap])]
    assert np.array_equal(read_csv(text=lines, sep=";")["x"][:2000], values)
    assert np.array_equal(read_csv2(text=[line.replace(".", ",") for line in lines])["x"][:2000], values)


@pytest.mark.parametrize(
    ("reader", "text", "options", "words"),
    [
        (read_csv, "a;b\n1;2", {}, "read_csv2"),
        (read_csv, '"a";"b"\n"x";2,5', {}, "read_csv2"),
        (read_csv, "a\tb\n1\t2", {}, "tabs; use read_table"),
        (read_csv, "a b\n1 2", {}, "spaces; use read_table"),
        (read_csv2, "a,b\n1,2", {}, "commas; use read_csv"),
        (read_table, "a,b\nx y,2\nz,3", {}, "commas; use read_csv"),
        (read_csv, "Report\na,b,c\n1,2,3", {}, "skip="),
        (read_csv, "Report\na,b\n1,2", {}, "skip="),
        (read_csv, "a,b\n1,2", {"header": 0}, "use True or False"),
        (read_csv, "Report,,\n,,\na,b,c\n1,2,3", {}, "skip="),
        (read_csv, "Size,,Cost\nw,h,usd\n1,2,3", {}, "skip="),
        (read_csv, "a,b\n1,2,\n3,4,", {}, "shift every column"),
        (read_csv, "a,b\nx,2\nMarch, Jo,4", {}, "quotes"),
        (read_csv, LONG + "1,2,3\n", {}, "line 10 has 3 fields"),
        (read_csv, LONG + "1\n", {"fill": False}, "line 10 did not have 2"),
        (read_table, "# note\n1 2\n3\n", {"header": False}, "line 3 did not have 2"),
        (read_csv, LONG + '"1,2\n3,4', {}, "never closed"),
        (read_csv, "a\nx,1\nx,2", {}, "duplicate"),
        (read_csv, LONG, {"row_names": 0}, "counts from 1"),
        (read_csv, LONG, {"row_names": "c"}, "row_names names 'c'"),
        (read_csv, LONG, {"col_names": ["x"]}, "col_names has 1"),
        (read_csv, "a\n1\n?", {"colClasses": "numeric"}, r"'\?' in row 2"),
        (read_csv, "a\n1.5", {"colClasses": "integer"}, "whole number"),
        (read_csv, "a\n01/02/2024", {"colClasses": "Date"}, "year-month-day"),
        (read_csv, LONG, {"sep": ", "}, "one character"),
        (read_csv, "\n\n", {}, "no lines"),
    ],
)
def test_what_would_be_misread_is_refused(reader, text, options, words):
    with pytest.raises(ValueError, match=words):
        reader(text=text, **options)


def test_a_quote_inside_a_field_swallows_no_rows():
    assert read_csv(text='a,b\n5" disk,1\nx,2\n6" z,3')["b"].tolist() == [1, 2, 3]


def test_a_first_row_of_missing_values_is_no_title():
    assert read_csv(text="a,b\nr1,NA,NA\nr2,1,2").index.tolist() == ["r1", "r2"]


def test_padded_missing_marks_leave_numbers_numeric():
    assert read_csv(text="a,b\n1, NA\n2, 3")["b"].dtype == float


def test_dates_and_a_table_without_rows():
    assert read_csv(text="d\n2024/02/01", colClasses="Date")["d"].tolist() == [pd.Timestamp(2024, 2, 1)]
    assert read_csv(text="a,b").shape == (0, 2)
