"""R's whole grammar."""

import pytest

from rstyle.syntax.deparsing import deparse
from rstyle.syntax.scripts import SIZE_LIMIT, ScriptSyntaxError, parse_script


def shape(node):
    if not node.children:
        return deparse(node)
    return f"({node.value} {' '.join(map(shape, node.children))})"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a = b <- c <<- 1", "(= a (<- b (<<- c 1)))"),
        ("1 + 2 -> a", "(-> (+ 1 2) a)"),
        ("f <- y ~ x | z", "(<- f (~ y (| x z)))"),
        ("-1:3 |> f() * 2", "(* (|> (: (- 1) 3) f()) 2)"),
        ("!a == b & c", "(& (! (== a b)) c)"),
        ("a\n-b", "a; (- b)"),
        ("a -\nb", "(- a b)"),
        ("f(a\n-b)", "(f (- a b))"),
        ("f({a\n(b)})", "(f ({ a (( b)))"),
        ("x[[y[1]]]@i$j", "(j (i ([[ x ([ y 1))))"),
        ("{if (a) b = 1\nelse c}", "({ (if a (= b 1) c))"),
        ("if (a) if (b) 1 else 2", "(if a (if b 1 2))"),
        ("for (i in 1:2)\n next; repeat break", "(i (: 1 2) next); (repeat break)"),
        (r"(\(x, y = 2) x + y)(1)", "(( (( (function  2 (+ x y))) 1)"),
        ("?lm", "(? lm)"),
        ("a:::b(1); a::`[`", "(a:::b 1); `a::[`"),
        (r'r"-(a\)"b)-"', r'"a\\)\"b"'),
        (r'"\u{e9}\101\x42"', '"éAB"'),
        ("0x1.8p1; 1e3L; 2i; 2**3", "3; 1000; 0+2i; (^ 2 3)"),
        ("\ufeffa\r\nb # c\r\n", "a; b"),
    ],
)
def test_the_tree(source, expected):
    assert "; ".join(map(shape, parse_script(source).statements)) == expected


def test_comments_keep_their_lines():
    script = parse_script("# one\nx <- '#' # two\n", first_line=10)
    found = [(script.line_of(comment.start), comment.value) for comment in script.comments]
    assert found == [(10, "# one"), (11, "# two")]


@pytest.mark.parametrize(
    ("source", "line", "column", "words"),
    [
        ("x <- 1\ny <- (2", 2, 6, "never closed"),
        ("if (a) 1\nelse 2", 2, 1, "unexpected 'else'"),
        ("a b", 1, 3, "unexpected 'b'"),
        ("x <- 'abc", 1, 6, "never closed"),
        ("x <- r'(abc", 1, 6, "never closed"),
        (r"x <- '\d'", 1, 6, "no escape"),
        ("function(a, a) 1", 1, 13, "repeated"),
        ("{" * 201, 1, 201, "200 deep"),
    ],
)
def test_a_syntax_error_has_its_place(source, line, column, words):
    with pytest.raises(ScriptSyntaxError, match=words) as caught:
        parse_script(source)
    assert (caught.value.line, caught.value.column) == (line, column)


def test_a_huge_script_is_refused():
    with pytest.raises(ValueError, match="10 MB"):
        parse_script(" " * (SIZE_LIMIT + 1))
