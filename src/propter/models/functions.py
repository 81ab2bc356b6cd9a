"""The functions that a model's equations may call, besides those of every formula."""

from collections.abc import Callable
from typing import Any

import numpy as np

from propter._support import formulas


def _sigmoid(value: Any) -> Any:
    return 1 / (1 + np.exp(-value))


RISING: dict[str, Callable[[Any], Any]] = {
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "tanh": np.tanh,
    "atan": np.arctan,
    "sigmoid": _sigmoid,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": np.rint,
    "sign": np.sign,
}
"""Those of one value that never fall as it rises."""
OF_ONE_VALUE = RISING | {"sin": np.sin, "cos": np.cos, "tan": np.tan}
FUNCTIONS = formulas.FUNCTIONS | dict.fromkeys(OF_ONE_VALUE, (1, 1)) | {"mod": (2, 2)}
FUNCTIONS |= {"clip": (3, 3)}
