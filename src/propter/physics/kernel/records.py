"""The records that the kernel reads and writes."""

from typing import Any, TypeAlias

import numpy as np

Record: TypeAlias = Any  # one element of a structured array; Numba reads its fields as attributes
Records: TypeAlias = Any

LANES = 256  # a body's positions and velocities then fill 8 kB of the first-level cache
SHARED = LANES  # the extra lane that holds what all samples have in common
_WIDTH = LANES + 8
NEVER = 2**30

# Kinds of part. Balls and boxes come first in a layout, then doors and buttons.
BALL, BOX, DOOR, BUTTON, WALL, TELEPORT, EXIT = range(7)
# Shapes of a pair. In a mixed pair the disc comes first.
DISC_DISC, DISC_RECTANGLE, RECTANGLE_RECTANGLE = range(3)


def _record(*, whole: str = "", real: str = "", **others: Any) -> np.dtype[np.void]:
    fields: list[tuple[str, Any]] = [(name, np.int64) for name in whole.split()]
    fields += [(name, np.float64) for name in real.split()]
    return np.dtype([*others.items(), *fields], align=True)


PART = _record(
    whole="kind key door",
    real="x y cos sin vx vy spin radius half_width half_height "
    "inverse_mass inverse_moment damping elasticity "
    # Doors and buttons slide along an axis; places on it are projections onto it.
    "axis_x axis_y speed pressed released door_goal shut latch "
    "to_x to_y",
)

# `reach` is the distance between the two cores (centre or rectangle) at which they touch.
PAIR = _record(whole="first second shapes", real="reach")

RULES = _record(
    whole="steps substeps bodies moving target exit",
    real="dt bias_rate exit_half_width exit_depth",
)

REQUEST = _record(
    whole="seed first_sample tolerance stop_early",
    real="noise speed_limit",
)

# What one run does to a part.
ROLE = _record(whole="absent noisy_after", real="nudge")

# `lag` is the largest gap, in steps, between an event of the sample and its expected twin.
SAMPLE = _record(whole="exit_step lag", real="x y")

EVENT = _record(whole="step first second", real="first_speed second_speed")

_LANE_VALUES = (np.float64, _WIDTH)
STATE = _record(
    x=_LANE_VALUES,
    y=_LANE_VALUES,
    vx=_LANE_VALUES,
    vy=_LANE_VALUES,
    cos=_LANE_VALUES,
    sin=_LANE_VALUES,
    spin=_LANE_VALUES,
    goal=_LANE_VALUES,
    whole="spread",
    # `top_speed` bounds every point's speed in every lane. The rest is the solver's scratch.
    real="top_speed now_vx now_vy now_spin push_x push_y push_spin padding",
)


def _with_words(record: np.dtype[np.void], flags: str) -> np.dtype[np.void]:
    """Overlay a field of one-byte flags with 8-byte words, to skip eight lanes at a time."""
    fields = {name: field[:2] for name, field in (record.fields or {}).items()}
    fields[f"{flags}_words"] = (np.dtype((np.uint64, _WIDTH // 8)), fields[flags][1])
    return np.dtype(
        {
            "names": list(fields),
            "formats": [kind for kind, _ in fields.values()],
            "offsets": [offset for _, offset in fields.values()],
            "itemsize": record.itemsize,
        },
        align=True,
    )


# `near` is by lane. The others are by slot: a sample's number in its batch, which never changes.
MEMORY = _with_words(
    _record(
        near=(np.uint8, _WIDTH),
        touched=(np.int32, _WIDTH),
        features=(np.int16, (_WIDTH, 2)),
        impulses=(np.float64, (_WIDTH, 2)),
        whole="in_use",
    ),
    "near",
)

BATCH = _with_words(
    _record(
        key=(np.uint32, _WIDTH + 8),
        draw=(np.int32, _WIDTH + 8),
        slot=(np.uint32, _WIDTH),
        exit_step=(np.int32, _WIDTH),
        lag=(np.int32, _WIDTH),
        busy=(np.uint8, _WIDTH),
        whole="first active step tick events",
    ),
    "busy",
)

# The normal points from the first part to the second; an arm is the cross product of the
# contact's offset with it.
CONTACT = _record(
    whole="pair first second point feature",
    real="nx ny depth first_arm second_arm mass bounce bias impulse push",
)


def single(record: np.dtype[np.void], **values: Any) -> Records:
    """An array of one record, which is the cheapest way to hand Numba named values."""
    return np.array([tuple(values[name] for name in record.names or ())], record)
