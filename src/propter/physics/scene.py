"""A scene and its parts. Lengths are in px with y up, speeds in px/s, angles in degrees."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from propter._io.documents.schema import AnyCase, Name, Schema
from propter.core.outcomes import Change

STEP_SECONDS = 1 / 50
MOST_SPEED = 100_000
MOST_STEPS = 30_000

Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]
Speed = Annotated[float, Field(ge=-MOST_SPEED, le=MOST_SPEED)]
Length = Annotated[float, Field(ge=1, le=1e6)]
Size = tuple[Length, Length]
Degrees = Annotated[float, Field(ge=-1e5, le=1e5)]
Damping = Annotated[float, Field(ge=0.5, le=1, description="Share of its speed kept each step.")]
SlideSpeed = Annotated[float, Field(gt=0, le=MOST_SPEED)]
Elasticity = Annotated[float, Field(ge=0, le=1)]
ArenaName = Literal["plain", "door", "door-top", "door-bottom", "empty"]
OutcomeWords = Annotated[
    Annotated[Name, Tag("[text]")] | Annotated[Change, Tag("[keys]")],
    Discriminator(lambda given: "[keys]" if isinstance(given, dict | Change) else "[text]"),
]


class Body(Schema):
    """Something that moves freely, and so a candidate cause unless it is the target."""

    position: Point
    velocity: tuple[Speed, Speed] = (0.0, 0.0)
    mass: Annotated[float, Field(ge=1e-3, le=1e6)] = 1.0
    elasticity: Elasticity = 1.0
    prior: Annotated[float, Field(gt=0, le=1)] = Field(
        default=0.5, description="Its chance of being there."
    )
    label: Name | None = Field(
        default=None, description="What sentences call it; its name by default."
    )


class Ball(Body):
    """A frictionless disc."""

    radius: Length = 30.0
    damping: Damping = 1.0


class Box(Body):
    """A rectangle that slides, turns and slows down."""

    size: Size = (70.0, 70.0)
    angle: Degrees = 0.0
    spin: Degrees = 0.0
    damping: Damping = 0.96


class Wall(Schema):
    """A fixed rectangle."""

    position: Point
    size: Size
    angle: Degrees = 0.0
    elasticity: Elasticity = 1.0


class Door(Wall):
    """A rectangle that its buttons slide along one line."""

    speed: SlideSpeed = 60.0
    shut: Point | None = Field(
        default=None, description="Where it is shut; its position by default."
    )
    latch: Annotated[float, Field(ge=0, le=100)] = Field(
        default=0.0, description="Coming back, it stops this far short of shut."
    )


class Button(Wall):
    """A touch sends its door toward `sends_to`. A door that passes shut on the way stops there."""

    door: Name
    sends_to: Point
    travel: Point = Field(default=(0.0, 0.0), description="How far it moves in when pressed.")
    speed: SlideSpeed = 20.0
    pressed: bool = False


class Teleport(Schema):
    """A body that touches it reappears at `to` with the same velocity."""

    position: Point
    to: Point
    size: Size = (35.0, 100.0)
    angle: Degrees = 0.0
    active: bool = True
    carries: tuple[Name, ...] | None = Field(default=None, description="Every body by default.")


class Exit(Schema):
    """An opening. The outcome is that the target passes wholly through it, the way it faces."""

    position: Point
    width: Length
    facing: Annotated[Literal["left", "right", "up", "down"], AnyCase] = "left"
    anywhere: bool = Field(
        default=False, description="Count a crossing anywhere along the exit's line."
    )


class Scene(Schema):
    """Bodies in an arena, one of which, the target, may go through the exit.

    >>> scene = Scene(target="B", balls={"B": {"position": (400, 300), "velocity": (-200, 0)}})
    >>> scene.balls["B"].radius
    30.0
    """

    version: Literal[1] = 1
    name: Name | None = None
    description: str | None = None
    arena: Annotated[ArenaName, AnyCase] = "plain"
    steps: Annotated[int, Field(ge=1, le=MOST_STEPS)] | None = Field(
        default=None, description="Steps of 1/50 s; the arena's by default."
    )
    target: Name
    outcome: OutcomeWords = Field(
        default="go through the exit",
        description="What the target does, after 'to'; or a verb and its patient.",
    )
    balls: dict[Name, Ball] = Field(default_factory=dict)
    boxes: dict[Name, Box] = Field(default_factory=dict)
    walls: dict[Name, Wall] = Field(default_factory=dict)
    doors: dict[Name, Door] = Field(default_factory=dict)
    buttons: dict[Name, Button] = Field(default_factory=dict)
    teleports: dict[Name, Teleport] = Field(default_factory=dict)
    exit: Exit | None = Field(default=None, description="The arena's by default.")

    @property
    def bodies(self) -> dict[str, Ball | Box]:
        return {**self.balls, **self.boxes}


GROUPS = ("balls", "boxes", "doors", "buttons", "walls", "teleports")
