"""Checking a document against a pydantic model, in words that say how to fix it."""

import typing
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)

from propter._io.documents.tree import Document, KeyPath, field_name
from propter._support.errors import quoted, suggest

_NOT_KEYS = ("[key]", "[text]", "[keys]")  # steps that pydantic adds to a place

Model = TypeVar("Model", bound=BaseModel)

Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f-\x9f]*$"
    ),
]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Schema(BaseModel):
    """An immutable part of a file. Keys may come in any letter case; empty ones are left out."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy = {field_name(str(key)): value for key, value in data.items()}
        if len(tidy) < len(data):
            raise ValueError("holds the same key in two spellings. Remove one.")
        return {key: value for key, value in tidy.items() if value is not None}


def dotted(steps: KeyPath) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[
        1 if steps and isinstance(steps[0], str) else 0 :
    ]


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)


def _keys_at(model: type[BaseModel], steps: KeyPath) -> list[str]:
    skip = False
    for step in steps:
        if not skip and step in model.model_fields:
            annotation = model.model_fields[str(step)].annotation
            model = next(_models_in(annotation), model)
            skip = typing.get_origin(annotation) is dict  # the next step is a name, not a key
        else:
            skip = False
    return list(model.model_fields)


def _describe(model: type[BaseModel], error: Any) -> str:
    steps = [step for step in error["loc"] if step not in _NOT_KEYS]
    kind = error["type"]
    subject = dotted(steps) or "the entry"
    given = quoted(error["input"])
    if kind == "extra_forbidden":
        key = str(steps[-1])
        within = f" in {dotted(steps[:-1])}" if steps[:-1] else ""
        return f"unknown key {quoted(key)}{within}. {suggest(key, _keys_at(model, steps[:-1]))}"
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
    model: type[Model], content: Any, report: Callable[[KeyPath, str], None]
) -> Model | None:
    """The content as a model, or None after reporting everything that is wrong with it."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        for steps, message in problems_of(model, error):
            report(steps, message)
        return None


def validated(model: type[Model], document: Document) -> Model:
    result = validate(model, document.content, document.report)
    document.raise_problems()
    return typing.cast(Model, result)
