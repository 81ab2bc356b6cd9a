"""Hugin's NET language, for discrete chance nodes."""

import math
import re
from itertools import pairwise

from propter._support.errors import InputError, quoted
from propter.models.formats.declared import Declared, declare, numbers, shape_of_table

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_COMMENT = re.compile(rf"({_TEXT})|%[^\n]*")
_CLASS = re.compile(r"\s*class\s+\w+\s*\{(.*)\}\s*", re.DOTALL)
_ATTRIBUTE = re.compile(rf'\s*(\w+)\s*=((?:{_TEXT}|[^;"])*+);')
_BLOCK = re.compile(rf'\s*([^{{}}="]*)\{{((?:{_TEXT}|[^{{}}"])*+)\}}')


def _texts(value: str) -> list[str]:
    return [re.sub(r"\\(.)", r"\1", each[1:-1]) for each in re.findall(_TEXT, value)]


def read_net(text: str) -> dict[str, Declared]:
    text = _COMMENT.sub(lambda found: found[1] or " ", text)
    whole_class = _CLASS.fullmatch(text)
    text = whole_class[1] if whole_class else text
    variables: dict[str, Declared] = {}
    potentials = []
    place = 0
    while block := _ATTRIBUTE.match(text, place) or _BLOCK.match(text, place):
        place = block.end()
        heading = re.findall(r"[^\s()|]+", block[1])
        if block.re is _ATTRIBUTE or heading == ["net"]:
            continue
        attributes = dict(_ATTRIBUTE.findall(block[2]))
        if heading[:1] == ["potential"] and heading[1:]:
            potentials.append((heading[1:], attributes))
        elif heading[:-1] in (["node"], ["discrete", "node"]):
            _declare(variables, heading[-1], attributes)
        else:
            raise InputError(
                f"has {quoted(block[1].strip())}. Only discrete chance nodes are read."
            )
    if text[place:].strip():
        raise InputError(
            f"not valid NET at {quoted(text[place:].strip())}. Check that it is whole."
        )
    for (name, *parents), attributes in potentials:
        shape = shape_of_table(variables, name, parents)
        if "data" in attributes:
            flat = attributes["data"].replace("(", " ").replace(")", " ")
            variables[name].table = numbers(flat, name, math.prod(shape)).reshape(shape)
    return variables


def _declare(variables: dict[str, Declared], name: str, attributes: dict[str, str]) -> None:
    listed = attributes.get("states", "")
    states = _texts(listed) or re.findall(r"[^\s()]+", listed)  # pyAgrum leaves the quotes out
    values = re.findall(r"[^\s()]+", attributes.get("state_values", ""))
    if not any(states) and len(values) == len(states):  # a numbered node
        states = values
    elif not any(states) and len(values) == len(states) + 1:  # one of intervals
        states = [f"{low}-{high}" for low, high in pairwise(values)]
    declare(variables, name, states, "".join(_texts(attributes.get("label", ""))).strip() or None)
