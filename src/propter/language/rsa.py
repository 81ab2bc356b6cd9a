"""Rational speech acts: speakers and listeners who reason about each other, to any depth.

Arrays end in scene x word. Leading axes, such as a grid of parameters, broadcast.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from propter._support.arrays import Array

Rule = Literal["power", "exponential"]


class Reasoning(NamedTuple):
    """`speakers[k]` is P(word | scene) at level k + 1, and `listeners[k]` P(scene | word) at k.

    `context[k]` holds what listener k divided by: all that a context of scenes contributes.
    """

    speakers: list[Array]
    listeners: list[Array]
    context: list[Array]


def _softmax(utility: Array) -> Array:
    best = utility.max(axis=-1, keepdims=True)
    # Where no word is true, none is preferred.
    weights = np.exp(np.subtract(utility, best, out=np.zeros_like(utility), where=best > -np.inf))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _choose(informativity: Array, optimality: ArrayLike, rule: Rule, costs: ArrayLike) -> Array:
    if rule == "power":
        with np.errstate(divide="ignore"):
            informativity = np.log(informativity)
    return _softmax(np.asarray(optimality) * (informativity - np.asarray(costs)))


def reason(
    meanings: Array,
    optimality: ArrayLike,
    *,
    depth: int = 2,
    rule: Rule = "power",
    costs: ArrayLike = 0.0,
    prior: ArrayLike | None = None,
    context: Sequence[ArrayLike] | None = None,
) -> Reasoning:
    """Alternate listeners and speakers, from the literal listener up to speaker `depth`.

    A `power` speaker weighs a word by listener ** optimality, and an `exponential` one by
    exp(optimality * listener). At depth 0 the speaker weighs the meanings themselves.
    `prior` weighs scenes, 1 being ordinary. With a `context` from an earlier call, each scene
    is judged against that call's scenes, and not against the others here.

    >>> reason(np.array([[1.0, 1.0], [0.0, 1.0]]), 1.0, depth=1).speakers[-1].round(2)
    array([[0.67, 0.33],
           [0.  , 1.  ]])
    """
    if depth == 0:
        return Reasoning([_choose(meanings, optimality, rule, costs)], [], [])
    reasoning = Reasoning([], [], [])
    likelihood = meanings
    for level in range(depth):
        joint = likelihood if prior is None else likelihood * np.asarray(prior)[:, None]
        total = joint.sum(axis=-2, keepdims=True) if context is None else np.asarray(context[level])
        listener = joint / np.where(total > 0, total, 1.0)
        likelihood = _choose(listener, optimality, rule, costs)
        reasoning.context.append(total)
        reasoning.listeners.append(listener)
        reasoning.speakers.append(likelihood)
    return reasoning
