"""Reliability engineering's measures of importance (Cheok, Parry and Sherry 1998).

They are about a Boolean's being true, whether or not it was, and about any other's actual value.
"""

from collections.abc import Callable

import numpy as np

from propter._support.arrays import Array
from propter.causation.pertinence.estimates import Estimates
from propter.causation.pertinence.measures import raise_in_probability
from propter.causation.pertinence.possibilities import Possibilities

# Of the probabilities, and of the difference that each candidate makes to the effect's.
IMPORTANCES: dict[str, Callable[[Estimates, Array], Array]] = {
    "birnbaum": lambda p, slope: slope,
    "fussell-vesely": lambda p, slope: p.cause * slope / p.effect[:, 0],
    "risk-achievement": lambda p, slope: p.given_cause[:, 0] / p.effect[:, 0],
    "risk-reduction": lambda p, slope: p.effect[:, 0] / p.given_no_cause[:, 0],
}


def importance(worlds: Possibilities, measure: str) -> Array:
    tables = worlds.tables
    values = worlds.model.values
    states = {i: 1 if values[i] == (0, 1) else worlds.state_of(i) for i in worlds.candidates}
    # Setting a root is the same as seeing it, and is defined even where its prior is 0 or 1.
    is_set = all(index in worlds.priors and index in tables.after_do for index in states)
    p = Estimates.of(tables, states, worlds.interventional or (is_set and not tables.is_sampled))
    slope = raise_in_probability(p)
    for column, (index, state) in enumerate(states.items()):
        if index in tables.slopes and (index in worlds.priors or worlds.interventional):
            slope[:, column] = tables.slopes[index] * (1 if state else -1)
        elif tables.is_sampled and index in worlds.model.equations.worst_states:
            sign = -1 if worlds.model.equations.worst_states[index] == state else 1
            if slope[0, column] * sign < 0:  # it cannot be so, and the sample has too little of it
                slope[:, column] = np.nan
    return np.asarray(worlds.where_seen(IMPORTANCES[measure](p, slope), p))
