"""The quick ways for one cell or one number must give what the general ones do."""

import random
import subprocess
import sys
import warnings

import pytest

from rstyle import r
from rstyle.base.arguments import Argument
from rstyle.base.registry import METHODS
from rstyle.errors import InputError
from rstyle.r.catalogue import find
from rstyle.r.shortcuts import SHORTCUTS
from rstyle.values import Vector, as_value, as_vector, extract, extract2, simplify
from rstyle.values.brackets import subscripts_of
from rstyle.values.frame_assignment import assign, assign2

NAMES = [f"k{number}" for number in range(70)]
HOLDERS = {
    "double": lambda: r.c(1.5, 2, 3),
    "integer": lambda: r.seq(1, 3),
    "logical": lambda: r.c(True, False),
    "text": lambda: r.c("a", "b"),
    "named": lambda: r.setNames(r.seq(1, 70) / 2, NAMES),
    "list": lambda: r.list(k1=1, k2="b"),
    "matrix": lambda: r.matrix(0.5, 3, 2, dimnames=r.list(NAMES[:3], NAMES[:2])),
    "frame": lambda: r.data_frame(k0=r.seq(1, 3), k1=r.c("a", "b", "c"), k2=0.5),
}


def described(value):
    x = as_vector(as_value(value))
    cells = [described(item) for item in x.data] if x.type == "list" else x.strings().tolist()
    return x.type, cells, x.dim, None if x.names is None else x.names.tolist()


def outcome(function, *arguments):
    try:
        with warnings.catch_warnings(action="ignore"):
            return described(function(*arguments))
    except InputError:
        return "refused"


@pytest.mark.parametrize("kind", HOLDERS)
@pytest.mark.parametrize("seed", range(8))
def test_single_cells_follow_the_general_rules(kind, seed):
    rng = random.Random(seed)
    quick, general = HOLDERS[kind](), HOLDERS[kind]()
    usual = {"integer": r.as_integer(7), "logical": r.TRUE, "text": "z"}.get(kind, r.value(2.5))
    for step in range(80):
        keys = [1, 2, 2.9, r.as_integer(3), quick.length + 1, "k1", "k2"]
        key = (
            (rng.choice(keys[:4]), rng.choice(keys)) if quick.ndim == 2 else rng.choice([*keys, f"new{step % 20}", ""])
        )
        value = usual if rng.random() < 0.96 else rng.choice([r.NA, "text", True, 4, float("nan")])
        is_double, subscripts = rng.random() < 0.5, subscripts_of(key)[0]
        indexer = quick.rr if is_double else quick.r
        if rng.random() < 0.1:
            snapshot = r.copy(quick)
            before = described(snapshot)
            outcome(indexer.__setitem__, key, value)
            assert described(snapshot) == before
        else:
            outcome(indexer.__setitem__, key, value)
        outcome(assign2 if is_double else assign, general, subscripts, as_value(value))
        assert outcome(indexer.__getitem__, key) == outcome(extract2 if is_double else extract, general, subscripts)
    assert described(quick) == described(general)


@pytest.mark.parametrize("new", [lambda i: i / 2, r.as_integer, str])
def test_two_additions_to_one_vector_do_not_meet(new):
    x = None
    for i in range(200):
        x = r.c(x, new(i))
    first, second = r.c(x, new(-1)), r.c(x, new(-2))
    longer = r.c(first, new(-3))
    first.r[1] = new(-4)
    start = [new(i) for i in range(200)]
    assert x.tolist() == start
    assert second.tolist() == [*start, new(-2)]
    assert longer.tolist() == [*start, new(-1), new(-3)]


def test_a_copy_does_not_see_later_names():
    x = HOLDERS["named"]()
    for name in "abc":
        x.r[name] = 1
    y = r.copy(x)
    for holder, names in ((x, "de"), (y, "fg")):
        for name in names:
            holder.r[name] = 2
    assert r.names(x).tolist()[70:] == list("abcde")
    assert r.names(y).tolist()[70:] == list("abcfg")
    with pytest.raises(KeyError):
        y["e"]


def test_a_list_can_be_put_into_itself():
    x = r.list(1, 2)
    x.rr[1] = 3
    x.rr[2] = x
    assert described(x) == described(r.list(3, r.list(3, 2)))


@pytest.mark.parametrize("name", SHORTCUTS)
def test_shortcuts_give_what_the_function_does(name):
    rng = random.Random(1)
    singles = [0, -2, 800, 1e308, float("inf"), float("nan"), r.NA, r.as_integer(3), True, "a", None]
    vectors = [r.c(0.1, 0.2, 0.3), r.c(a=1, b=2), r.c(1, r.NA), r.numeric(0), r.seq(1, 3), r.c("a", "b"), r.list(1)]
    pool = [*singles, *vectors, r.factor(r.c(1, 2)), r.as_Date(r.c("2020-01-01", "2020-01-03"))]
    calls = [(one,) for one in pool] + [(rng.uniform(0, 9),) for _ in range(200)] + [(a, b) for a in pool for b in pool]
    answered = [(args, answer) for args in calls if (answer := SHORTCUTS[name](args)) is not None]
    assert answered
    for args, answer in answered:
        expected = simplify(as_value(find(name).call([Argument("", value) for value in args])))
        assert type(answer) is type(expected)
        assert described(answer) == described(expected) if isinstance(answer, Vector) else answer == expected


def test_apply_gives_each_row_its_names_and_its_own_cells():
    def spoil(row):
        row.r["b"] = row["a"] + row["b"]
        return row["b"]

    x = r.cbind(a=r.c(u=1, v=2), b=r.c(10, 20))
    assert described(r.apply(x, 1, spoil)) == described(r.c(u=11, v=22))
    assert described(r.apply(x, 2, lambda column: column)) == described(x)
    assert x.tolist() == [[1, 10], [2, 20]]


def test_a_function_passed_to_another_finds_the_scripts_own_methods(monkeypatch):
    monkeypatch.setitem(METHODS, "summary", {"score": lambda x, extra=0: 100 + extra})
    scores = r.list(r.structure(r.list(1), class_="score"))
    assert r.sapply(scores, r.summary, extra=1) == 101
    assert r.do_call("summary", scores) == 100


def test_common_functions_load_only_a_part_of_base():
    code = """
import sys
from rstyle import r, model_matrix
r.copy(r.c(r.pi, 2))
model_matrix("~ log(x)", {"x": [1.0, 2.0]})
assert "rstyle.base.groups.merging" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_rows_of_a_matrix_are_read_and_written_as_copies():
    x = HOLDERS["matrix"]()
    x.r[1, :] = r.c(1, 2)
    first = x.r[1, :]
    for row in (2, 3, 1):
        x.r[row, :] = x.r[1, :] * 10
    assert described(first) == described(r.c(k0=1, k1=2))
    assert x.tolist() == [[10, 20]] * 3
    assert outcome(x.r.__getitem__, (4, slice(None))) == "refused"


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(UserWarning, match="no non-missing") as caught:
        r.max(r.numeric(0))
    assert caught[0].filename == __file__
