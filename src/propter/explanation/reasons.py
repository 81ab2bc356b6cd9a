"""A candidate's aspects, in plain words."""

from collections.abc import Iterator, Sequence

from propter.counterfactuals.measure import Aspects
from propter.counterfactuals.world import World
from propter.language.sentences import Clause, as_sentence

_MOST_NAMED = 4


def listed(names: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> listed(["A", "B", "C"])
    'A, B and C'
    """
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _share(value: float) -> str:
    if value == 1:
        return "every simulation"
    return f"{min(max(value, 0.01), 0.99):.0%} of simulations"


def reasons(world: World, aspects: Aspects, effect: Clause) -> Iterator[str]:
    name, subject, done = world.label(aspects.candidate), effect.subject, effect.form("VBN")
    actual, other = f"have {done}", f"have failed to {effect.predicate}"
    if not aspects.outcome:
        actual, other = other, actual
    if aspects.whether >= 0.5:
        yield as_sentence(f"without {name}, {subject} would {other} in {_share(aspects.whether)}")
    else:
        share = _share(1 - aspects.whether)
        yield as_sentence(f"without {name}, {subject} would still {actual} in {share}")
    if aspects.alternatives and aspects.sufficient >= 0.5:
        rivals = listed([world.label(rival) for rival in aspects.alternatives])
        share = _share(aspects.sufficient)
        yield as_sentence(f"without {rivals}, {name} would have been enough in {share}")
    changes = "changes" if aspects.how >= 0.5 else "does not change"
    yield as_sentence(f"a slight change to {name} {changes} how things end for {subject}")
    if not aspects.moving:
        yield as_sentence(f"{name} was at rest")
