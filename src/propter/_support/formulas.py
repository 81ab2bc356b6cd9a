"""The expression language of lexicons and causal models. It is parsed, never run as Python.

>>> parse("a and not b")
Operation(name='and', operands=(Variable(name='a'), Operation(name='not', operands=(Variable(name='b'),))))
"""  # noqa: E501

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from operator import eq, ge, gt, le, lt, ne
from typing import NamedTuple, TypeVar

from propter._support.errors import InputError, quoted, suggest

MOST_NESTING = 60
MOST_CHARACTERS = 1_000_000


@dataclass(frozen=True, slots=True)
class Constant:
    value: int | float | str


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Operation:
    """`and`, `or`, `xor`, `+` and `*` take any number of operands; `if` takes test, then, else."""

    name: str
    operands: tuple["Formula", ...]


Formula = Constant | Variable | Operation
Functions = Mapping[str, tuple[int, int]]  # the fewest and most values that each takes
Value = TypeVar("Value")

COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_MANY = MOST_CHARACTERS
FUNCTIONS = {"min": (1, _MANY), "max": (1, _MANY), "abs": (1, 1), "pow": (2, 2), "total": (1, 1)}

_TOKEN = re.compile(
    r"""\s*(?:
      (?P<number>(?:[0-9]{1,18}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})?(?!\w))
    | (?P<word>\w+) | `(?P<name>[^`]+)` | "(?P<text>[^"]*)" | '(?P<single>[^']*)'
    | (?P<symbol>[=!<>]=|&&|\|\||\*\*|\S)
    )""",
    re.VERBOSE,
)
_KEYWORDS = {"and", "or", "xor", "not", "if", "else", "in"}
_TRUTH = {"true": 1, "false": 0}
_SPELLINGS = {"&&": "and", "&": "and", "\u2227": "and", "||": "or", "|": "or", "\u2228": "or"}
_SPELLINGS |= {"!": "not", "~": "not", "\u00ac": "not", "=": "==", "[": "(", "]": ")"}
# How tightly each operator binds, loosest first.
_OR, _XOR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _SIGN = range(1, 9)
_BINDING = {"or": _OR, "xor": _XOR, "and": _AND, "+": _SUM, "-": _SUM, "*": _PRODUCT}
_BINDING |= {"/": _PRODUCT} | dict.fromkeys((*COMPARISONS, "in"), _COMPARE)
_HINTS = {
    "^": " For a power, write **.",
    "/": " For //, write floor(a / b).",
    "%": " Write mod(a, b).",
}
_INVERSES = {"-": ("+", "negate"), "/": ("*", "invert")}


class _Token(NamedTuple):
    symbol: str  # empty for a name or a constant
    leaf: Formula | None
    start: int


