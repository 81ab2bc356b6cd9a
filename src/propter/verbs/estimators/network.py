"""The Bayesian network of Samardžić and Merlo (2014), fitted by EM, for any number of languages.

P(verb, class, forms) = P(verb) P(class | verb) P(form | class) x, for each translation,
P(its form | class, form).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from propter._support.arrays import Array
from propter.verbs.forms import ANTICAUSATIVE, FORMS

ITERATIONS = 100
STARTS = 10


class Fitted(NamedTuple):
    """Classes run from the most intransitive to the least. `history` is the log likelihood."""

    classes: Array  # verb x class
    forms: Array  # class x form, in the first language
    history: Array


def _normalised(values: Array) -> Array:
    return np.asarray(values / np.maximum(values.sum(axis=-1, keepdims=True), 1e-300))


def fit_network(
    counts: Array, cells: NDArray[np.intp], size: int, rng: np.random.Generator
) -> Fitted:
    """`counts` is verb x cell, and `cells` gives each cell's form in each language.

    The best of several random starts, which run side by side.
    """
    kinds = np.eye(len(FORMS))[cells]  # cell x language x form
    source_form = kinds[:, 0]
    alike = source_form @ source_form.T
    pairs = [alike * (kinds[:, other] @ kinds[:, other].T) for other in range(1, cells.shape[1])]

    def emissions_from(expected: Array) -> Array:
        """The M step, from start x class x cell expected counts."""
        same_form = np.maximum(expected @ alike, 1e-300)
        emissions = same_form / np.maximum(expected.sum(axis=-1, keepdims=True), 1e-300)
        for same_pair in pairs:
            emissions = emissions * (expected @ same_pair) / same_form
        return np.asarray(emissions)

    classes = _normalised(rng.random((STARTS, len(counts), size)))
    expected = rng.random((STARTS, size, len(cells)))
    history = []
    for _ in range(ITERATIONS):
        emissions = emissions_from(expected)
        chances = np.maximum(classes @ emissions, 1e-300)
        history.append((counts * np.log(chances)).sum(axis=(1, 2)))
        surprise = counts / chances
        expected = emissions * (classes.transpose(0, 2, 1) @ surprise)
        classes = _normalised(classes * (surprise @ emissions.transpose(0, 2, 1)))
    best = int(history[-1].argmax())
    forms = _normalised(expected[best] @ source_form)
    order = np.argsort(-forms[:, ANTICAUSATIVE])
    return Fitted(classes[best][:, order], forms[order], np.array(history)[:, best])
