"""The evidence, effect and foil that a user names, as a network's variables and states."""

from collections.abc import Mapping, Sequence

import numpy as np

from propter._support.errors import InputError, choose
from propter.models.compiled import default_state, find_state
from propter.models.formats.reading import NetworkFile
from propter.models.model import Variable

Setting = tuple[int, int]  # a variable and its state
_PRESENT = ("yes", "true", "present", "on", "1", "positive")


class QuestionReader:
    def __init__(self, file: NetworkFile, specs: Sequence[Variable]) -> None:
        self.file = file
        self.specs = specs
        self.index = {name: place for place, name in enumerate(file.names)}

    def _find(self, name: str) -> int:
        name = name if name in self.index else self.file.name_for(name)
        return self.index[name if name in self.index else choose("variable", name, self.index)]

    def evidence(self, evidence: Mapping[str, str]) -> dict[int, int]:
        names = self.file.names
        observed: dict[int, int] = {}
        problems = []
        for name, state in evidence.items():
            try:
                node = self._find(name)
                if node in observed:
                    raise InputError(f"the evidence names {names[node]} twice. Keep one.")
                observed[node] = find_state(names[node], self.file.states[node], state)
            except InputError as error:
                problems.append(f"{self.file.path}: {error}")
        if problems:
            raise InputError(*problems)
        return observed

    def effect(self, text: str | None, given: Mapping[int, int]) -> Setting:
        """An effect without a state takes it from the evidence, or else is taken to be present."""
        if not text:
            example = f"`effect={self.file.names[-1]}={self.file.states[-1][0]}`"
            raise InputError(f"{self.file.path}: names no effect. Pass one, as in {example}")
        name, _, state = map(str.strip, text.replace("==", "=").partition("="))
        is_denied = name.startswith("not ") and not state and name not in self.index
        name = name.removeprefix("not ").strip() if is_denied else name
        try:
            node = self._find(name)
            states = self.file.states[node]
            if not state and not is_denied and node in given:
                return node, given[node]
            found = find_state(name, states, state or self._present_state(name, node))
            found = 1 - found if is_denied else found
            if given.get(node, found) != found:
                actual = states[given[node]]
                raise InputError(f"the effect did not happen: the evidence has {name}={actual}.")
        except InputError as error:
            raise InputError(f"{self.file.path}: {error}") from None
        return node, found

    def _present_state(self, name: str, node: int) -> str:
        states = self.file.states[node]
        default = default_state(name, states, self.specs[node])
        present = [each for each in states if each.lower() in _PRESENT]
        if default is not None:
            present = [each for each in states if each != states[default]]
        if len(present) != 1 or len(states) != 2:
            listed = ", ".join(states[:12])
            raise InputError(f"say which state {name} is in, as in {name}=STATE: {listed}.")
        return present[0]

    def foil(self, text: str, fact: int) -> Setting:
        """One that names no variable is another state of the fact's."""
        name = self.file.name_for(text.partition("=")[0].removeprefix("not ").strip())
        return self.effect(text if name in self.index else f"{self.file.names[fact]}={text}", {})


def with_contrast(file: NetworkFile, name: str, fact: Setting, foil: Setting) -> NetworkFile:
    """With one more variable, which fails only where the foil holds in the fact's place."""
    parents = list(dict.fromkeys([fact[0], foil[0]]))
    at = dict(zip(parents, np.indices([len(file.states[i]) for i in parents]), strict=True))
    network = file.network.with_tables({})
    network.parents = list(network.parents)
    holds = (at[fact[0]] == fact[1]) | (at[foil[0]] != foil[1])
    network.add(parents, np.eye(2)[holds.astype(int)])
    states = [*file.states, ("no", "yes")]
    return NetworkFile(file.path, network, [*file.names, name], states, [*file.labels, None])
