import csv
import gzip
import io
import random
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest

from rstyle.datasets import read_csv, read_csv2, read_table
from rstyle.datasets.dialects import Dialect

TEXT = "name,price\nJosé,1.5\nLee,2\n"
LONG = "a,b\n" + "1,2\n" * 8


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("t.csv", TEXT.replace("\n", "\r\n").encode("utf-8-sig"), {}),
        ("t.csv", TEXT.replace("\n", "\r").encode(), {"fileEncoding": "UTF-8-BOM"}),
        ("t.csv", TEXT.encode("latin1"), {"fileEncoding": "latin1"}),
        ("t.csv", TEXT.encode("utf-16"), {"encoding": "UTF-16"}),
        ("t.csv", TEXT.encode("utf-16-be"), {"fileEncoding": "UCS-2BE"}),
        ("t.csv", TEXT.encode(), {"encoding": "unknown"}),
        ("t.csv.gz", gzip.compress(TEXT.encode(), mtime=0), {}),
        ("t.csv", f"Prices\n\n{TEXT}".encode(), {"skip": 1}),
    ],
    ids=["windows", "old-mac", "latin1", "utf-16", "ucs-2", "unknown", "gzip", "title"],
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
        (read_csv, "a\n1e30", {"colClasses": "integer"}, "whole number"),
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


@pytest.mark.parametrize("sep", [",", ""])
@pytest.mark.parametrize("quote", ['"', ""])
def test_a_field_may_be_of_any_length(sep, quote):
    long = "x" * 200_000
    table = read_table(text=f"1{sep or ' '}{quote}{long}{quote}", sep=sep)
    assert table.loc[1].tolist() == [1, long]


@pytest.mark.parametrize("sep", [",", "|", "\t"])
def test_records_are_split_as_the_csv_module_splits_them(sep):
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices(f'ab "\n{sep}', k=20)) + "z"
        reader = csv.reader(io.StringIO(text), delimiter=sep)
        expected = [(reader.line_num, fields) for fields in reader if len(fields) > 1 or "".join(fields).strip()]
        assert list(Dialect(sep, '"', ".", "", 0, True).records(text)) == expected


def test_a_row_of_totals_is_kept_as_in_r_but_pointed_out():
    with pytest.warns(UserWarning, match="totals of those above it; nrows=2"):
        assert len(read_csv(text="g,n\na,1.1\nb,2.2\nTotal,3.3")) == 3
    with warnings.catch_warnings(action="error"):
        read_csv(text="g,n\nShell,1\nBP,2\nTotal,7")


def test_zip_archives_and_open_files(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("t.csv", TEXT)
    for source in (tmp_path / "t.zip", io.StringIO(TEXT), io.BytesIO(TEXT.encode())):
        assert read_csv(source)["name"].tolist() == ["José", "Lee"]
    with pytest.raises(ValueError, match="cut short or damaged"):
        read_csv(io.BytesIO(gzip.compress(TEXT.encode())[:-9]))
    with pytest.raises(TypeError, match="file must be a path"):
        read_csv(3)
