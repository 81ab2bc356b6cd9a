import contextlib
import gc
import math
import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

from propter import InputError
from propter._support import formulas
from propter._support.formulas import COMPARISONS, Constant, evaluate, parse

PYTHON = {
    "and": lambda *values: all(values),
    "or": lambda *values: any(values),
    "not": operator.not_,
    "+": lambda *values: sum(values),
    "*": lambda *values: math.prod(values),
    "negate": operator.neg,
    "if": lambda test, then, otherwise: then if test else otherwise,
    "max": max,
    **COMPARISONS,
}
VALUES = {"a": 0, "b": 1, "c": 3}


def value(text):
    def leaf(part):
        return part.value if isinstance(part, Constant) else VALUES[part.name]

    return evaluate(parse(text), leaf, PYTHON)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a and b or b", 1),
        ("not a and a", 0),
        ("not c == 2", 1),
        ("c - b - b", 1),
        ("2 + c * -2", -4),
        ("a < b < c", 1),
        ("c < 4 < b", 0),
        ("c in (1, 3)", 1),
        ("1 if a else 2 if a else 5", 5),
        ("!a && (b || a)", 1),
        ("NOT a AND True", 1),
        ("max(a, `c`) = 3", 1),
    ],
)
def test_precedence_and_spellings(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    "text",
    ["", "a and", "(a", "a b", "__import__('os')", "a.b", "abs(a, b)", "(" * 99 + "a" + ")" * 99],
)
def test_bad_formulas_are_input_errors(text):
    with pytest.raises(InputError):
        parse(text)


def test_a_long_flat_formula_needs_no_recursion():
    assert value(" + ".join(["b"] * 20_000)) == 20_000


@given(st.lists(st.sampled_from([*"abc()+-*<1,", "and", "not", "if", "else", "in", "max"])))
def test_any_token_soup_parses_or_is_refused(tokens):
    with contextlib.suppress(InputError):
        assert parse(" ".join(tokens)) == parse("  ".join(tokens))


def test_evaluating_leaves_no_garbage():
    formula = formulas.parse("a and b or not a")
    operations = {"and": min, "or": max, "not": lambda own: 1 - own}
    gc.collect()
    assert formulas.evaluate(formula, lambda _: 1, operations) == 1
    assert gc.collect() == 0
