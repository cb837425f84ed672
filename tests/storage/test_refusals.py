"""What is not saved, what a loaded model will not do, and files that will not open."""

import copy
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rstyle as rs
from rstyle.errors import InputError
from rstyle.storage import files
from rstyle.storage.text import checksum

STORED = Path(__file__).with_name("version-1")


@pytest.fixture
def cars():
    return rs.data("mtcars")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def rewrite(path, fields):
    """As another program would write it, with a checksum that fits."""
    path.write_text(json.dumps(fields | {"sha256": checksum(json.dumps(fields))}))


def doubled(x):
    return 2 * x


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("mpg ~ doubled(wt)", r"doubled\(\) is a function of your own"),
        ("mpg ~ I(wt - mean(doubled(wt)))", r"doubled\(\) is a function of your own"),
        ("mpg ~ cumsum(wt)", r"cumsum\(\) depends on the other rows"),
        ("mpg ~ rank(wt)", r"rank\(\) depends on the other rows"),
        ("mpg ~ ave(wt, name)", "a value for every row"),
        ("mpg ~ match(name, unique(name))", "a value for every row"),
        ("mpg ~ I(wt * longer[1:32])", "a value for every row"),
        ("mpg ~ wt + rep(shorter, 2)", "uses no column of new data"),
    ],
)
def test_a_formula_that_needs_code_or_rows(formula, words, cars, path):
    longer, shorter = np.arange(40.0), np.arange(16.0)  # noqa: F841
    fit = rs.lm(formula, cars.assign(name=list(cars.index)))
    for write in (lambda: rs.save_model(fit, path), fit.to_r):
        with pytest.raises(ValueError, match=words):
            write()
    assert not path.exists()


@pytest.mark.parametrize("term", ["g", "factor(g)", "relevel(g, 'b')", "factor(text)", "I(g == 'a')", "C(g, sum)"])
def test_nothing_of_the_rows_that_were_left_out(term, path):
    labels = ["a", "b", "c"] * 4 + ["SECRET"]
    d = pd.DataFrame({"y": np.arange(13.0) ** 2, "g": pd.Categorical(labels), "text": labels, "x": np.arange(13.0)})
    chosen = pd.Series(["SECRET"])  # noqa: F841
    fit = rs.lm(f"I(y - max(y)) ~ x + {term}", d, subset="!(text %in% chosen)", weights="1 + x / max(x)")
    rs.save_model(fit, path)
    for text in (path.read_text(), fit.to_r()):
        assert "SECRET" not in text
        assert "144.0" not in text
    assert np.array_equal(rs.load_model(path).predict(d[:3]), fit.predict(d[:3]))


def test_the_size_follows_the_model_and_not_the_data(path):
    sizes = []
    for n in (100, 20_000):
        x, z, y = np.random.default_rng(n).normal(size=(3, n))  # noqa: RUF059
        rs.save_model(rs.lm("y ~ ns(x, 3) + poly(z, 2)"), path)
        sizes.append(path.stat().st_size)
    assert sizes[1] < 1.1 * sizes[0] < 3000


@pytest.mark.parametrize("name", ["summary", "residuals", "fitted", "anova", "confint", "plot", "AIC", "hatvalues"])
@pytest.mark.parametrize("kind", ["glm", "cv_glmnet", "regsubsets", "pcr"])
def test_what_needs_the_rows_is_refused_by_name(name, kind):
    model = rs.load_model(STORED / f"{kind}.model.json")
    with pytest.raises(ValueError, match=rf"{name}\(\) needs the rows"):
        getattr(rs, name)(model)
    with pytest.raises(ValueError, match=f"{name} needs the rows"):
        getattr(model, name)


@pytest.mark.parametrize(
    ("kind", "arguments", "words"),
    [
        *[(kind, {}, "without newdata") for kind in ("lm", "glm", "cv_regsubsets", "plsr")],
        ("lm", {"newdata": {"x": [1]}, "type": "terms"}, '"terms"'),
        ("cv_glmnet", {"newdata": {"x": [1]}, "s": 0.1, "exact": True}, "exact=True"),
    ],
)
def test_predictions_that_need_the_rows(kind, arguments, words):
    with pytest.raises(ValueError, match=f"{words}.* needs the rows"):
        rs.load_model(STORED / f"{kind}.model.json").predict(**arguments)


