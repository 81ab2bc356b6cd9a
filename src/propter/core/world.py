"""A world: it reruns what happened under an intervention."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from propter._support import defaults
from propter.core import alternatives
from propter.core.alternatives import Alternatives, Removal, search_alternatives
from propter.core.candidates import Candidate
from propter.core.findings import Finding
from propter.core.outcomes import Clause, Outcome

Copied = TypeVar("Copied")
_EFFORT_OF_A_SEARCH = 20_000  # a run on its own takes some ten times as long as a sample
_LEAST_RUNS = 256

# What a world may know of a candidate's actual part, and what is assumed where it does not.
FEATURES = {
    "moving": 1.0,  # it was doing something, and not just being there
    "direct": 1.0,  # it acted on the target with nothing in between
    "last": 1.0,  # and nothing did so after it
    "impact": 1.0,  # how much it changed what the target was doing
    "tendency": 0.0,  # the target was heading for the outcome when the candidate met it
    "concordance": 0.0,  # the candidate pushed the target the way that it was going
}
# A lexicon's own names may be the same as these, and then take their place.
STORY_FEATURES = {
    "astray": 0.0,  # it sent the target toward the exit's side, but wide of it
    "struck": 0.0,  # it was at rest, and something ran into it
    "contact": 0.0,  # it touched the target
    "unusual": 0.5,  # its chance of having been otherwise
    "prominence": 1.0,  # its pertinence, as a share of its own and its best rival's together
    "opportunity": 0.0,  # it gave an agent only the means or the occasion
    "secondary": 0.0,  # it was one of many causes, outranked, and off the main line of events
    "restating": 0.0,  # it is a computed quantity, and the outcome only a threshold on it
    "numeric": 0.0,  # the outcome is a number, such as where a ball lands
    "late": 0.0,  # the outcome was already certain when it came
    "targets": 1.0,  # the number of a scene's targets, other than the candidate
    "wanted": 0.0,  # the outcome was a good thing
}
FEATURES |= STORY_FEATURES


class Draws(NamedTuple):
    """A request for samples. Equal requests must get equal answers.

    A world may ignore the last four: `unsure` narrows where noise goes, `need` lets it skip
    work, and `tolerance` is how many steps early or late an event may be and still be faithful.
    A `hypothetical` request does not know how chance events turned out.
    """

    samples: range
    seed: int = 0
    noise: float = 0.0
    unsure: frozenset[str] | None = None
    need: Literal["outcome", "faithful", "detail"] = "outcome"
    tolerance: int = 0
    hypothetical: bool = False

    def generator(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.samples.start])


@dataclass(frozen=True)
class Runs:
    """One entry for each sample.

    `outcome`: whether the effect came about.
    `detail`: numbers that say how it ended, such as where or when.
    `faithful`: whether everything that happened in the sample also actually happened.
    `value`: the number behind an outcome that is not just true or false.
    `is_open`: whether time ran out before the outcome was settled.
    """

    outcome: NDArray[np.bool_]
    detail: NDArray[np.float64] | None = None
    faithful: NDArray[np.bool_] | None = None
    value: NDArray[np.float64] | None = None
    is_open: NDArray[np.bool_] | None = None


def changed_copy(original: Copied, **changes: object) -> Copied:
    """Also of a frozen dataclass."""
    changed = copy.copy(original)
    vars(changed).update(changes)
    return changed


class World(ABC):
    """Something that happened, and that can be run again with changes.

    A subclass sets `candidates` and implements `run`, which honours `removed` and `perturbed`.
    Every aspect then has a Monte Carlo default, which `exact_aspect` may replace.

    Attributes
    ----------
    candidates
        The names of what could have been otherwise.
    effect
        The words for the outcome.
    priors
        Each candidate's chance of being there; .5 by default.
    removed, perturbed
        The intervention that `run` is to honour.
    """

    name: str = "world"
    candidates: Sequence[str]
    target: str = "the target"
    effect: Clause = Clause("the outcome")
    priors: Mapping[str, float] = {}
    removed: frozenset[str] = frozenset()
    perturbed: Mapping[str, float] = {}
    needs_checking: ClassVar[bool] = True  # propter's own worlds are tested instead
    usual_noise: float = defaults.NOISE
    effort: float = 0.0  # about the microseconds that a sample takes, where those are many

    @property
    def title(self) -> str:
        """What tells it from the other worlds in a file."""
        return self.name

    def identity(self) -> str:
        """Text that decides every sample, by which a later run knows this world; or nothing."""
        return ""

    @property
    def family(self) -> Hashable:
        """Worlds of one family share their samples, so they are measured together."""
        return id(self)

    @property
    def most_runs(self) -> int:
        """For the search for alternatives."""
        affordable = _EFFORT_OF_A_SEARCH / max(self.effort, 1e-9)
        return round(min(max(affordable, _LEAST_RUNS), alternatives.MOST_RUNS))

    @abstractmethod
    def run(self, draws: Draws) -> Runs:
        """Sample the world as changed. With no noise and no change, this is what happened."""

    def remove(self, *names: str) -> Self:
        return changed_copy(self, removed=self.removed.union(names))

    def perturb(self, *names: str, size: float) -> Self:
        """Let the candidates start differently, by a random amount of about `size`."""
        return changed_copy(self, perturbed={**self.perturbed, **dict.fromkeys(names, size)})

    def exact_aspect(self, aspect: str, candidate: str) -> Finding | None:
        """An aspect that this world knows without sampling. None leaves it to the default."""
        return None

    def feature(self, name: str, candidate: str) -> float:
        """One of `FEATURES`, from 0 to 1."""
        if name == "unusual" and candidate in self.priors:
            return 1 - self.priors[candidate]
        return FEATURES[name]

    def settle(self) -> tuple[bool, Collection[str]]:
        """The outcome without noise, and the candidates whose removal could change anything."""
        present = [name for name in self.candidates if name not in self.removed]
        return bool(self.run(Draws(range(1))).outcome[0]), present

    def settle_without(self, names: Removal) -> tuple[bool, Collection[str]]:
        return self.remove(*names).settle()

    def alternatives(self) -> Alternatives:
        """The candidates that, under some set of removals, bring the actual outcome about."""
        return search_alternatives(self.candidates, self.settle_without, self.most_runs)

    def leaves_trace(self, name: str) -> bool | None:
        """Whether what happened would have gone at all otherwise without it. None if unseen."""
        return None

    def is_cut_short(self) -> bool:
        """Whether time ran out, with no noise, before the outcome was settled."""
        return False

    def is_endless(self) -> bool:
        """Whether it was cut short by a limit that the user did not choose."""
        return False

    def idle_candidates(self) -> frozenset[str]:
        """Those that took no part in what happened, such as a preempted backup.

        They leave no trace, and not just because they hide behind one another.
        """
        traces = {name: self.leaves_trace(name) for name in self.candidates}
        traceless = [name for name, trace in traces.items() if not trace]
        hiding = search_alternatives(traceless, self.settle_without, self.most_runs)
        is_known = hiding.complete or None not in traces.values()
        return frozenset(traceless) - hiding.names if is_known else frozenset()

    def describe_candidate(self, name: str) -> Candidate:
        return Candidate(name, label=name, normality=self.priors.get(name))

    def describe_outcome(self) -> Outcome:
        return Outcome(Candidate(self.target), self.settle()[0], self.effect)
