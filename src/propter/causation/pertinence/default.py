"""The default measure of pertinence.

People imagine worlds near the actual one, and share the credit among the causes by how much of the
surprise at the effect each takes away. A cause gets a little more if it was needed or enough, and
less if something else could have replaced it, or if it was an omission.

    score = share^0.6 x necessity-sufficiency^0.2 x exp(-0.4 replaceable - 0.15 absence)

`benchmark` fits the stability and the weights, and scores that fit on studies that it did not see.
"""

import numpy as np

from propter._support.arrays import Array
from propter.causation.pertinence import measures
from propter.causation.pertinence.possibilities import Possibilities
from propter.models.compiled import ancestors, default_state
from propter.models.tables import Tables

STABILITY = 0.35
TERMS = ("share", "necessity_sufficiency", "replaceable", "absence")
WEIGHTS = (0.6, 0.2, 0.4, 0.15)
LATE = 0.5  # for what came after the effect was already certain; set, not fitted
RESTATING = 0.25  # for an action's own steps, or what holds just when the effect does; set too
NON_EVENT = 0.5  # for what did not happen because of something else, which is the news; set too
RELAY = 0.9  # for one that only passes on its one parent; set too
BESIDE_A_GOAL = 0.1  # the terms then only part what serves the goal about equally; set too
_LEAST = 1e-4  # keeps a cause that lowers the effect's chance above a non-cause


def scores(worlds: Possibilities) -> Array:
    """As if each candidate were a cause. One that is not scores 0, which the caller sees to."""
    model = worlds.model
    gates = [index for index in worlds.candidates if model.only_passes_on(index)]
    behind = ancestors(model.parents, gates) if model.is_certain else []
    missing = {i for i in behind if not model.is_idle_gate(i)}.difference(worlds.candidates)
    if missing:
        wider = Possibilities(
            model, [*worlds.candidates, *missing], worlds.interventional, worlds.seed
        )
        return scores(wider)[:, : len(worlds.candidates)]
    weighed, factor = terms(worlds, STABILITY)
    found = factor * np.exp(weighed @ WEIGHTS)
    # A gate has no words of its own, so it stands below the best of what it passes on.
    column = {index: place for place, index in enumerate(worlds.candidates)}
    for gate in sorted(gates) if model.is_certain else ():
        parents = [column[parent] for parent in model.parents[gate] if parent in column]
        best = found[:, parents].max(axis=1, initial=0)
        found[:, column[gate]] = np.minimum(
            found[:, column[gate]], np.maximum(RELAY * best, _LEAST)
        )
    return np.asarray(found)


