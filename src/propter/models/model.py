"""A causal model as its author writes it."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema, model_validator

from propter._io.documents.schema import AnyCase, Name, Schema
from propter._support.arguments import as_plain
from propter._support.errors import quoted
from propter.core.candidates import State
from propter.core.outcomes import Change

MOST_VARIABLES = 50_000
MOST_VALUES = 1000

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
TRUTH_WORDS = {"yes": 1, "no": 0, "true": 1, "false": 0, "on": 1, "off": 0}


class _AsTyped(float):
    """A number that keeps its spelling, as version 3.10 must."""

    text: str

    def __str__(self) -> str:
        return self.text


def as_state(value: Any) -> State:
    """A variable's value, with numbers as numbers however they were typed."""
    value = as_plain(value)
    if isinstance(value, str) and re.fullmatch(r"\d{1,9}\.\d*[1-9]\d*0", value):
        number = _AsTyped(value)
        number.text = value
        return number
    if isinstance(value, str):
        try:
            value = float(value) if value.strip()[-1:].isdigit() and "_" not in value else value
        except ValueError:
            return str(value).strip()
    if isinstance(value, str):
        return value.strip()
    if not isinstance(value, int | float) or not abs(value) < 1e18:
        raise ValueError(f"is {quoted(value)}. It should be a number or a word.")
    return int(value) if value == int(value) else value


def _as_prior(value: Any) -> Any:
    value = as_plain(value)
    if isinstance(value, dict):
        return {str(state): _as_share(share) for state, share in value.items()}
    if isinstance(value, list | tuple):
        return tuple(map(_as_share_or_past_value, value))
    if hasattr(value, "dist") and hasattr(value, "kwds"):  # one of SciPy's, frozen
        named = (f"{key}={own}" for key, own in value.kwds.items())
        return f"scipy.{value.dist.name}({', '.join([*map(str, value.args), *named])})"
    return value.strip() if isinstance(value, str) and "(" in value else _as_share(value)


def _as_share_or_past_value(value: Any) -> Any:
    if value is None or value != value:
        raise ValueError("lists a missing value. Remove it.")
    is_share = isinstance(value, str) and isinstance(as_state(value), str)
    return _as_share(value) if is_share else as_state(value)


def _as_share(value: Any) -> float:
    text = str(value).strip().replace(",", ".")
    share = as_state(text.removesuffix("%"))
    whole = 100 if "%" in text else 1
    if not isinstance(share, str) and 0 <= share <= whole:
        return share / whole
    raise ValueError(f"is {quoted(value)}. It should be a probability, from 0 to 1.")


Value = Annotated[
    Any, BeforeValidator(as_state), WithJsonSchema({"type": ["number", "string", "boolean"]})
]
Prior = Annotated[
    Any,
    BeforeValidator(_as_prior),
    WithJsonSchema({"type": ["number", "array", "object", "string"]}),
]
Probability = Annotated[float, Field(ge=0, le=1)]
Bits = Annotated[float, Field(ge=0, le=1e6)]
Names = Annotated[
    tuple[Name, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)
]


class Variable(Schema):
    """A root has its actual `value`, and any other variable an `equation`."""

    value: Value = None
    equation: str | None = None
    range: Annotated[tuple[Value, ...], Field(min_length=1, max_length=MOST_VALUES)] | None = None
    prior: Prior = Field(
        default=None, description="P(true), one for each value, a distribution or past values."
    )
    reliability: Probability | None = Field(default=None, description="P(true | equation true).")
    leak: Probability | None = Field(default=None, description="P(true | equation false).")
    cost: Bits | None = Field(default=None, description="Bits to generate it.")
    cost_if_not: Bits | None = Field(default=None, description="Bits to generate its absence.")
    description_cost: Bits | None = Field(default=None, description="Bits to refer to it.")
    label: str | None = Field(default=None, description="What happened, as a clause or a phrase.")
    negation: str | None = Field(default=None, description="The label for a Boolean that is false.")
    unit: str | None = Field(default=None, description="What a number is measured in.")
    agent: Name | None = Field(default=None, description="Who did it.")
    pronoun: Annotated[Literal["he", "she", "it", "they"], AnyCase] | None = Field(
        default=None, description="On the effect: what stands for its subject, once named."
    )
    default: Value = Field(default=None, description="The value that means that nothing happened.")
    should: Value = Field(default=None, description="The value that a norm asks of a root.")
    time: float | None = Field(default=None, description="When a root took its value.")

    @property
    def is_number(self) -> bool:
        """A root that may be any number, and is neither Boolean nor given a `range`."""
        if self.equation is not None or self.range is not None:
            return False
        if isinstance(self.prior, tuple):
            return len(self.prior) > 2 or max(self.prior, default=0) > 1 or self._is_no_truth_value
        return isinstance(self.prior, str) or self._is_no_truth_value

    @property
    def _is_no_truth_value(self) -> bool:
        return isinstance(self.value, int | float) and self.value not in (0, 1)

    @model_validator(mode="wrap")
    @classmethod
    def _expand_short_form(cls, data: Any, handler: Any) -> Any:
        data = as_plain(data)
        is_text = isinstance(data, str) and not _NUMBER.fullmatch(data.strip())
        if is_text and data.strip().lower() not in TRUTH_WORDS:
            return handler({"equation": data})
        if isinstance(data, str | int | float):
            return handler({"value": data})
        return handler({} if data is None else data)


class Action(Schema):
    """The roles of Sileno and Dessalles's (2018) action scheme, each naming variables."""

    motivation: Names = ()
    motive: Names = ()
    intent: Name | None = None
    preparation: Name | None = None
    affordance: Names = ()
    inhibition: Names = ()
    consequence: Names = ()


class Model(Schema):
    """Variables and actions, or else a Bayesian network file and the states observed in it.

    >>> Model(effect="fire", variables={"match": 1, "fire": "match"}).variables["fire"].equation
    'match'
    """

    version: Literal[1] = 1
    name: Name | None = None
    description: str | None = None
    effect: str | None = Field(default=None, description="A name, name=value, or a formula.")
    outcome: Change | None = Field(
        default=None, description="The effect, as a verb and its patient."
    )
    wanted: bool | None = Field(default=None, description="Whether the effect was a good thing.")
    goal: Annotated[Literal["repeat", "prevent"], AnyCase] | None = Field(
        default=None, description="What the listener means to do about the effect."
    )
    variables: dict[Name, Variable] = Field(default_factory=dict, max_length=MOST_VARIABLES)
    actions: dict[Name, Action] = Field(default_factory=dict, max_length=MOST_VARIABLES)
    reliability: Probability = Field(default=1.0, description="For equations without their own.")
    leak: Probability = Field(default=0.0, description="For equations without their own.")
    transition_cost: Bits = Field(default=1.0, description="C0, for rules without their own cost.")
    network: str | None = Field(default=None, description="A BIF, XDSL or NET file.")
    evidence: dict[Name, Value] = Field(default_factory=dict)
