import itertools

import numpy as np
import pytest

from rstyle.design import build_model, formula, model_matrix, terms_of, update
from rstyle.errors import ArgumentError, FormulaError, InputError
from tests.live.formula_fuzzing import faults


@pytest.mark.parametrize(
    ("text", "underlined", "words"),
    [
        ("y ~ x + sqroot(x)", "sqroot(x)", "sqrt"),
        ("y ~ x + log(wx)", "wx", "no column"),
        ("y ~ log(x + w", "(", "never closed"),
        ("y ~ x w", "w", "operator"),
        ("y ~ I(x<-1)", "<-", "< -"),
        ("y ~ I(b and b)", "and", "&"),
        ("y ~ I(1 < x < 2)", "<", "chained"),
        ("y ~ poly(x, 2, raw = True)", "True", "TRUE"),
        ("y ~ poly(x, degree = 2.5)", "2.5", "whole"),
        ("y ~ I(2 * s) + x", "2 * s", "text"),
        ("y ~ x + (1 + x | w)", "1 + x | w", "random effects"),
        ("y ~ 1/x", "1/x", "I(...)"),
        ("y ~ x^0.5", "0.5", "power"),
        ("y ~ I(g == c('a', 'b'))", "g == c('a', 'b')", "%in%"),
        ("y ~ I(g > 'a')", "g > 'a'", "unordered"),
        ("y ~ x + x[0]", "x[0]", "from 1"),
    ],
)
def test_errors_underline_the_place(d, text, underlined, words):
    with pytest.raises(FormulaError) as caught:
        model_matrix(text, d)
    message, source, marks = str(caught.value).split("\n")
    assert words in message
    assert source[marks.index("^") : len(marks)] == underlined


def test_a_long_formula_is_shown_only_near_the_error(d):
    with pytest.raises(FormulaError, match="oops") as caught:
        model_matrix("y ~ " + "x + " * 500 + "oops" + " + x" * 500, d)
    assert len(str(caught.value)) < 400


@pytest.mark.parametrize("opener", ["(", "abs(", "I(0 + 1 * ", "(x + "])
def test_nesting_works_up_to_its_limit(d, opener):
    deepest = f"y ~ {opener * 200}x{')' * 200}"
    np.testing.assert_array_equal(build_model(update(deepest, ". ~ ."), d).x[:, 0], d["x"])
    with pytest.raises(FormulaError, match="200"):
        formula(f"y ~ {opener * 201}x{')' * 201}")


def test_long_chains_do_not_overflow_the_stack(d):
    np.testing.assert_allclose(build_model(f"y ~ I({' + '.join(['w'] * 3000)})", d).x[:, 0], 3000 * d["w"])
    np.testing.assert_array_equal(build_model(f"y ~ I({'-' * 3000}w)", d).x[:, 0], d["w"])


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("y ~ .^3", "166,667,500"),
        ("y ~ .^1000000000", "more than"),
        ("y ~ " + "*".join(f"v{j}" for j in range(30)), "1,073,741,823"),
        ("y ~ v1 - .:.", "1,000,000"),
        ("y ~ " + "+".join(["v1"] * 300_000), "300,000"),
    ],
    ids=range(5),
)
def test_terms_are_counted_before_they_are_expanded(text, size):
    with pytest.raises(FormulaError, match=f"{size}.*250,000"):
        terms_of(text, [f"v{j}" for j in range(1000)])


def test_a_chain_of_nested_terms_has_the_limit_of_brackets():
    names = [f"v{j}" for j in range(202)]
    assert list(map(len, terms_of("~" + "/".join(names[:-1])).members)) == list(range(1, 202))
    with pytest.raises(FormulaError, match="limit of 200"):
        terms_of("~" + "/".join(names))


@pytest.mark.parametrize("term", ["a:b:c", "poly(x, 1e12)", "I(1:1e14)", "interaction(a, b, c)", "bs(x, 1e9)"])
def test_what_cannot_fit_in_memory_is_refused_with_its_size(term):
    ids = np.char.add("id", np.arange(5000).astype(str))
    with pytest.raises(InputError, match=r"needs [\d,.]+ GB"):
        model_matrix(f"~ {term}", {"a": ids, "b": ids, "c": ids, "x": np.arange(5000.0)})


def test_marginality_and_chosen_terms():
    terms = terms_of("log(y) ~ (x > 5) * g + z + offset(w) - 1")
    assert terms.labels == ("x > 5", "g", "z", "x > 5:g")
    assert terms.containing == ((3,), (3,), (), ())
    assert terms.formula_of(["z", "x > 5:g"]) == "log(y) ~ z + (x > 5):g + offset(w) - 1"
    assert terms_of(terms.formula_of()).variable_sets == terms.variable_sets


def test_a_dot_may_stand_for_nothing():
    assert update(terms_of("y ~ .", ["y"]).formula, ". ~ . + x") == "y ~ x"


def test_update_can_remove_an_offset():
    assert update("y ~ x + offset(w)", ". ~ . - offset(w)") == "y ~ x"


@pytest.mark.parametrize("call", [lambda: update("y ~ x"), lambda: formula(3), lambda: build_model(None)])
def test_what_is_not_a_formula_is_refused(call):
    with pytest.raises(ArgumentError, match="formula"):
        call()


@pytest.mark.parametrize("text", ["0xé", "0x1é", "1é"])
def test_a_foreign_letter_is_no_digit(text):
    with pytest.raises(FormulaError):
        terms_of(f"y ~ I({text})")


def test_fuzzing_gives_only_our_own_errors():
    assert [fault for fault in itertools.islice(faults(seed=0), 1200) if fault] == []
