"""The records that the kernel reads and writes."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

Record: TypeAlias = Any  # one element of a structured array; Numba reads its fields as attributes
Records: TypeAlias = Any

LANES = 256  # a body's positions and velocities then fill 8 kB of the first-level cache
SHARED = LANES  # the extra lane that holds what all samples have in common
_WIDTH = LANES + 16
NEVER = 2**30
INDEX = np.uint32  # Numba tests every signed index for counting from the end
# A body's `stillness` counts the steps for which it has been slow, up to the first of these.
ASLEEP = 1e6
CAUGHT = 2e6

# Kinds of part, in a layout's order. Those from TELEPORT on are not solid.
BALL, BOX, DOOR, BUTTON, WALL, TELEPORT, ZONE, EXIT = range(8)
# Shapes of a pair. In a mixed pair the disc comes first.
DISC_DISC, DISC_RECTANGLE, DISC_POLYGON, RECTANGLE_RECTANGLE, POLYGON_POLYGON = range(5)


def _record(
    *, index: str = "", whole: str = "", real: str = "", **others: Any
) -> np.dtype[np.void]:
    fields: list[tuple[str, Any]] = [(name, INDEX) for name in index.split()]
    fields += [(name, np.int64) for name in whole.split()]
    fields += [(name, np.float64) for name in real.split()]
    return np.dtype([*others.items(), *fields], align=True)


# A polygon's half sizes are those of a rectangle around it. `outer` is its furthest point.
PART = _record(
    whole="kind key door turns creeps catches first_corner corners",
    real="x y cos sin vx vy spin radius half_width half_height outer "
    "inverse_mass inverse_moment damping spin_damping "
    # Doors and buttons slide along an axis; places on it are projections onto it.
    "axis_x axis_y speed pressed released door_goal shut latch "
    "to_x to_y",
)

# A corner, the edge from it to the next one anticlockwise, and that edge's outward normal.
CORNER = _record(real="x y dx dy nx ny")

# `first` and `second` are in the order of their `shapes`, and `body` and `other` in that of events.
# `reach` is the distance between the two cores (centre or polygon) at which they touch. Closing by
# more than `stride` in a step, they might pass through each other. `watch` is a column of moments.
# `load` is 1 if one sweep of the solver settles their contact exactly, and otherwise 2.
PAIR = _record(
    index="first second body other",
    whole="shapes watch rebounds",
    real="reach stride elasticity friction load",
)

# The first watches are those `deciding` the outcome.
# The stage, from `left` to `top`, holds everything that could turn a body back.
RULES = _record(
    whole="bodies moving target exit deciding ends_with_events",
    real="dt bias_rate slop gravity_x gravity_y least_stride exit_half_width left bottom right top",
)

# From `least_steps` on, a sample ends once nothing more can happen to the parts that it tracks.
REQUEST = _record(
    whole="seed first_sample tolerance stop_early least_steps steps rest_steps "
    "sweeps easing_sweeps",
    real="heading collision rebound speed_limit rest_speed",
)

# What one run does to a part. `launch` is its column of launches, which lie within two steps.
ROLE = _record(
    whole="absent noisy_after asleep tracked launch first_launch last_launch",
    nudge=(np.float64, 2),
)

# A body gains this velocity at that step, and a door sets off.
LAUNCH = _record(whole="step", real="vx vy")

# `lag` is the largest gap, in steps, between an event of the sample and its expected twin.
SAMPLE = _record(whole="steps lag unfinished")

STANCE = _record(real="x y angle vx vy")

EVENT = _record(whole="step first second", real="first_speed second_speed nx ny")

_DOUBLES = (np.float64, _WIDTH)
_SINGLES = (np.float32, _WIDTH)
STATE = _record(
    x=_DOUBLES,
    y=_DOUBLES,
    vx=_DOUBLES,
    vy=_DOUBLES,
    cos=_DOUBLES,
    sin=_DOUBLES,
    spin=_DOUBLES,
    goal=_DOUBLES,
    stillness=_SINGLES,
    pace=_SINGLES,  # its speed when it began to be slow
    late=_SINGLES,  # the share of a step by which a fast body has been held back
    made_up=_SINGLES,  # and what it has made up in this one
    whole="spread is_late",
    # `top_speed` bounds every point's speed in every lane. `jump` is the furthest that this step's
    # contacts moved it.
    real="top_speed jump",
    padding=(np.float64, 4),
)


def _with_words(record: np.dtype[np.void], *flags: str) -> np.dtype[np.void]:
    """Overlay fields of one-byte flags with 8-byte words, to skip eight lanes at a time."""
    fields = {name: field[:2] for name, field in (record.fields or {}).items()}
    for name in flags:
        fields[f"{name}_words"] = (np.dtype((np.uint64, _WIDTH // 8)), fields[name][1])
    return np.dtype(
        {
            "names": list(fields),
            "formats": [kind for kind, _ in fields.values()],
            "offsets": [offset for _, offset in fields.values()],
            "itemsize": -(-record.itemsize // 64) * 64,
        },
        align=True,
    )


# What a pair remembers of its two contact points. `touched` is the last step with a contact.
MEMORY = _with_words(
    _record(
        touched=_SINGLES,
        features=(np.float32, (2, _WIDTH)),
        impulses=(np.float64, (2, _WIDTH)),
        grips=(np.float32, (2, _WIDTH)),
        near=(np.uint8, _WIDTH),
    ),
    "near",
)

# `due` is the sum of its parts' `travelled` before which a pair cannot touch.
SCHEDULE = _record(whole="last_close", real="due")

# `clearance` bounds the least gap of any pair from below.
# `slot` is a lane's sample in the batch. `waiting` counts the deciding events that are yet to come.
BATCH = _with_words(
    _record(
        key=(np.uint32, _WIDTH),
        draw=(np.int32, _WIDTH),
        slot=(np.uint32, _WIDTH),
        waiting=(np.int32, _WIDTH),
        lag=(np.int32, _WIDTH),
        busy=(np.uint8, _WIDTH),
        done=(np.uint8, _WIDTH),
        whole="first active step events spread close any_done any_late",
        real="clearance",
    ),
    "busy",
    "done",
)


class Space(NamedTuple):
    """A run's layout, its working memory and its results."""

    rules: Record
    request: Record
    batch: Record
    parts: Records
    corners: Records
    pairs: Records
    roles: Records
    launches: Records  # sample x column, with one row if all samples are alike
    expected: Records
    states: Records
    travelled: Records  # by part: a bound on how far it has moved in any lane
    memories: Records
    schedule: Records
    spread: Records  # the parts that differ between samples, as many as the batch says
    close: Records  # the pairs that are near in some lane during this step
    nearby: Records  # those of them that are near at one place
    contacts: Records  # this and the next two are bytes for `scratch`
    points: Records
    motions: Records
    events: Records
    samples: Records
    moments: Records  # sample x watch: the step at which each watched event first came
    endings: Records  # sample x body
    paths: Records  # sample x frame x moving part


def single(record: np.dtype[np.void], **values: Any) -> Records:
    """An array of one record, which is the cheapest way to hand Numba named values."""
    return np.array([tuple(values[name] for name in record.names or ())], record)
