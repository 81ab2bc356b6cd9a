"""What a world must do for its causes to be measured: run, remove and perturb."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from propter._support.errors import InputError
from propter.causation.removals import removal_structure
from propter.core.alternatives import Alternatives, Removal, search_alternatives
from propter.language.english.clauses import Clause, Mention
from propter.models.compiled import CompiledModel

# What a world may know of a candidate's actual part, and what is assumed where it does not.
FEATURES = {
    "moving": 1.0,  # it was doing something, and not just being there
    "direct": 1.0,  # it acted on the target with nothing in between
    "last": 1.0,  # and nothing did so after it
    "impact": 1.0,  # how much it changed what the target was doing
    "tendency": 0.0,  # the target was heading for the outcome when the candidate met it
    "concordance": 0.0,  # the candidate pushed the target the way that it was going
}


class Draws(NamedTuple):
    """A request for samples. Equal requests must get equal answers.

    A world may ignore the last three: `unsure` narrows where noise goes, `need` lets it skip
    work, and `tolerance` is how many steps early or late an event may be and still be faithful.
    """

    samples: range
    seed: int = 0
    noise: float = 0.0
    unsure: frozenset[str] | None = None
    need: Literal["outcome", "faithful", "detail"] = "outcome"
    tolerance: int = 0

    def generator(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.samples.start])


@dataclass(frozen=True)
class Runs:
    """One entry for each sample.

    `outcome`: whether the effect came about.
    `detail`: numbers that say how it ended, such as where or when.
    `faithful`: whether everything that happened in the sample also actually happened.
    """

    outcome: NDArray[np.bool_]
    detail: NDArray[np.float64] | None = None
    faithful: NDArray[np.bool_] | None = None


class World(ABC):
    """Something that happened, and that can be run again with changes.

    A subclass sets `candidates` and implements `run`, which honours `removed` and `perturbed`.
    It may set `effect`, to word the outcome, and `priors`, each candidate's chance of being there.
    """

    name: str = "world"
    candidates: Sequence[str]
    target: str = "the target"
    effect: Clause = Clause("the outcome")
    priors: Mapping[str, float] = {}
    removed: frozenset[str] = frozenset()
    perturbed: Mapping[str, float] = {}

    @abstractmethod
    def run(self, draws: Draws) -> Runs:
        """Sample the world as changed. With no noise and no change, this is what happened."""

    def remove(self, *names: str) -> Self:
        changed = copy.copy(self)
        changed.removed = self.removed.union(names)
        return changed

    def perturb(self, *names: str, size: float) -> Self:
        """Let the candidates start differently, by a random amount of about `size`."""
        changed = copy.copy(self)
        changed.perturbed = {**self.perturbed, **dict.fromkeys(names, size)}
        return changed

    def settle(self) -> tuple[bool, Collection[str]]:
        """The outcome without noise, and the candidates whose removal could change anything."""
        present = [name for name in self.candidates if name not in self.removed]
        return bool(self.run(Draws(range(1))).outcome[0]), present

    def alternatives(self) -> Alternatives:
        """The candidates that, under some set of removals, bring the actual outcome about."""
        return search_alternatives(self.candidates, self._settle_without)

    def causal_structure(self) -> CompiledModel | None:
        """The causal model that removals define. None if there are too many to try."""
        return removal_structure(self.name, self.candidates, self.priors, self._settle_without)

    def _settle_without(self, names: Removal) -> tuple[bool, Collection[str]]:
        return self.remove(*names).settle()

    def mention(self, candidate: str) -> Mention:
        """How sentences speak of a candidate."""
        return Mention.of_thing(candidate)

    def feature(self, name: str, candidate: str) -> float:
        """One of `FEATURES`, from 0 to 1."""
        return FEATURES[name]


def usual_candidate(world: str, candidates: Sequence[str]) -> str:
    """The candidate meant when none is named: A, as in the lab's studies, or the only one."""
    if len(candidates) != 1 and "A" not in candidates:
        raise InputError(
            f"scene {world} has {len(candidates)} candidates. Say which is meant with --candidate."
        )
    return "A" if "A" in candidates else candidates[0]
