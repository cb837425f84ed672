"""A damaged or hostile file is refused with a ValueError, and never with a crash or a long wait."""

import bz2
import gzip
import lzma
import os
import random
import struct
from pathlib import Path

import numpy as np
import pytest

from rstyle import r
from rstyle.datasets import load, readRDS
from rstyle.datasets.saved import compression
from rstyle.datasets.saved.conversion import Converter
from rstyle.datasets.saved.r_values import r_value
from rstyle.datasets.saved.tree import NA_INTEGER, Container, Vector
from rstyle.errors import InputError
from tests.datasets.saved_writing import LATIN1, NULL, UTF8, rds, string, strings, words

HERE = Path(__file__).parent
SAMPLES = sorted(path for path in HERE.rglob("*.[rR][dD]*") if path.name != "long_formula.RData")
# Set RSTYLE_FUZZ_ROUNDS for a longer search.
ROUNDS = int(os.environ.get("RSTYLE_FUZZ_ROUNDS", 60))
EDGES = [0, 1, 2, 3, 9, 10, 13, 14, 15, 16, 19, 21, 24, 25, 238, 254, 255, 511, 525, 1026, -1, 2**31 - 1, -(2**31)]


@pytest.fixture
def read(tmp_path):
    def read(content, reader=readRDS):
        (tmp_path / "saved").write_bytes(content)
        return reader(tmp_path / "saved")

    return read


def sequence(length):
    form = words(238, 2, 1) + string("compact_realseq") + words(NULL)
    return form + words(14, 3) + struct.pack(">3d", length, 1, 1) + words(NULL)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        *[(words(code, 2**31 - 1), "cannot hold") for code in (10, 13, 14, 15, 16, 19, 24)],
        (words(14, -1, 2**20, 0), "cannot hold"),
        (words(14, -2), "cannot hold"),
        (words(16, 1, 9, 2**30), "cannot hold"),
        (words(511), "refers to an object"),
        (words(99), "no object of type 99"),
        (words(19, 1) * 30_000 + words(NULL), "nested more than 20,000"),
        (words(19, 1) * 19_000 + words(NULL), "nested more than 100 "),
        (sequence(1e12), "unpack to more than 1,000,000,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_the_file_cannot_hold_is_refused(read, body, message):
    with pytest.raises(InputError, match=message):
        read(rds(body))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress, compression.zstd.compress])
def test_unpacking_stops_at_the_limit(read, monkeypatch, compress):
    monkeypatch.setattr(compression, "SIZE_LIMIT", 10**5)
    assert read(compress(rds(words(24, 10**4) + bytes(10**4)))) == bytes(10**4)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(compress(rds(words(24, 10**6) + bytes(10**6))))


def test_sequences_share_the_limit(read, monkeypatch):
    monkeypatch.setattr(compression, "SIZE_LIMIT", 10**5)
    assert len(read(rds(sequence(10**4)))) == 10**4
    with pytest.raises(InputError, match="unpack to more than"):
        read(rds(words(19, 2) + sequence(10**4) * 2))


@pytest.mark.parametrize("name", ["xdr3.rds", "gzip.rds", "bzip2.rds", "xz.rds", "zstd.rds"])
def test_a_file_that_is_cut_short_is_refused(read, name):
    content = (HERE / "forms" / name).read_bytes()
    for size in range(0, len(content), 7):
        with pytest.raises(InputError, match="cannot be read"):
            read(content[:size])


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("seed", range(6))
def test_long_runs_of_strings_come_back_as_written(read, order, seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices("a\té€ÿ\x01", k=rng.choice([0, 1, 9, 16, 265]))) for _ in range(3000)]
    # Among them are missing ones, one longer than any window, and imitations of a header.
    for odd in [None] * 50 + ["x" * 300_000, "\0\0\0\t\0\0\0\x01a", "\t\0\0\0\0\0\0\0"][: seed % 4]:
        texts[rng.randrange(len(texts))] = odd
    marks = [[UTF8], [LATIN1], [UTF8, LATIN1, 0]][seed % 3]
    vector = words(16, len(texts), order=order) + b"".join(string(text, rng.choice(marks), order) for text in texts)
    first, second = read(rds(words(19, 2, order=order) + vector * 2, order))
    assert first.tolist() == second.tolist() == texts


