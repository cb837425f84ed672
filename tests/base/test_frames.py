"""Data frames, tables and the apply family: what the recorded printouts cannot show."""

import numpy as np
import pandas as pd
import pytest

from rstyle import r
from rstyle.errors import RWarning


@pytest.mark.parametrize("name", ["sum", "mean", "min", "max", "length"])
@pytest.mark.parametrize("kind", ["wide", "tenths", "integer", "logical", "gaps", "infinite", "huge"])
def test_quick_summaries_equal_a_call_for_each_group(name, kind):
    rng = np.random.default_rng(3)
    normal, groups = rng.normal(size=3000), rng.integers(0, 150, 3000)
    x = {
        "wide": normal * 10.0 ** rng.integers(-6, 9, 3000),
        "tenths": normal.round(1),
        "integer": rng.integers(-(10**8), 10**9, 3000),
        "logical": normal > 0,
        "gaps": np.where(normal > 2, np.nan, normal),
        "infinite": np.where(abs(normal) > 2, normal * np.inf, normal),
        "huge": normal * 1e307,
    }[kind]
    function = getattr(r, name)
    for options in [{}] if name == "length" else [{}, {"na_rm": True}]:
        quick = r.tapply(x, groups, function, **options)
        slow = r.tapply(x, groups, lambda part, **given: function(part, **given), **options)
        assert r.typeof(quick) == r.typeof(slow)
        np.testing.assert_array_equal(np.asarray(quick), np.asarray(slow))


@pytest.mark.parametrize("how", ["inner", "left", "right", "outer"])
def test_merge_has_the_rows_that_pandas_finds(how):
    rng = np.random.default_rng(4)
    left, right = (
        pd.DataFrame({"a": rng.integers(0, 15, n), "b": rng.choice(list("pqr"), n), name: np.arange(n)})
        for n, name in ((90, "i"), (40, "j"))
    )
    ours = r.merge(left, right, all_x=how in ("left", "outer"), all_y=how in ("right", "outer")).to_pandas()
    rows = [sorted(table.fillna(-1).to_numpy().tolist()) for table in (ours, left.merge(right, how=how))]
    assert rows[0] == rows[1]


def test_unsplit_undoes_split():
    rng = np.random.default_rng(5)
    frame = r.data_frame(x=rng.normal(size=60), text=[f"t{i}" for i in range(60)])
    groups = rng.integers(0, 25, 60)
    assert repr(r.unsplit(r.split(frame, groups), groups)) == repr(frame)


def test_a_function_cannot_change_what_it_is_applied_to():
    def spoil(x):
        x.r[1] = 0
        return x

    frame = r.data_frame(a=[1, 2], b=[3, 4])
    before = repr(frame)
    for applied in (r.lapply(frame, spoil), r.Map(spoil, frame), r.sapply(frame, spoil, simplify=False)):
        assert list(applied["b"]) == [0, 4]
    assert repr(frame) == before


def test_results_are_kept_as_they_were_when_returned():
    state = r.c(0, 0)

    def step(i):
        state.r[1] = i
        return state

    assert np.asarray(r.sapply([1, 2], step)).tolist() == [[1, 2], [0, 0]]


def test_an_object_is_one_item_of_a_list():
    opaque = object()
    assert r.sapply([1, 2], lambda _: opaque).rr[2] is opaque


def test_a_row_with_a_new_level_warns():
    with pytest.warns(RWarning, match="invalid factor level"):
        r.rbind(r.data_frame(f=r.factor("a")), r.list("b"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: r.data_frame(a=[1, 2], b=[1, 2, 3]), "differing number of rows: 2, 3"),
        (lambda: r.data_frame(a=[1, 2], row_names=["p", "p"]), "duplicate row.names: p"),
        (lambda: r.rbind(r.data_frame(a=1), r.data_frame(b=1)), "names do not match"),
        (lambda: r.merge(r.data_frame(a=1), r.data_frame(b=1), by="a"), "uniquely valid column"),
        (lambda: r.table([1, 2], [1, 2, 3]), "same length"),
        (lambda: r.table(*[np.arange(1000)] * 5), "memory"),
        (lambda: r.expand_grid(*[np.arange(1000)] * 5), "memory"),
        (lambda: r.combn(200, 100), "memory"),
        (lambda: r.apply([1, 2], 1, "sum"), "dim"),
        (lambda: r.vapply([1, 2], lambda _: "a", 0), "must be type"),
        (lambda: r.replicate(2, 1.5), "function of no arguments"),
        (lambda: r.sapply([1], "no_such_function"), "could not find function"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
