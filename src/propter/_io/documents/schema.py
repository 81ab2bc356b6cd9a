"""Checking a document against a pydantic model, in words that say how to fix it."""

import typing
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from propter._io.documents.tree import Document, KeyPath, field_name
from propter._support.arguments import as_plain
from propter._support.errors import InputError, quoted, suggest

_NOT_KEYS = ("[key]", "[text]", "[keys]")  # steps that pydantic adds to a place

Checked = TypeVar("Checked", bound=BaseModel)

Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$"
    ),
]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


if TYPE_CHECKING:
    _Base = BaseModel
else:

    class _RaisingInputErrors(type(BaseModel)):
        """`Scene(...)` and `Model(...)` fail as a file does. Nested parts are not built so."""

        def __call__(cls, *args, **keys):
            try:
                return super().__call__(*args, **keys)
            except ValidationError as error:
                problems = (f"{cls.__name__}: {message}" for _, message in problems_of(cls, error))
                raise InputError(*problems) from None

    class _Base(BaseModel, metaclass=_RaisingInputErrors):
        model_config = ConfigDict(defer_build=True)


class Schema(_Base):
    """An immutable part of a file. Keys may come in any letter case; empty ones are left out."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy = {field_name(str(key)): as_plain(value) for key, value in data.items()}
        if len(tidy) < len(data):
            raise ValueError("holds the same key in two spellings. Remove one.")
        # An unknown key stays, to be refused: with no value, it is the rest of something mistyped.
        known = cls.model_fields
        typed = {field_name(str(key)): str(key) for key in data}
        return {
            key if key in known else typed[key]: value
            for key, value in tidy.items()
            if value is not None or key not in known
        }


def dotted(path: KeyPath) -> str:
    """
    >>> dotted(["balls", "A", "position", 0])
    'balls.A.position[0]'
    """
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)


def _keys_at(model: type[BaseModel], path: KeyPath) -> list[str]:
    skip = False
    for step in path:
        if not skip and step in model.model_fields:
            annotation = model.model_fields[str(step)].annotation
            model = next(_models_in(annotation), model)
            skip = typing.get_origin(annotation) is dict  # the next step is a name, not a key
        else:
            skip = False
    return list(model.model_fields)


def _fix_for_key(key: str, value: Any, known: list[str]) -> str:
    """Between braces, YAML takes whatever follows a comma as a key, and needs no value for it."""
    if value is not None:
        return suggest(key, known)
    name, colon, rest = key.partition(":")
    if colon and field_name(name) in known:
        return f"Put a space after the colon: `{name}: {rest}`."
    if key[:1].isdigit():
        return "A comma ends a value, so write a number with a point and no comma, as in 0.8."
    return "A comma ends a value, so put text that holds one in quotes. A key needs `: value`."


def _describe(model: type[BaseModel], error: Any) -> str:
    path = [step for step in error["loc"] if step not in _NOT_KEYS]
    kind = error["type"]
    subject = dotted(path) or "the entry"
    given = quoted(error["input"])
    if kind == "extra_forbidden":
        key = str(path[-1])
        within = f" in {dotted(path[:-1])}" if path[:-1] else ""
        fix = _fix_for_key(key, error["input"], _keys_at(model, path[:-1]))
        return f"unknown key {quoted(key)}{within}. {fix}"
    if kind == "missing":
        return f"{subject} is missing. Add it."
    if kind == "value_error":
        return f"{subject} {error['ctx']['error']}"
    advice = {
        "model_type": "It should be a set of keys, each followed by a colon and its value",
        "dict_type": "It should be a set of names, each followed by a colon and its settings",
        "tuple_type": "It should be a list in square brackets",
        "string_pattern_mismatch": "It should hold no control characters",
    }.get(kind, error["msg"].replace("Input should", "It should").replace("Tuple", "The list"))
    return f"{subject} is {given}. {advice.replace(' after validation', '')}."


def problems_of(model: type[BaseModel], error: ValidationError) -> list[tuple[KeyPath, str]]:
    return [(item["loc"], _describe(model, item)) for item in error.errors(include_url=False)]


def validate(
    model: type[Checked], content: Any, report: Callable[[KeyPath, str], None]
) -> Checked | None:
    """The content as a model, or None after reporting everything that is wrong with it."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        for path, message in problems_of(model, error):
            report(path, message)
        return None


def validated(model: type[Checked], document: Document) -> Checked:
    result = validate(model, document.content, document.report)
    document.raise_problems()
    return typing.cast(Checked, result)