def test_only_a_fit_is_saved_and_only_to_a_file(cars, path):
    fit = rs.lm("mpg ~ wt", cars)
    with pytest.raises(TypeError, match="takes a fit that predicts"):
        rs.save_model(cars, path)
    with pytest.raises(TypeError, match="must be a path"):
        rs.save_model(fit, 3)
    with pytest.raises(ValueError, match="no folder"):
        rs.save_model(fit, path / "below.json")
    with pytest.raises(ValueError, match="not an ordinary file"):
        rs.save_model(fit, path.parent)


def test_a_failed_save_leaves_the_old_file(cars, path, monkeypatch):
    rs.save_model(rs.lm("mpg ~ wt", cars), path)
    before = path.read_bytes()

    def full_disk(descriptor):
        raise OSError("no space left")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        rs.save_model(rs.lm("mpg ~ hp", cars), path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_a_private_file_stays_private(cars, path):
    path.touch(0o600)
    rs.save_model(rs.lm("mpg ~ wt", cars), path)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:200], "not JSON, or is cut short"),
        (lambda text: "", "not JSON"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[1]", "save_model did not write it"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "version 2, is newer.*upgrade"),
        (lambda text: text.replace('"nobs": 240', '"nobs": 241'), "checksum"),
        (lambda text: text.replace('"nobs": 240', '"nobs": "many"'), "model.nobs"),
    ],
)
def test_a_damaged_or_newer_file(change, words, path):
    path.write_text(change((STORED / "glm.model.json").read_text()))
    with pytest.raises(ValueError, match=words):
        rs.load_model(path)


def test_a_file_may_be_laid_out_anew(path):
    text = (STORED / "glm.model.json").read_text()
    path.write_text(json.dumps(json.loads(text), indent=4, sort_keys=True))
    assert repr(rs.load_model(path)) == repr(rs.load_model(STORED / "glm.model.json"))


def test_the_limit_of_size(cars, path, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 100)
    for action in (
        lambda: rs.load_model(STORED / "glm.model.json"),
        lambda: rs.save_model(rs.lm("mpg ~ 1", cars), path),
    ):
        with pytest.raises(ValueError, match="over the limit"):
            action()


@pytest.mark.parametrize("offset", ["doubled(x)", "readLines('notes.txt')", "cumsum(x)", "x - mean(x)"])
def test_a_file_can_name_only_functions_of_one_row(offset, path):
    fields = json.loads((STORED / "glm.model.json").read_text())
    fields["design"]["offset"] = offset
    rewrite(path, fields)
    with pytest.raises(ValueError, match="damaged"):
        rs.load_model(path)


def places_in(item, trail=()):
    keys = item if isinstance(item, dict) else range(min(len(item), 12)) if isinstance(item, list) else ()
    for key in keys:
        yield (*trail, key)
        yield from places_in(item[key], (*trail, key))


@pytest.mark.parametrize("stored", sorted(STORED.glob("*.model.json")), ids=lambda path: path.name)
def test_any_wrong_field_gives_a_model_or_a_clear_error(stored, path):
    rng, whole = np.random.default_rng(0), json.loads(stored.read_text("utf-8"))
    trails, refused = list(places_in(whole)), 0
    wrong = [None, -1, 0, 10**400, 10**9, "x", "", [], {}, [[]], True, float("nan")]
    for _ in range(40):
        *trail, last = trails[rng.integers(len(trails))]
        fields = holder = copy.deepcopy(whole)
        for key in trail:
            holder = holder[key]
        if rng.random() < 0.3:
            del holder[last]
        else:
            holder[last] = wrong[rng.integers(len(wrong))]
        rewrite(path, fields)
        try:
            rs.load_model(path)
        except InputError as error:
            assert str(path.name) in str(error)
            refused += 1
    assert refused > 20