def terms(worlds: Possibilities, stability: float) -> tuple[Array, Array]:
    """Replicate x candidate x `TERMS`, and a factor that takes no weight."""
    model = worlds.model
    # What may not have happened is the less worth mentioning.
    chances = np.array(
        [1.0 if own.chance is None else own.chance for own in worlds.beliefs.values()]
    )
    tables = worlds.stable_tables(stability, by_norms=True)
    exact = worlds.estimates(tables)
    is_graded = any(len(model.values[index]) > 2 for index in worlds.candidates)
    graded = worlds.estimates(tables, or_better=True) if is_graded else exact
    roots = (
        exact if worlds.roots in ([], worlds.candidates) else worlds.estimates(tables, worlds.roots)
    )
    with np.errstate(all="ignore"):
        whole = np.nansum(measures.lift(roots), axis=1, keepdims=True)
        if responses := _responses(worlds, tables):
            acted = Possibilities(model, responses, interventional=True, seed=worlds.seed)
            by_acting = acted.estimates(acted.stable_tables(stability, by_norms=True))
            whole += np.nansum(measures.lift(by_acting)[0])
            asked = worlds.beliefs.keys() & responses
            places = {worlds.candidates.index(i): responses.index(i) for i in asked}
            exact = exact.with_columns(by_acting, places)
            graded = graded.with_columns(by_acting, places)
    is_needed = np.array([bool(worlds.stopping.get(i, True)) for i in worlds.candidates], float)
    is_absence = [
        belief.state == default_state(model.names[index], model.values[index], model.specs[index])
        for index, belief in worlds.beliefs.items()
    ]
    with np.errstate(all="ignore"):
        own = measures.lift(exact)
        columns = np.broadcast_arrays(
            _log(np.where(own > 0, own / np.maximum(own, whole), 0)),
            _log(measures.necessity_sufficiency(graded, is_needed)),
            is_needed * (measures.necessity(graded) - 1),
            -np.array(is_absence, float),
        )
    weighed = np.nan_to_num(np.stack(columns, axis=-1))
    if model.source and model.source.goal:
        return weighed * BESIDE_A_GOAL, _gain(worlds, model.source.goal) * chances

    is_between = np.array([index not in worlds.priors for index in worlds.candidates])
    restates = (graded.given_cause[0, 1] == 0) & (graded.given_no_cause[0, 0] == 0) & is_between
    restates |= np.isin(worlds.candidates, _steps_of_actions(worlds)) & is_between
    late = worlds.late | _idle_defences(worlds)
    is_late = [index in late for index in worlds.candidates]
    is_relay = [len(model.parents[index]) == 1 for index in worlds.candidates]
    factor = chances * np.where(is_late, LATE, 1.0) * np.where(restates, RESTATING, 1.0)
    factor = np.tile(
        factor * np.where(is_relay, RELAY, 1.0) * np.where(is_between & is_absence, NON_EVENT, 1.0),
        (len(own), 1),
    )
    return weighed, worlds.where_explanatory(factor, exact)


def _responses(worlds: Possibilities, tables: Tables) -> list[int]:
    """What was needed and yet does not go with the effect, as ducking a boulder does not."""
    if worlds.interventional or not worlds.between:
        return []
    lifts = measures.lift(worlds.estimates(tables, worlds.between))[0]
    flat = [index for index, lift in zip(worlds.between, lifts, strict=True) if lift < 1e-12]
    stopping = worlds.model.equations.stopping_states(flat)
    return [index for index in flat if stopping[index]]


def _idle_defences(worlds: Possibilities) -> set[int]:
    """Each preventer that nothing tested, since another had already stopped the threat."""
    model = worlds.model
    if not model.is_certain:
        return set()
    nodes = model.nodes

    def preventers(index: int) -> list[int]:
        if not (nodes[index].is_boolean and nodes[index].is_absence):
            return []
        events = (i for i in nodes[index].parents if nodes[i].is_boolean and nodes[i].actual)
        return [i for i in events if model.opposes(i, index)]

    idle = set()
    for index in (*model.upstream, model.effect):
        threats = (i for i in nodes[index].parents if not model.opposes(i, index))
        if (own := preventers(index)) and any(map(preventers, threats)):
            idle.update(own)
    idle.intersection_update(worlds.candidates)
    return {i for i in idle if len(model.equations.children[i]) == 1 and not worlds.stopping.get(i)}


def _steps_of_actions(worlds: Possibilities) -> list[int]:
    """Each action's preparation, and the means that it gives."""
    model = worlds.model
    actions = model.source.actions.values() if model.source else ()
    steps = ((own.preparation, *own.affordance[:1]) for own in actions if own.preparation)
    return [model.index[name] for names in steps for name in names]


def _log(share: Array) -> Array:
    return np.asarray(np.log((share + _LEAST) / (1 + _LEAST)))


def _gain(worlds: Possibilities, goal: str) -> Array:
    """How much nearer to the listener's goal it would bring them to set each variable.

    That is Kirfel et al.'s (2024) best point of intervention, with nothing fitted.
    """
    p = worlds.estimates(worlds.stable_tables(0))
    room = p.no_cause if goal == "repeat" else p.cause
    gain = np.maximum(room * measures.raise_in_probability(p), 0)
    return worlds.where_explanatory(gain + _LEAST, p)
