"""Just enough of R's format to write strings and simple tables, for tests and benchmarks that run without R."""

import struct

import pandas as pd

UTF8, LATIN1, ASCII = 1 << 15, 1 << 14, 1 << 18
NULL, HAS_ATTRIBUTES, TAGGED_CELL = 254, 1 << 9, 1026


def words(*integers, order=">"):
    return struct.pack(f"{order}{len(integers)}i", *integers)


def rds(body, order=">"):
    return (b"X\n" if order == ">" else b"B\n") + words(2, 0x40500, 0x20300, order=order) + body


def string(text, mark=UTF8, order=">"):
    if text is None:
        return words(9, -1, order=order)
    content = text.encode("cp1252" if mark == LATIN1 else "utf-8")
    return words(9 | (ASCII if mark and text.isascii() else mark), len(content), order=order) + content


def strings(texts):
    return words(16, len(texts)) + b"".join(map(string, texts))


def attributes(values):
    return b"".join(words(TAGGED_CELL, 1) + string(name) + value for name, value in values.items()) + words(NULL)


def column(values):
    if isinstance(values.dtype, pd.CategoricalDtype):
        about = attributes({"levels": strings(values.cat.categories), "class": strings(["factor"])})
        return words(13 | HAS_ATTRIBUTES, len(values), *(values.cat.codes + 1)) + about
    if values.dtype.kind == "i":
        return words(13, len(values), *values)
    if values.dtype.kind == "f":
        return words(14, len(values)) + values.to_numpy(">f8").tobytes()
    return strings(values)


def data_frame(table):
    rows = words(13, 2, -(2**31), -len(table))
    about = attributes({"names": strings(table.columns), "class": strings(["data.frame"]), "row.names": rows})
    return words(19 | HAS_ATTRIBUTES, table.shape[1]) + b"".join(column(table[name]) for name in table) + about
