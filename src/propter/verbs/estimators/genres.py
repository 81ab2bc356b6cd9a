"""A verb's rate across genres: each genre has its own, scattered about the verb's.

Given the verb's rate and how closely its genres agree, a genre's count is beta-binomial. So a huge
genre counts as one genre, and a verb whose genres differ gets a wide interval. The priors on both
are learnt from all verbs, on a grid. Counts are verb x genre x form.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, gammaln

from propter._support.arrays import Array
from propter.verbs.forms import ANTICAUSATIVE

RATES = expit(np.linspace(-5.9, 5.9, 60))
AGREEMENTS = np.array([3.0, 10.0, 30.0, 100.0, 300.0])
"""The beta's concentration: about how many uses one genre can be worth."""
_ROUNDS = 60


def _likelihoods(uses: Array) -> Array:
    """Verb x rate x agreement, each verb's scaled to a top of 1."""
    alone = uses[..., ANTICAUSATIVE]
    totals = uses.sum(axis=-1)
    caused = np.outer(RATES, AGREEMENTS)
    whole = np.broadcast_to(AGREEMENTS, caused.shape)
    logs = np.zeros((len(uses), *caused.shape))
    for counts, shapes, sign in (
        (totals - alone, caused, 1),
        (alone, whole - caused, 1),
        (totals, whole, -1),
    ):
        distinct, places = np.unique(counts, return_inverse=True)
        gains = sign * (gammaln(shapes + distinct[:, None, None]) - gammaln(shapes))
        for genre in places.reshape(counts.shape).T:
            logs += gains[genre]
    return np.asarray(np.exp(logs - logs.max(axis=(1, 2), keepdims=True)))


@dataclass(frozen=True)
class GenreModel:
    """The priors over `RATES` and over `AGREEMENTS`."""

    rates: Array
    agreements: Array

    @classmethod
    def fit(cls, uses: Array) -> "GenreModel":
        likelihoods = _likelihoods(uses[uses.any(axis=(1, 2))])
        # One made-up verb, with any rate alike, keeps a small corpus from ruling rates out.
        spare = RATES * (1 - RATES) / (RATES * (1 - RATES)).sum()
        rates = spare
        agreements = np.full(len(AGREEMENTS), 1 / len(AGREEMENTS))
        for _ in range(_ROUNDS):
            by_rate = likelihoods @ agreements
            shares = 1 / (by_rate @ rates)
            by_agreement = shares @ (rates @ likelihoods) * agreements + 1 / len(AGREEMENTS)
            rates = np.convolve(
                np.pad(shares @ by_rate * rates + spare, 1, "edge"), [1, 2, 1], "valid"
            )
            rates /= rates.sum()
            agreements = by_agreement / by_agreement.sum()
        return cls(rates, agreements)

    def _posterior(self, uses: Array) -> Array:
        joint = _likelihoods(uses) @ self.agreements * self.rates
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))

    def estimates(self, uses: Array) -> Array:
        """Verb x (mean, low, high): the chance of a causer in an average genre, within 95%."""
        posterior = self._posterior(uses)
        edges = np.concatenate([[0], (RATES[1:] + RATES[:-1]) / 2, [1]])
        below = np.pad(posterior.cumsum(axis=1), ((0, 0), (1, 0)))
        bounds = np.array([np.interp([0.025, 0.975], own, edges) for own in below]).reshape(-1, 2)
        return np.column_stack([posterior @ RATES, bounds])

    def majorities(self, uses: Array) -> Array:
        """Verb x 2: the chance that under half of its uses imply a causer, or over half."""
        under = np.clip(self._posterior(uses) @ (RATES < 0.5), 0, 1)
        return np.column_stack([under, 1 - under])

    @property
    def worth(self) -> float:
        """About how many uses the largest genre counts for."""
        return float(np.exp(self.agreements @ np.log(AGREEMENTS)))

    def balanced(self, uses: Array) -> Array:
        """Verb x form, with each genre's counts cut to what a genre can be worth."""
        worth = self.worth
        return np.asarray(
            (uses * (worth + 1) / (worth + uses.sum(axis=-1, keepdims=True))).sum(axis=1)
        )
