"""A scene's parts. Lengths are in px with y up, speeds in px/s, angles in degrees."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from propter._io.documents.schema import AnyCase, Name, Schema

MOST_SPEED = 100_000
MOST_STEPS = 30_000
MOST_CORNERS = 64

Coordinate = Annotated[float, Field(ge=-1e6, le=1e6)]
Point = tuple[Coordinate, Coordinate]
Speed = Annotated[float, Field(ge=-MOST_SPEED, le=MOST_SPEED)]
Length = Annotated[float, Field(ge=1, le=1e6)]
Size = tuple[Length, Length]
Degrees = Annotated[float, Field(ge=-1e5, le=1e5)]
Damping = Annotated[float, Field(ge=0.5, le=1, description="Share of its speed kept each step.")]
SlideSpeed = Annotated[float, Field(gt=0, le=MOST_SPEED)]
Share = Annotated[float, Field(ge=0, le=1)]
Step = Annotated[int, Field(ge=0, le=MOST_STEPS)]
Colour = Literal["black", "white", "grey", "red", "orange", "yellow", "green", "blue", "purple"]


class Placed(Schema):
    position: Point
    angle: Degrees = 0.0
    label: Name | None = Field(
        default=None, description="What sentences call it; its name by default."
    )
    colour: Annotated[Colour, AnyCase] | None = None


class Solid(Placed):
    """Where two touch, their elasticities are multiplied, and so are their frictions."""

    elasticity: Share = 1.0
    friction: Annotated[float, Field(ge=0, le=100)] = 0.0
    prior: Annotated[float, Field(gt=0, le=1)] = Field(
        default=0.5, description="Its chance of being there."
    )


class Span(Schema):
    """Evenly spaced values, with both ends."""

    first: Degrees
    last: Degrees
    by: Annotated[float, Field(gt=0, le=1e5)]

    @model_validator(mode="after")
    def _runs_upward(self) -> Self:
        if self.last < self.first:
            raise ValueError("ends below where it starts. Swap `first` and `last`.")
        return self

    def __len__(self) -> int:
        return int(min((self.last - self.first) / self.by, 1e15) + 1e-9) + 1


class Shots(Schema):
    """What a resting body could have done: a shot at any of these delays, angles and speeds."""

    delay: Span = Span(first=0, last=95, by=5)
    angle: Span = Span(first=0, last=355, by=5)
    speed: Span = Span(first=200, last=580, by=20)
    aim: Annotated[float, Field(ge=0, le=10)] | None = Field(
        default=None, description="Its own `noise.aim`, if it was expected to do better or worse."
    )
    given_contact: bool = Field(
        default=True, description="Count only the shots in which it does hit the target."
    )

    @model_validator(mode="before")
    @classmethod
    def _spans_of_one(cls, keys: object) -> object:
        if not isinstance(keys, dict):
            return keys
        return {
            key: {"first": value, "last": value, "by": 1}
            if str(key).lower() in ("delay", "angle", "speed") and isinstance(value, int | float)
            else value
            for key, value in keys.items()
        }


class Body(Solid):
    """Something that moves freely, and so a candidate cause unless it is the target."""

    velocity: tuple[Speed, Speed] = (0.0, 0.0)
    spin: Degrees = 0.0
    mass: Annotated[float, Field(ge=1e-3, le=1e6)] = 1.0
    damping: Damping = 1.0
    spin_damping: Damping | None = Field(default=None, description="As `damping` by default.")
    delay: Step = Field(default=0, description="It keeps still until this step, unless struck.")
    could: Shots | None = None


class Ball(Body):
    """A disc."""

    radius: Length = 30.0


class Box(Body):
    """A rectangle that slides, turns and slows down."""

    size: Size = (70.0, 70.0)
    damping: Damping = 0.96


class Shaped(Schema):
    """`corners` around the position; or a `radius`, with `sides` for a regular polygon."""

    corners: Annotated[tuple[Point, ...], Field(min_length=3, max_length=MOST_CORNERS)] | None = (
        None
    )
    sides: Annotated[int, Field(ge=3, le=MOST_CORNERS)] | None = None
    radius: Length | None = None


class Polygon(Body, Shaped):
    """A convex polygon."""

    damping: Damping = 0.96

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        given = tuple(each is not None for each in (self.corners, self.sides, self.radius))
        if given not in ((True, False, False), (False, True, True)):
            raise ValueError("needs either `corners`, or `sides` and `radius`. Give one of those.")
        return self


class Obstacle(Solid, Shaped):
    """A fixed polygon, rectangle or disc, and a candidate cause."""

    size: Size | None = None

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        shapes = sum(each is not None for each in (self.corners, self.size, self.radius))
        if shapes != 1 or (self.sides and not self.radius):
            raise ValueError(
                "needs either `corners`, `size`, `radius`, or `sides` and `radius`. "
                "Give one of those."
            )
        return self


class Wall(Solid):
    """A fixed rectangle."""

    size: Size


class Slide(Schema):
    """A door's own move. One that has not `happened` might have, at about that step."""

    to: Point
    at: Step = 0
    chance: Share = Field(default=1.0, description="Of its happening, to one who does not know.")
    happened: bool = True


class Door(Wall):
    """A rectangle that slides along one line, by itself or at the touch of a button."""

    speed: SlideSpeed = 60.0
    shut: Point | None = Field(
        default=None, description="Where it is shut; its position by default."
    )
    latch: Annotated[float, Field(ge=0, le=100)] = Field(
        default=0.0, description="Coming back, it stops this far short of shut."
    )
    slides: Slide | None = None


class Button(Wall):
    """A touch sends its door toward `sends_to`. A door that passes shut on the way stops there."""

    door: Name
    sends_to: Point
    travel: Point = Field(default=(0.0, 0.0), description="How far it moves in when pressed.")
    speed: SlideSpeed = 20.0
    pressed: bool = False


class Teleport(Placed):
    """A body that touches it reappears at `to` with the same velocity."""

    to: Point
    size: Size = (35.0, 100.0)
    active: bool = True
    carries: tuple[Name, ...] | None = Field(default=None, description="Every body by default.")


class Zone(Placed):
    """A rectangle that is not solid. A body is in it when its centre is."""

    size: Size
    effect: Annotated[Literal["none", "stop", "remove"], AnyCase] = Field(
        default="none", description="Either of the others takes a body out of play as it enters."
    )


class Exit(Schema):
    """An opening. A body exits by passing wholly through it, the way it faces."""

    position: Point
    width: Length
    facing: Annotated[Literal["left", "right", "up", "down"], AnyCase] = "left"
    anywhere: bool = Field(
        default=False, description="Count a crossing anywhere along the exit's line."
    )


AnyBody = Ball | Box | Polygon
Part = AnyBody | Obstacle | Wall | Teleport | Zone
