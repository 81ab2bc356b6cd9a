"""Sampling a model whose effect is rare: roots are drawn so that it is not, and then weighed.

The chances to draw with are found by the cross-entropy method (Rubinstein 1997).
"""

from collections.abc import Mapping, Sequence

import numpy as np

from propter._support.arrays import Array
from propter.models.compiled import CompiledModel, Masks
from propter.models.sampling import Chance, draw_chance, to_flags, to_mask

_TRIAL_SAMPLES = 2**13
_MOST_ROUNDS = 16
_ENOUGH_CASES = 100
_INFLATION = 3.0
_SURE = 3.5  # standard errors by which a state must stand out among the cases
_GOOD_ROUNDS = 4
_LOOSE_ROOTS = 4

Shares = Mapping[int, Array]


def _log_weights(model: CompiledModel, drawn: Chance, shares: Shares, count: int) -> Array:
    """Of each sample: its chance under the priors, over that under `shares`."""
    logs = np.zeros(count)
    for index, own in shares.items():
        for prior, share, mask in zip(
            model.nodes[index].prior, own, drawn.roots[index], strict=True
        ):
            if prior:
                logs += np.log(prior / share) * to_flags(mask, count)
    return logs


def _inflated(shares: Array) -> Array:
    """Its less usual states become likelier, up to even chances."""
    raised = np.minimum(shares * _INFLATION, shares.max())
    return np.asarray(raised / raised.sum())


def _tilted_shares(
    model: CompiledModel, nodes: Sequence[int], rng: np.random.Generator
) -> tuple[Shares, Shares] | None:
    """Chances raised for all roots, and for those that stand out where the effect then holds."""
    count = _TRIAL_SAMPLES
    priors = {i: np.array(model.nodes[i].prior) for i in nodes if model.nodes[i].is_root}
    shares: dict[int, Array] = {}
    broad: Shares = {}
    good = 0
    for _ in range(_MOST_ROUNDS if priors else 0):
        drawn = draw_chance(model, nodes, count, rng, shares)
        bits = model.run(model.blank(2**count - 1), *drawn, nodes)
        cases = np.flatnonzero(to_flags(model.effect_holds(bits), count))
        if len(cases) < _ENOUGH_CASES:
            shares = {index: _inflated(shares.get(index, own)) for index, own in priors.items()}
            continue
        broad = broad if good else shares
        logs = _log_weights(model, drawn, shares, count)[cases]
        weights = _tempered(logs - logs.max())
        earlier, shares = shares, {}
        for index, prior in priors.items():
            seen = np.array([weights @ to_flags(mask, count)[cases] for mask in drawn.roots[index]])
            expected = prior if good else earlier.get(index, prior)
            error = np.sqrt(expected * (1 - expected) * (weights @ weights))
            if (seen - expected > _SURE * error).any() or (good and index in earlier):
                shares[index] = 0.7 * seen + 0.3 * (earlier.get(index, prior) if good else prior)
        good += 1
        if good == _GOOD_ROUNDS:
            break
    # A few roots in each sample are drawn at random, to find the ways that have not stood out.
    loose = min(_LOOSE_ROOTS / max(len(priors), 1), 0.25)
    for index, prior in priors.items():
        any_state = (prior > 0) / np.count_nonzero(prior)
        shares[index] = (1 - loose) * shares.get(index, prior) + loose * any_state
    return (broad, shares) if good else None


def weighed_draws(
    model: CompiledModel, nodes: Sequence[int], count: int, rng: np.random.Generator
) -> tuple[Chance, Array] | None:
    """Worlds and their weights. None if no way was found to bring the effect about.

    The narrow chances may have settled on a few ways to the effect, so every other sample has the
    broad ones.
    """
    both = _tilted_shares(model, nodes, rng)
    if both is None:
        return None
    broad, narrow = (draw_chance(model, nodes, count, rng, shares) for shares in both)
    odd = to_mask(np.arange(count) % 2 == 1)
    roots: dict[int, Masks] = {
        index: [
            one & odd | other & ~odd for one, other in zip(own, narrow.roots[index], strict=True)
        ]
        for index, own in broad.roots.items()
    }
    drawn = Chance(roots, broad.luck)
    logs = [-_log_weights(model, drawn, shares, count) for shares in both]
    return drawn, 2 * np.exp(-np.logaddexp(*logs))


def _tempered(logs: Array) -> Array:
    """Weights that add up to 1, flattened until enough of the cases count."""
    for power in (1.0, 0.7, 0.5, 0.3, 0.1, 0.0):
        weights = np.exp(power * logs)
        weights /= weights.sum()
        if weights @ weights <= 1 / _ENOUGH_CASES:
            break
    return np.asarray(weights)
