"""A scene: its parts, its outcome, and how unsure people are of what would happen in it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from propter._io.documents.schema import AnyCase, Name, Schema
from propter.core.outcomes import Change
from propter.physics.materials import with_materials
from propter.physics.parts import (
    MOST_SPEED,
    MOST_STEPS,
    AnyBody,
    Ball,
    Box,
    Button,
    Door,
    Exit,
    Obstacle,
    Part,
    Polygon,
    Solid,
    Speed,
    Teleport,
    Wall,
    Zone,
)

BODY_GROUPS = ("balls", "boxes", "polygons")
SOLID_GROUPS = (*BODY_GROUPS, "doors", "buttons", "walls", "obstacles")
GROUPS = (*SOLID_GROUPS, "teleports", "zones")
THROUGH_THE_EXIT = "go through the exit"

ArenaName = Literal["plain", "door", "door-top", "door-bottom", "table", "plinko", "empty"]
OutcomeWords = Annotated[
    Annotated[Name, Tag("[text]")] | Annotated[Change, Tag("[keys]")],
    Discriminator(lambda given: "[keys]" if isinstance(given, dict | Change) else "[text]"),
]
Targets = Annotated[
    Annotated[Name, Tag("[text]")]
    | Annotated[tuple[Name, ...], Field(min_length=1), Tag("[keys]")],
    Discriminator(lambda given: "[keys]" if isinstance(given, list | tuple) else "[text]"),
]
Spread = Annotated[float, Field(ge=0, le=1000)]
Turn = Annotated[float, Field(ge=0, le=90)]
_BOTH_WAYS = BeforeValidator(
    lambda given: (given, given) if isinstance(given, int | float) else given
)


class Noise(Schema):
    """Standard deviations, but for `impulse`, which is a mean. The noise level multiplies them."""

    heading: Annotated[float, Field(ge=0, le=15)] = Field(
        default=1.0, description="Degrees by which a body turns in each step."
    )
    position: Annotated[tuple[Spread, Spread], _BOTH_WAYS] = Field(
        default=(0.0, 0.0), description="Px by which a body starts elsewhere, in x and y."
    )
    impulse: Annotated[float, Field(ge=0, le=MOST_SPEED / 10)] = Field(
        default=0.0, description="Px/s at which what rested on a removed body is thrown up."
    )
    collision: Turn = Field(
        default=0.0, description="Degrees by which a body turns as it collides."
    )
    launch: Turn = Field(default=0.0, description="Degrees by which a body sets off otherwise.")
    rebound: Annotated[float, Field(ge=0, le=2)] = Field(
        default=0.0, description="Of the share of its speed with which a body leaves an obstacle."
    )
    timing: Annotated[float, Field(ge=0, le=MOST_STEPS)] = Field(
        default=0.0, description="Steps by which a door sets off earlier or later."
    )
    aim: Annotated[float, Field(ge=0, le=10)] = Field(
        default=0.1, description="Of the factor on each component of a shot not taken."
    )


class Scene(Schema):
    """Bodies in an arena, and what may become of one of them, the target.

    >>> scene = Scene(target="B", balls={"B": {"position": (400, 300), "velocity": (-200, 0)}})
    >>> scene.balls["B"].radius
    30.0
    """

    version: Literal[1] = 1
    name: Name | None = None
    description: str | None = None
    arena: Annotated[ArenaName, AnyCase] = "plain"
    steps: Annotated[int, Field(ge=1, le=MOST_STEPS)] | None = Field(
        default=None, description="By default it runs until the outcome is settled."
    )
    rate: Annotated[int, Field(ge=10, le=1000)] = Field(default=50, description="Steps a second.")
    gravity: tuple[Speed, Speed] = (0.0, 0.0)
    skin: Annotated[float, Field(ge=0, le=5)] = Field(
        default=0.0, description="A margin around all but discs, which steadies a pile."
    )
    target: Targets
    when: Annotated[str, Field(max_length=10_000)] | None = Field(
        default=None, description="The outcome as a formula; `exits(target)` by default."
    )
    within: Annotated[float, Field(gt=0, le=1e6)] | None = Field(
        default=None, description="If `when` is a number: how near to it counts as the same."
    )
    outcome: OutcomeWords = Field(
        default=THROUGH_THE_EXIT,
        description="What the target does, after 'to'; or a verb and its patient.",
    )
    keeps: Name | None = Field(
        default=None, description="Where a preventer keeps the target, as in 'on the table'."
    )
    candidates: tuple[Name, ...] | None = None
    noise: Noise | None = None
    balls: dict[Name, Ball] = Field(default_factory=dict)
    boxes: dict[Name, Box] = Field(default_factory=dict)
    polygons: dict[Name, Polygon] = Field(default_factory=dict)
    walls: dict[Name, Wall] = Field(default_factory=dict)
    obstacles: dict[Name, Obstacle] = Field(default_factory=dict)
    doors: dict[Name, Door] = Field(default_factory=dict)
    buttons: dict[Name, Button] = Field(default_factory=dict)
    teleports: dict[Name, Teleport] = Field(default_factory=dict)
    zones: dict[Name, Zone] = Field(default_factory=dict)
    exit: Exit | None = Field(default=None, description="The arena's by default.")

    @model_validator(mode="before")
    @classmethod
    def _with_the_arenas_materials(cls, keys: Any) -> Any:
        return with_materials(keys) if isinstance(keys, dict) else keys

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target,) if isinstance(self.target, str) else tuple(dict.fromkeys(self.target))

    @property
    def bodies(self) -> dict[str, AnyBody]:
        return {**self.balls, **self.boxes, **self.polygons}

    @property
    def solids(self) -> dict[str, Solid]:
        return {name: part for group in SOLID_GROUPS for name, part in getattr(self, group).items()}

    @property
    def parts(self) -> dict[str, Part]:
        return {name: part for group in GROUPS for name, part in getattr(self, group).items()}