def test_the_spare_flags_of_early_versions_are_ignored(read):
    assert read(rds(words(0x410, 1, 0x1409, 1) + b"a")) == read(rds(strings(["a"]))) == "a"


def mutated(content, rng):
    content = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 4])):
        place, kind = rng.randrange(len(content)), rng.randrange(5)
        if kind == 0:
            content[place] = rng.randrange(256)
        elif kind == 1:
            content[place] ^= 1 << rng.randrange(8)
        elif kind == 2:
            source = rng.randrange(len(content))
            content[place : place + rng.randrange(12)] = content[source : source + rng.randrange(1, 40)]
        else:
            # Flags and lengths mostly begin with two zero bytes.
            place = max(content.find(b"\0\0", place), 0)
            content[place : place + 4] = words(rng.choice(EDGES))
    return bytes(content)


@pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
@pytest.mark.parametrize("readers", [(readRDS, load), (r.readRDS, r.load)], ids=["python", "r"])
def test_random_damage_gives_a_value_or_a_clear_refusal(read, monkeypatch, path, readers):
    monkeypatch.setattr(compression, "SIZE_LIMIT", 10**6)
    rng = random.Random(path.name)
    stored = path.read_bytes()
    content = compression.decompressed(stored).tobytes()
    refusals = 0
    for attempt in range(ROUNDS):
        try:
            read(mutated(content if attempt % 10 else stored, rng), readers[path.suffix != ".rds"])
        except InputError:
            refusals += 1
    assert refusals > 0


def odd_object(rng, depth=0):
    """A well-formed object whose attributes need not suit it, as R's ``structure`` can make."""
    size = rng.choice([0, 1, 2, 2, 2, 3, 4, 6])
    kind = rng.choice(["list", "integer", "logical", "double", "character", "complex", "raw", "S4"][depth > 2 :])
    if kind in ("list", "S4"):
        value = Container(kind, [odd_object(rng, depth + 1) for _ in range(size * (kind == "list"))])
    else:
        choices, dtype = {
            "double": ([0, 1, 2, 0.5, -1, np.nan, np.inf, 1e300, 8e12, -6e10], float),
            "character": (["a", "b", "", None, "Asia/Tokyo", "../x", "Asia", "\0"], object),
            "complex": ([1j, np.nan], complex),
            "raw": ([0, 1], np.uint8),
        }.get(kind, ([0, 1, 1, 2, 2, -2, NA_INTEGER], np.int32))
        value = Vector(kind, np.array(rng.choices(choices, k=size), dtype))
    if depth < 3 and rng.random() < 0.9 - 0.3 * depth:
        name = rng.choice(["factor", "Date", "POSIXct", "POSIXlt", "integer64", "ts", "dgCMatrix", *["data.frame"] * 3])
        value.attributes["class"] = Vector("character", np.array([name], object))
        extras = ["names", "dim", "dimnames", "levels", "row.names", "tsp", "tzone", "contrasts"]
        for extra in ["x", "i", "p", "Dim"] if kind == "S4" else rng.sample(extras, rng.randrange(3)):
            value.attributes[extra] = odd_object(rng, max(depth + 1, 2))
    return value


@pytest.mark.filterwarnings("ignore::rstyle.errors.RWarning")
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("convert", [lambda source: Converter().value(source), r_value], ids=["python", "r"])
def test_attributes_that_do_not_suit_their_object_give_a_value_or_a_clear_refusal(convert):
    rng = random.Random(0)
    refusals = 0
    for _ in range(30 * ROUNDS):
        try:
            convert(odd_object(rng))
        except InputError:
            refusals += 1
    assert 0 < refusals < 30 * ROUNDS
