"""`where=`: the rows that the user keeps."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from propter._support.arguments import Pairs, as_list, as_pairs
from propter._support.errors import InputError, quoted
from propter.studies.responses.matching import is_number, leading_number

_CONDITION = re.compile(r"\s*(.+?)\s*(==|!=|<>|~=|<=|>=|=|<|>)\s*(.*?)\s*", re.DOTALL)
_UNEQUAL = ("!=", "<>", "~=")
_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Condition(NamedTuple):
    column: str
    sign: str
    value: str

    def holds(self, cell: str) -> bool:
        if self.sign not in _ORDERS:
            return (cell.lower() == self.value.lower()) != (self.sign in _UNEQUAL)
        number = leading_number(cell)
        return number is not None and _ORDERS[self.sign](number, leading_number(self.value) or 0)


def conditions_in(given: Pairs) -> list[Condition]:
    """
    >>> conditions_in(["exclude != TRUE", "rt>200"])[0].holds("false")
    True
    """
    if isinstance(given, Mapping):
        given = [f"{name}={value}" for name, value in as_pairs("`where=`", given).items()]
    conditions = []
    for text in map(str, as_list(given)):
        found = _CONDITION.fullmatch(text)
        if not found or (found[2] in _ORDERS and not is_number(found[3])):
            raise InputError(
                f"`where=` is {quoted(text)}. Write it as NAME=VALUE, NAME!=VALUE or NAME>NUMBER."
            )
        conditions.append(Condition(*found.groups()))
    equal = [f"{own.column}={own.value}" for own in conditions if own.sign in ("=", "==")]
    as_pairs("`where=`", equal)  # refuses two values for one column
    return conditions
