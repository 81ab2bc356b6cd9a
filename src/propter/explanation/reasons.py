"""Why a candidate gets its sentence and its place, in plain words."""

from collections.abc import Iterator, Sequence

from propter.core.measuring import Aspects
from propter.core.world import World
from propter.explanation.results import Cause
from propter.language.english.templates import as_sentence

_MOST_NAMED = 4
_MOST_PREEMPTORS_TRIED = 20


def listed(names: Sequence[str]) -> str:
    """
    >>> listed(["A", "B", "C"])
    'A, B and C'
    """
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _share(value: float) -> str:
    if value == 1:
        return "every simulation"
    return f"{min(max(value, 0.01), 0.99):.0%} of simulations"


def reasons(world: World, aspects: Aspects) -> Iterator[str]:
    mention = world.mention(aspects.candidate)
    effect = world.effect
    actual = f"have {effect.form('VBN')}"
    other = f"have failed to {effect.predicate}"
    if not aspects.outcome:
        actual, other = other, actual
    result = f"{other} in {_share(aspects.whether)}"
    if aspects.whether < 0.5:
        result = f"still {actual} in {_share(1 - aspects.whether)}"
    yield as_sentence(f"{mention.otherwise}, {effect.subject} would {result}")
    if aspects.alternatives and aspects.sufficient >= 0.5:
        share = _share(aspects.sufficient)
        yield as_sentence(
            f"with no other cause, {mention.phrase} would have been enough in {share}"
        )
    chain = "an unbroken" if aspects.how >= 0.5 else "no unbroken"
    yield as_sentence(f"{chain} chain of events links {mention.phrase} to the outcome")
    if not aspects.moving:
        yield as_sentence(f"{mention.phrase} was a standing condition, not an active one")


def each_enough(world: World, causes: Sequence[Cause]) -> Iterator[str]:
    """Overdetermination: several causes sufficed, and so none was needed."""
    spare = [each for each in causes if each.aspects.sufficient >= 0.5 > each.aspects.whether]
    if len(spare) > 1:
        names = listed([world.mention(each.candidate).phrase for each in spare])
        yield as_sentence(f"{names} each would have been enough")


def _preemptor(world: World, causes: Sequence[Cause], named: Cause) -> Cause | None:
    """A cause in whose absence the named candidate would have decided the outcome."""
    for rival in [each for each in causes if each.matters][:_MOST_PREEMPTORS_TRIED]:
        without = world.remove(rival.candidate)
        if (
            without.settle()[0]
            == named.aspects.outcome
            != without.remove(named.candidate).settle()[0]
        ):
            return rival
    return None


def why_not(world: World, causes: Sequence[Cause], candidate: str) -> str:
    named = next(each for each in causes if each.candidate == candidate)
    top = causes[0]
    mention = world.mention(candidate)
    best = world.mention(top.candidate).phrase
    lead = f"{mention.phrase} is not the answer"
    if not named.matters:
        if rival := _preemptor(world, causes, named):
            winner = world.mention(rival.candidate)
            return (
                as_sentence(f"{lead}: it was preempted by {winner.phrase}")
                + " "
                + as_sentence(f"{winner.otherwise}, it would have decided the outcome")
            )
        return as_sentence(f"{lead}: it played no part in the outcome")
    if named is top:
        return as_sentence(f"{mention.phrase} is the answer")
    if not named.aspects.is_decisive and top.aspects.is_decisive:
        return as_sentence(
            f"{lead}: it shaped only how things went, while {best} decided the outcome"
        )
    own = named.pertinence
    theirs = top.pertinence
    if named.aspects.how < 0.5 <= top.aspects.how and not (own or 0) < (theirs or 0):
        return as_sentence(f"{lead}: it is outranked by {best}, which produced the outcome")
    if own is None or theirs is None or not own < theirs - 1e-9:
        return as_sentence(f"{mention.phrase} is about as good an answer as {best}")
    structure = world.causal_structure()
    assert structure is not None
    chances = [
        (node := structure.nodes[structure.index[each.candidate]]).prior[node.actual]
        for each in (top, named)
    ]
    because = ", which was less to be expected" * (chances[0] < chances[1])
    return as_sentence(
        f"{lead}: it is outranked by {best}{because} (pertinence {theirs:.2f} against {own:.2f})"
    )
