"""Whole causes in a numeric model: least sets of variables whose change stops the effect."""

from collections.abc import Sequence

from propter.causation.numeric.inquiry import NumericInquiry, Witness
from propter.causation.numeric.trials import holds_under

_MOST_SHRUNK = 8


def least_witnesses(inquiry: NumericInquiry, among: Sequence[int]) -> tuple[list[Witness], bool]:
    """The causes that are made of these variables, the smallest first; and whether that is all."""
    parts = inquiry.parts
    contrast = inquiry.contrast or {}
    found = [own for own in map(inquiry.witnesses.get, among) if own and len(own.changed) == 1]
    if parts.is_complete:
        settings = [{index: contrast[index] for index in members} for members in parts.least]
        found += map(Witness, settings, inquiry.needed_holds(settings))
    else:
        larger = [members for members in parts.sets.values() if len(members) > 1]
        found += filter(None, (least_part(inquiry, own) for own in larger[:_MOST_SHRUNK]))
    # What is a cause alone, by a plausible value, is in no larger one.
    alone = {index for own in found if len(own.changed) == 1 for index in own.changed}
    least = {
        frozenset(own.changed): own
        for own in found
        if len(own.changed) == 1 or alone.isdisjoint(own.changed)
    }
    has_priors = all(inquiry.priors[index] for index in inquiry.roots)
    is_whole = has_priors and (parts.is_complete or alone >= set(inquiry.roots))
    return [least[members] for members in sorted(least, key=len)], is_whole


def least_part(inquiry: NumericInquiry, proposed: Sequence[int]) -> Witness | None:
    """Of the proposed variables at their contrasts, as few as still stop the effect."""
    model = inquiry.model
    contrast = dict(inquiry.contrast or {})
    for index in proposed:
        prior = inquiry.priors.get(index)
        if prior and index not in contrast:
            contrast[index] = prior.instead_of(model.variables[index].actual)
    changed = {index: contrast[index] for index in proposed if index in contrast}
    if holds_under(model, [inquiry.held | changed])[0] != 0:
        return None
    for index in list(changed):
        fewer = {i: value for i, value in changed.items() if i != index}
        if holds_under(model, [inquiry.held | fewer])[0] == 0:
            changed = fewer
    return Witness(changed, inquiry.needed_holds([changed])[0])