def _tokens(text: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(text):
        kind = str(match.lastgroup)
        word = match[kind]
        start = match.start(kind)
        if kind == "symbol":
            yield _Token(_SPELLINGS.get(word, word), None, start)
        elif kind == "number":
            yield _Token("", Constant(int(word) if word.isdigit() else float(word)), start)
        elif kind in ("text", "single"):
            yield _Token("", Constant(word), start)
        elif kind == "word" and word.lower() in _KEYWORDS:
            yield _Token(word.lower(), None, start)
        elif kind == "word" and word.lower() in _TRUTH:
            yield _Token("", Constant(_TRUTH[word.lower()]), start)
        else:
            yield _Token("", Variable(word), start)
    yield _Token("end", None, len(text))


class _Parser:
    def __init__(self, text: str, functions: Functions) -> None:
        self.text = text
        self.functions = functions
        self.tokens = _tokens(text)
        self.depth = 0
        self.next = next(self.tokens)

    def take(self) -> _Token:
        token = self.next
        self.next = next(self.tokens, self.next)
        return token

    def accept(self, symbol: str) -> bool:
        if self.next.symbol != symbol:
            return False
        self.take()
        return True

    def expect(self, symbol: str, wanted: str) -> None:
        if not self.accept(symbol):
            raise self.error(wanted)

    def error(self, wanted: str) -> InputError:
        start = self.next.start
        found = quoted(self.text[start : start + 20]) if start < len(self.text) else "the end"
        hint = _HINTS.get(self.text[start : start + 1], "")
        return InputError(f"in {quoted(self.text)}, expected {wanted} but found {found}.{hint}")

    def expression(self, binding: int = 0) -> Formula:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise InputError(f"the formula is nested over {MOST_NESTING} deep. Name its parts.")
        left = self.operand()
        while (level := _BINDING.get(self.next.symbol, 0)) > binding:
            left = self.comparison(left) if level == _COMPARE else self.chain(left, level)
        if binding == 0 and self.accept("if"):
            test = self.expression()
            self.expect("else", "'else'")
            left = Operation("if", (test, left, self.expression()))
        self.depth -= 1
        return left

    def chain(self, first: Formula, level: int) -> Formula:
        operands = [first]
        name = ""
        while _BINDING.get(self.next.symbol) == level:
            symbol = self.take().symbol
            name, inverse = _INVERSES.get(symbol, (symbol, ""))
            operand = self.expression(level)
            operands.append(Operation(inverse, (operand,)) if inverse else operand)
        return Operation(name, tuple(operands))

    def comparison(self, left: Formula) -> Formula:
        links = []
        while _BINDING.get(self.next.symbol) == _COMPARE:
            symbol = self.take().symbol
            if symbol == "in":
                self.expect("(", "a list in brackets")
                options = (Operation("==", (left, option)) for option in self.arguments())
                links.append(Operation("or", tuple(options)))
                if _BINDING.get(self.next.symbol) == _COMPARE:
                    raise self.error("'and' or 'or' after the list")
            else:
                right = self.expression(_COMPARE)
                links.append(Operation(symbol, (left, right)))
                left = right
        return links[0] if len(links) == 1 else Operation("and", tuple(links))

    def arguments(self) -> tuple[Formula, ...]:
        found = [self.expression()]
        while self.accept(","):
            found.append(self.expression())
        self.expect(")", "a closing bracket")
        return tuple(found)

    def operand(self) -> Formula:
        if self.accept("not"):
            return Operation("not", (self.expression(_NOT),))
        if self.accept("-"):
            return Operation("negate", (self.expression(_SIGN),))
        if self.accept("("):
            inner = self.expression()
            self.expect(")", "a closing bracket")
            return self.raised(inner)
        leaf = self.next.leaf
        if leaf is None:
            raise self.error("a name, a number or an opening bracket")
        self.take()
        if isinstance(leaf, Variable) and self.accept("("):
            leaf = self.call(leaf.name)
        return self.raised(leaf)

    def raised(self, base: Formula) -> Formula:
        return Operation("pow", (base, self.expression(_SIGN))) if self.accept("**") else base

    def call(self, written: str) -> Formula:
        name = written.lower()
        if name not in self.functions:
            hint = suggest(name, self.functions)
            raise InputError(f"there is no function {quoted(written)}. {hint}")
        operands = self.arguments()
        fewest, most = self.functions[name]
        if not fewest <= len(operands) <= most:
            raise InputError(f"{name} takes {fewest} value(s), not {len(operands)}.")
        return Operation(name, operands)


def parse(text: str, functions: Functions = FUNCTIONS) -> Formula:
    """Parse a formula. The error's message lacks a place, which the caller knows."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"the formula is over {MOST_CHARACTERS:,} characters. Name its parts.")
    parser = _Parser(text.rstrip(), functions)
    formula = parser.expression()
    parser.expect("end", "an operator such as 'and' (put a name with spaces in `backticks`)")
    return formula


def walk(formula: Formula) -> Iterator[Formula]:
    """Every part, in reading order. A part that stands in several places comes once."""
    stack = [formula]
    seen = set()
    while stack:
        part = stack.pop()
        if id(part) not in seen:
            seen.add(id(part))
            yield part
            if isinstance(part, Operation):
                stack.extend(reversed(part.operands))


def variables(formula: Formula) -> list[str]:
    return list({part.name: None for part in walk(formula) if type(part) is Variable})


def evaluate(
    formula: Formula,
    leaf: Callable[[Constant | Variable], Value],
    operations: Mapping[str, Callable[..., Value]],
) -> Value:
    """Fold a formula. What the operators mean is the caller's: soft logic, integers or clauses."""
    return _folded(formula, leaf, operations, {})


def _folded(
    part: Formula,
    leaf: Callable[[Constant | Variable], Value],
    operations: Mapping[str, Callable[..., Value]],
    done: dict[int, Value],
) -> Value:
    # As a closure, this would refer to itself, and keep every array until the next collection.
    if not isinstance(part, Operation):
        return leaf(part)
    if id(part) not in done:
        operands = [_folded(own, leaf, operations, done) for own in part.operands]
        done[id(part)] = operations[part.name](*operands)
    return done[id(part)]
