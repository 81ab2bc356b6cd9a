"""Calling a user's function or estimator on many rows at once, and checking what it returns."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter._support.errors import InputError, quoted
from propter.models.numeric.frames import Column, as_given

_ONE_AT_A_TIME = "If it takes one row at a time, pass `batched=False`."


def parameters_of(function: Any) -> dict[str, bool]:
    """Its named parameters, and whether each is required."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return {}
    named = (each for each in found if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
    return {each.name: each.default is each.empty for each in named}


class Caller:
    """A function whose parameters are named as the inputs gets them by name, and by default one
    case at a time. Any other gets a table, of the background's kind.
    """

    def __init__(
        self, background: Any, headings: Any, columns: Sequence[Column], batched: bool | None
    ) -> None:
        self.background = background
        self.headings = headings
        self.columns = columns
        self.batched = batched

    def bound(self, function: Callable[..., Any]) -> Callable[[Array], NDArray[Any]]:
        names = [column.name for column in self.columns]
        parameters = parameters_of(function)
        by_name = parameters.keys() >= set(names)
        required = [name for name, is_required in parameters.items() if is_required]
        if len(required) > 1 and not (by_name and set(names) >= set(required)):
            raise InputError(
                f"The function takes {', '.join(required)}, and the inputs are {quoted(names)}. "
                "Name them alike, or let it take one table."
            )
        is_batched = not by_name if self.batched is None else self.batched

        def call(rows: Array) -> Any:
            if is_batched and not by_name:
                return function(as_given(self.background, self.headings, self.columns, rows))
            decoded = [own.decoded(each) for own, each in zip(self.columns, rows.T, strict=True)]
            if is_batched:
                return function(**dict(zip(names, decoded, strict=True)))
            cases = zip(*(own.tolist() for own in decoded), strict=True)
            if by_name:
                return [function(**dict(zip(names, case, strict=True))) for case in cases]
            if self.headings:
                return [function(dict(zip(self.headings, case, strict=True))) for case in cases]
            return [function(row) for row in as_given(self.background, None, self.columns, rows)]

        def checked(rows: Array) -> NDArray[Any]:
            try:
                result = np.asarray(call(rows))
            except Exception as error:
                error.add_note(
                    "propter calls it on the background's rows, and on mixtures of "
                    "those and the case."
                )
                if is_batched and self.batched is None and not inspect.ismethod(function):
                    error.add_note(_ONE_AT_A_TIME)
                raise
            if result.ndim not in (1, 2) or len(result) != len(rows):
                raise InputError(
                    f"Given {len(rows):,} rows, the function returned the shape {result.shape}, "
                    f"and not one answer for each. {_ONE_AT_A_TIME if is_batched else ''}".strip()
                )
            return result[:, 0] if result.shape[1:] == (1,) else result

        return checked
