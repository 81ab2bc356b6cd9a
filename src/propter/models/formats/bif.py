"""The Bayesian Interchange Format, as bnlearn and JavaBayes write it (Cozman, version 0.15)."""

import math
import re

import numpy as np

from propter._support.errors import InputError, quoted, suggest
from propter.models.formats.declared import Declared, declare, numbers, shape_of_table

_REMARK = re.compile(
    r'("[^"\n]*")|//[^\n]*|/\*.*?(?:\*/|\Z)|(?<=[{;])\s*property\s(?:"[^"\n]*"|[^;"])*;', re.DOTALL
)
_BLOCK = re.compile(
    r"\s*(network|variable|probability)\b([^{}]*)\{((?:[^{}]++|\{[^{}]*\})*+)\}", re.IGNORECASE
)
_WORD = re.compile(r'"([^"]*)"|([^\s,|"]+)')
_TYPE = re.compile(r"\s*type\s+(\w+)\s*(?:\[\s*(\d+)\s*\]\s*\{([^}]*)\}\s*;?\s*$)?", re.IGNORECASE)
_ENTRY = re.compile(r"\s*(?:\((.*)\)|(table|default)\b)([^()]*)", re.IGNORECASE | re.DOTALL)


def _words(text: str) -> list[str]:
    return [in_quotes or bare for in_quotes, bare in _WORD.findall(text)]


def read_bif(text: str) -> dict[str, Declared]:
    text = _REMARK.sub(lambda found: found[1] or " ", text)
    variables: dict[str, Declared] = {}
    tables = []
    place = 0
    while block := _BLOCK.match(text, place):
        place = block.end()
        if block[1].lower() == "variable":
            _declare(variables, " ".join(_words(block[2])), block[3])
        elif block[1].lower() == "probability":
            tables.append((_words(block[2].strip().removeprefix("(").removesuffix(")")), block[3]))
    if text[place:].strip():
        raise InputError(
            f"not valid BIF at {quoted(text[place:].strip())}. Check that it is whole."
        )
    for family, body in tables:
        _fill(variables, family or [""], body)
    return variables


def _declare(variables: dict[str, Declared], name: str, body: str) -> None:
    kind = _TYPE.match(body)
    if not (kind and kind[1].lower() == "discrete" and kind[2]):
        raise InputError(f"{name} is not `type discrete [n] {{...}}`, which is all that is read.")
    states = _words(kind[3])
    if len(states) != int(kind[2]):
        raise InputError(
            f"{name} lists {len(states)} states, not {kind[2]}. Quote any with spaces."
        )
    declare(variables, name, states)


def _fill(variables: dict[str, Declared], family: list[str], body: str) -> None:
    name, *parents = family
    shape = shape_of_table(variables, name, parents)
    places = [{state: k for k, state in enumerate(variables[each].states)} for each in parents]
    table = np.full(shape, np.nan)
    given = set[object]()
    for text in filter(str.strip, body.split(";")):
        entry = _ENTRY.fullmatch(text)
        if not entry:
            raise InputError(f"the table of {name} has {quoted(text.strip())}. Is a `;` missing?")
        key = entry[2].lower() if entry[2] else _row(name, _words(entry[1]), places)
        if key in given or (key == "table" and given - {"default"}) or "table" in given:
            raise InputError(
                f"the table of {name} has the row ({entry[1] or key}) twice. Keep one."
            )
        given.add(key)
        if key == "table":  # its own state runs slowest
            flat = numbers(entry[3], name, math.prod(shape))
            table = np.moveaxis(flat.reshape(shape[-1], *shape[:-1]), 0, -1)
        elif key == "default":
            table = np.where(np.isnan(table), numbers(entry[3], name, shape[-1]), table)
        else:
            table[key] = numbers(entry[3], name, shape[-1])
    if np.isnan(table).any():
        raise InputError(f"the table of {name} lacks a row. Add it, or a `default`.")
    variables[name].table = table


def _row(name: str, states: list[str], places: list[dict[str, int]]) -> tuple[int, ...]:
    if len(states) != len(places):
        raise InputError(f"a row of the table of {name} needs one state for each parent.")
    for state, known in zip(states, places, strict=True):
        if state not in known:
            raise InputError(
                f"the table of {name} has the state {state!r}. {suggest(state, known)}"
            )
    return tuple(known[state] for state, known in zip(states, places, strict=True))
