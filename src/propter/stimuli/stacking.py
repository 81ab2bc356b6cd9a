"""Proposing towers: bricks laid one by one on the table or on each other."""

from random import Random
from typing import NamedTuple

from propter.physics.arenas import preset
from propter.physics.materials import BRICK_SIZE
from propter.physics.scene import Scene
from propter.physics.shapes import bounds

_BRICKS = (5, 10)
_UPRIGHT = 0.25
_CLEARANCE = 3  # px beside a neighbour, so that a nudge makes no overlap
_LEAST_PURCHASE = 5  # px between a brick's centre and the end of what bears it
_TRIES = 60


class _Brick(NamedTuple):
    left: int
    right: int
    top: int
    is_upright: bool = False


def _laid(rng: Random, pile: list[_Brick]) -> _Brick | None:
    """A brick lowered near another, if it would balance there."""
    is_upright = rng.random() < _UPRIGHT
    width, height = BRICK_SIZE[::-1] if is_upright else BRICK_SIZE
    near = rng.choice(pile[1:][-4:] or pile)
    centre = rng.randint(near.left - 50, near.right + 50)
    left, right = centre - width // 2, centre + width // 2
    below = [
        each for each in pile if each.left - _CLEARANCE < right and left < each.right + _CLEARANCE
    ]
    level = max((each.top for each in below), default=0)
    bearers = [
        each for each in below if each.top == level and each.left < right and left < each.right
    ]
    start = min((each.left for each in bearers), default=centre)
    end = max((each.right for each in bearers), default=centre)
    if not start + _LEAST_PURCHASE <= centre <= end - _LEAST_PURCHASE:
        return None
    return _Brick(left, right, level + height, is_upright)


def propose_tower(rng: Random) -> Scene | None:
    """The target, B, is one of the last bricks laid. Whether the tower stands is yet to be seen."""
    left, _, right, top = map(round, bounds(preset("table")["walls"]["table"]))
    pile = [_Brick(left, right, top)]
    count = rng.randint(*_BRICKS)
    for _ in range(_TRIES):
        if len(pile) <= count and (brick := _laid(rng, pile)):
            pile.append(brick)
    if len(pile) <= _BRICKS[0]:
        return None
    bricks = pile[1:]
    target = bricks.pop(-rng.randint(1, 3))
    rng.shuffle(bricks)
    names = ["B", "A", "D", *(f"b{number}" for number in range(4, len(pile)))]
    boxes = {}
    for name, own in zip(names, [target, *bricks], strict=True):
        position = ((own.left + own.right) / 2, own.top - BRICK_SIZE[not own.is_upright] / 2)
        boxes[name] = {"position": position} | ({"angle": 90} if own.is_upright else {})
    return Scene.model_validate(
        {"arena": "table", "target": "B", "boxes": dict(sorted(boxes.items()))}
    )
