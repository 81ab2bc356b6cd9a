"""What every model has, whatever its values: variables, their parents, and an effect."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

from propter._support.errors import InputError, suggest
from propter.core.outcomes import Change, Clause
from propter.models.compiled import ancestors
from propter.models.effects import Contrast
from propter.models.model import Model, Variable


class VariableGraph:
    """Variables are numbered, parents before children. `position` is each one's place as written.

    With a `contrast`, the effect is a variable of its own that fails only if the foil holds.
    """

    name: str
    names: Sequence[str]
    parents: Sequence[tuple[int, ...]]
    specs: Sequence[Variable]
    position: Sequence[int]
    effect: int
    outcome: Change | Clause | None
    source: Model | None  # as it was written, if it was
    contrast: Contrast | None = None
    is_formula = False  # the effect is no variable of the user's

    @cached_property
    def index(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def upstream(self) -> list[int]:
        """The effect's ancestors, in the order written."""
        found = ancestors(self.parents, self.parents[self.effect])
        return sorted(found, key=self.position.__getitem__)

    @cached_property
    def contrasted(self) -> frozenset[int]:
        """The variables that a contrast is about. They are its effect, and no cause of it."""
        named = (self.index[side.name] for side in self.contrast or () if side.name)
        return frozenset(index for index in named if self.parents[index])

    def indices_of(self, option: str, names: Sequence[str]) -> list[int]:
        unknown = [name for name in names if name not in self.index]
        if unknown:
            raise InputError(
                *(
                    f"{option}: there is no variable {n!r}. {suggest(n, self.index)}"
                    for n in unknown
                )
            )
        return [self.index[name] for name in dict.fromkeys(names)]

    def opposes(self, parent: int, child: int) -> bool:
        """More of the parent is known never to give more of the child."""
        return False

    @abstractmethod
    def is_gate(self, index: int) -> bool:
        """It only passes on what its parents do, and so is a link but no candidate."""
