"""Options of the form NAME=VALUE."""

from collections.abc import Iterable, Mapping
from typing import Any

from propter._support.errors import InputError, quoted

Pairs = Mapping[str, Any] | Iterable[str]
"""A mapping, or texts of the form `key=value`."""


def as_pairs(option: str, given: Pairs) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {str(key): str(value) for key, value in given.items()}
    pairs = {}
    for text in as_list(given):
        key, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{option} is {quoted(text)}. Write it as NAME=VALUE.")
        pairs[key.strip()] = value.strip()
    return pairs


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
