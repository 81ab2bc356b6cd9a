"""Python arguments as users pass them: checked against their annotations, and made plain."""

import functools
import inspect
import os
import re
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ParamSpec, TypeVar

from propter._support.errors import InputError, quoted

Pairs = Mapping[str, Any] | Iterable[str]
"""A mapping, or texts of the form `key=value`."""

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")
_WANTED: dict[Any, str] = {
    bool: "True or False",
    int: "a whole number",
    float: "a number",
    str: "text",
    os.PathLike: "a path",
    Mapping: "a mapping",
    Iterable: "a list",
    Sequence: "a list",
    Callable: "a function",
    type(None): "",
}
_MOST_DEPTH = 50


def as_plain(value: Any) -> Any:
    """NumPy's, pandas' and Polars' numbers and arrays as Python's. Anything else as it is."""
    if isinstance(value, type):
        return value
    if hasattr(value, "to_dict") and hasattr(value, "tolist"):  # a pandas Series
        is_numbered = list(value.index) == list(range(len(value)))
        return value.tolist() if is_numbered else value.to_dict()
    for convert in ("tolist", "to_list"):
        if hasattr(value, convert):
            return getattr(value, convert)()
    return value


def as_plain_tree(value: Any, depth: int = 0) -> Any:
    """As `as_plain`, all the way down through mappings and lists."""
    if type(value) in (str, int, float):
        return value
    if depth > _MOST_DEPTH:
        raise InputError(f"The input is nested over {_MOST_DEPTH} deep. Flatten it.")
    value = as_plain(value)
    if isinstance(value, Mapping):
        return {as_plain(key): as_plain_tree(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [as_plain_tree(item, depth + 1) for item in value]
    return value


def as_mapping(name: str, given: Any) -> dict[Any, Any]:
    plain = as_plain_tree(given)
    if not isinstance(plain, dict):
        raise InputError(f"{name} is {quoted(given)}. It should map names to values.")
    return plain


def as_list(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def as_pairs(name: str, given: Pairs) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {str(key): str(as_plain(value)) for key, value in given.items()}
    pairs: dict[str, str] = {}
    for text in as_list(given):
        key, equals, value = (part.strip() for part in str(text).partition("="))
        if not equals:
            raise InputError(f"{name} is {quoted(text)}. Write it as NAME=VALUE.")
        if re.search(r"[,;]\s*\w+\s*=", value):
            raise InputError(f"{name} is {quoted(text)}. Give each NAME=VALUE on its own.")
        if pairs.setdefault(key, value) != value:
            raise InputError(f"{name} gives {key} both {pairs[key]} and {value}. Keep one.")
    return pairs


def checked(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Refuse arguments of the wrong type by name. Sources, which have readers, pass as they are."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            parameter = signature.parameters[name]
            if parameter.kind is not parameter.VAR_KEYWORD and value is not parameter.default:
                bound.arguments[name] = _argument(name, value, parameter.annotation)
        return function(*bound.args, **bound.kwargs)

    return call


def _options(annotation: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    return typing.get_args(annotation) if is_union else (annotation,)


def _argument(name: str, value: Any, annotation: Any) -> Any:
    options = _options(annotation)
    is_source = Any in options or Iterable[Any] in options
    if is_source or any(isinstance(option, str | typing.ForwardRef) for option in options):
        return value
    try:
        return _converted(value, annotation)
    except TypeError:
        wanted = " or ".join(dict.fromkeys(filter(None, map(_described, options))))
        raise InputError(f"`{name}=` is {quoted(value)}. It should be {wanted}.") from None


def _described(option: Any) -> str:
    kind = typing.get_origin(option) or option
    return _WANTED.get(kind, f"a {kind.__name__}")


def _converted(value: Any, annotation: Any) -> Any:
    """The value as the first of the annotation's types that it is. Raises TypeError if none."""
    if annotation is Any:
        return as_plain(value)
    options = _options(annotation)
    value = as_plain(value)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    is_whole = is_number and (isinstance(value, int) or value.is_integer())
    kinds = [typing.get_origin(option) or option for option in options]
    for option, kind in zip(options, kinds, strict=True):
        if kind is int or kind is float:
            if is_whole or (is_number and kind is float):
                return kind(value)
        elif kind is Mapping:
            if isinstance(value, Mapping):
                item_type = typing.get_args(option)[1]
                return {key: _converted(item, item_type) for key, item in value.items()}
        elif kind in (Iterable, Sequence):
            if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
                return [_converted(item, typing.get_args(option)[0]) for item in value]
        elif isinstance(value, kind):
            return value
    # A scene's name may be a number, and one entry stands for a list of one.
    if is_whole and str in options and os.PathLike not in kinds:
        return str(int(value))
    for option in options:
        if typing.get_origin(option) is Sequence:
            return [_converted(value, typing.get_args(option)[0])]
    raise TypeError
