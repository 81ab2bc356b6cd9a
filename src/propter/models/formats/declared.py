"""What every format declares of a variable."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError, quoted, suggest

_MOST_CELLS = 2**24


@dataclass
class Declared:
    """The table's axes are its parents' states and then its own."""

    states: tuple[str, ...]
    label: str | None = None
    parents: tuple[str, ...] = ()
    table: Array | None = None


def declare(
    variables: dict[str, Declared], name: str, states: Sequence[str], label: str | None = None
) -> None:
    if name in variables:
        raise InputError(f"{name} is declared twice. Keep one.")
    if not (states and all(states)) or len(set(states)) < len(states):
        raise InputError(f"{name} needs states, each with a name of its own.")
    variables[name] = Declared(tuple(states), label if label != name else None)


def shape_of_table(
    variables: Mapping[str, Declared], name: str, parents: Sequence[str]
) -> tuple[int, ...]:
    """Also note the parents, once."""
    for each in (name, *parents):
        if each not in variables:
            raise InputError(f"{each!r} is not declared. {suggest(each, variables)}")
    if variables[name].table is not None:
        raise InputError(f"{name} has two tables. Keep one.")
    if len({name, *parents}) <= len(parents):
        raise InputError(f"the table of {name} names a variable twice. List each once.")
    variables[name].parents = tuple(parents)
    shape = tuple(len(variables[each].states) for each in (*parents, name))
    if math.prod(shape) > _MOST_CELLS or len(shape) > 32:
        raise InputError(f"the table of {name} has over {_MOST_CELLS:,} cells. Split the node.")
    return shape


def numbers(text: str, name: str, count: int) -> Array:
    try:
        found = np.array(text.replace(",", " ").split(), float)
    except ValueError:
        raise InputError(f"the table of {name} has {quoted(text.strip())}, not numbers.") from None
    if len(found) != count:
        raise InputError(
            f"the table of {name} has {len(found):,} numbers where it needs {count:,}. "
            "Check it, and write decimals with a point."
        )
    return found
