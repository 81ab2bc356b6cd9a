"""A fault tree and the failures observed in it, as a causal model."""

import copy
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError, choose
from propter.core.findings import Finding
from propter.models.cheapest import cheapest
from propter.models.circuit import TRUE
from propter.models.compiled import CompiledModel, Node, find_state, gate_clauses
from propter.models.effects import sides_of
from propter.models.equation_model import EquationModel
from propter.models.fault_trees.reading import FaultTree
from propter.models.interface import Belief, CausalModel, Dependence
from propter.models.model import Model
from propter.models.tables import EquationTables, Priors, Tables, standard_errors

_MOST_EXPLANATIONS = 5


def _with_failures(tree: FaultTree, effect: int, failed: Mapping[int, int]) -> CompiledModel:
    """Any basic event that is not given did not occur, unless it was bound to."""
    nodes = list(map(copy.copy, tree.nodes))
    for index, node in enumerate(nodes):
        node.actual = failed.get(index, int(node.is_root and not node.prior[0]))
    model = CompiledModel(nodes, tree.size, effect, written_order=tree.written_order)
    bits = model.run(model.blank(1), {}, only=range(len(nodes)))
    for node in nodes:
        node.actual = bits[node.holds[1]]
    return model


class FaultTreeModel(EquationModel):
    """If the failures given bring the effect about, they are taken to be all that there were.

    Otherwise the other basic events are unobserved, and `equations` has the likeliest to add.
    """

    def __init__(
        self,
        name: str,
        tree: FaultTree,
        source: Model,
        effect: str | None,
        given: Mapping[int, int],
    ) -> None:
        self.tree = tree
        self.given = given
        self.effect_text = effect
        self._root_tables: dict[tuple[bool, int], EquationTables] = {}
        index, state = self._read_effect(tree, effect)
        self.observed = {i: own for i, own in given.items() if tree.nodes[i].is_root}
        self._is_certain = bool(given) or not state
        if self._is_certain:
            compiled = _with_failures(tree, index, self.observed)
            self._is_certain = compiled.nodes[index].actual == state
        if not self._is_certain:
            if not state:
                raise InputError(f"{tree.path}: the failures given do bring {effect} about.")
            nodes = list(tree.nodes)
            nodes[index] = copy.copy(nodes[index])
            nodes[index].actual = 1
            compiled = CompiledModel(nodes, tree.size, index, written_order=tree.written_order)
        super().__init__(name, compiled)
        self.source = source
        self.outcome = source.outcome if effect == source.effect else None
        self._check_evidence()

    @staticmethod
    def _read_effect(tree: FaultTree, text: str | None) -> tuple[int, int]:
        if not text and len(tree.tops) > 1:
            tops = ", ".join(tree.tops[:12])
            raise InputError(
                f"{tree.path}: has several top gates. Pick one with `effect=`: {tops}."
            )
        if sides_of(text or "", tree.index):
            raise InputError(f"{tree.path}: an event only occurs or not. Leave out 'rather than'.")
        name, _, value = map(str.strip, (text or tree.tops[0]).replace("==", "=").partition("="))
        if name.startswith("not ") and not value:
            name, value = name.removeprefix("not ").strip(), "0"
        index = _index_of(tree, name)
        return index, find_state(name, (0, 1), value or 1)

    def _check_evidence(self) -> None:
        for index, state in self.given.items():
            node = self.compiled.nodes[index]
            if node.is_root and not node.prior[state]:
                problem = f"{node.name}={state} has probability 0"
            elif not (node.is_root or node.parents) and node.says[state] != TRUE:
                problem = f"{node.name} is a house event, whose value the file sets"
            elif not (node.is_root or node.parents):
                continue
            elif not node.is_root and index != self.effect and not self._is_certain:
                problem = f"{node.name} is a gate, and the basic events given leave it open"
            elif not node.is_root and node.actual != state:
                problem = f"{node.name} is {node.actual}, given the rest"
            else:
                continue
            raise InputError(f"{self.tree.path}: {problem}. Correct or remove that evidence.")

    @property
    def is_certain(self) -> bool:
        return self._is_certain

    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> CausalModel:
        assert self.source is not None
        given = {**self.given, **observations(self.tree, evidence)}
        return FaultTreeModel(self.name, self.tree, self.source, effect or self.effect_text, given)

    def about(self, index: int) -> CausalModel | None:
        if not self.is_certain and index not in self.given:
            return None
        return self.asked(f"{self.names[index]}={self.nodes[index].actual}", {})

    @cached_property
    def scored(self) -> list[int]:
        """Engineers rank basic events, and a plain gate's figures would cost far more."""
        return [index for index in self.upstream if not self.is_gate(index)]

    def is_gate(self, index: int) -> bool:
        node = self.compiled.nodes[index]
        return not (node.is_root or (self.is_certain and node.parents and node.spec.label))

    def only_passes_on(self, index: int) -> bool:
        return bool(self.parents[index])

    def tables(
        self, nodes: Sequence[int], interventional: bool, seed: int
    ) -> Callable[[Priors], Tables]:
        roots = self.priors
        if self.is_certain or not all(index in roots for index in nodes):
            return EquationTables(self.compiled, nodes, interventional, seed, is_wide=True).under
        if (interventional, seed) not in self._root_tables:
            tables = EquationTables(self.compiled, list(roots), interventional, seed, is_wide=True)
            self._root_tables[interventional, seed] = tables
        return self._root_tables[interventional, seed].under

    def _given_all(self, states: Mapping[int, int]) -> Tables:
        interventional, seed = next(iter(self._root_tables), (False, 0))  # any that are at hand
        certain = {index: np.eye(2)[state] for index, state in states.items()}
        return self.tables([], interventional, seed)(certain)

    @cached_property
    def _informed(self) -> Tables:
        """Under the evidence."""
        tables = self._given_all(self.observed)
        if not (tables.is_sampled or tables.effect_chance[0]):
            raise InputError(f"{self.tree.path}: {self.names[self.effect]} cannot have occurred.")
        return tables

    def beliefs(
        self, nodes: Sequence[int], get_tables: Callable[[], Tables], seed: int
    ) -> dict[int, Belief]:
        if self.is_certain:
            return super().beliefs(nodes, get_tables, seed)
        if not self._root_tables:
            self.tables([], False, seed)
        found = {}
        for index in nodes:
            node = self.compiled.nodes[index]
            if index in self.observed or not node.is_root:
                found[index] = Belief(self.observed.get(index) or self.nodes[index].actual)
            elif index in self.compiled.children:
                joint = self._informed.joint[index][0, 0]
                state = 1 - self.compiled.worst_states.get(index, 0)  # that favours the effect
                found[index] = Belief(state, joint / (joint.sum() or math.nan))
            else:
                found[index] = Belief(1, np.array(node.prior))
        return found

    def may_matter(self, index: int) -> bool:
        is_open = not self.is_certain and index in self.compiled.children and index != self.effect
        return is_open and self.compiled.worst_states.get(index, -1) != self.observed.get(index)

    def dependences(
        self, beliefs: Mapping[int, Belief], usual: Mapping[int, Array], seed: int
    ) -> dict[int, Dependence]:
        if self.is_certain:
            return super().dependences(beliefs, usual, seed)
        return {index: self._dependence(index) for index in beliefs}

    def _dependence(self, index: int) -> Dependence:
        """An event that can only help the effect was needed as often as it makes the difference."""
        worst = self.compiled.worst_states.get(index)
        if not self.may_matter(index):
            return Dependence(Finding("whether", 0.0))
        if worst is None:
            return Dependence(Finding.undecided("whether"))
        tables = self._informed
        needed = tables.slope(index) * (1 - 2 * worst) * tables.marginal(index)[:, 1 - worst]
        with np.errstate(all="ignore"):
            whether = _finding("whether", needed / tables.effect_chance)
            if_so = _finding("whether_if_so", needed / tables.joint[index][:, 0, 1 - worst])
        return Dependence(whether, None if index in self.observed else if_so)

    def _likeliest_failures(self, others: Sequence[Sequence[int]]) -> list[int] | None:
        """The likeliest unobserved events that suffice, and that hold none of `others` whole."""
        nodes = self.compiled.nodes
        clauses = [[TRUE], [nodes[self.effect].holds[1]]]
        clauses += ([nodes[index].holds[state]] for index, state in self.observed.items())
        clauses += ([nodes[index].holds[0] for index in own] for own in others)
        open_events: dict[int, int] = {}
        for index in self.compiled.relevant:
            node: Node = nodes[index]
            clauses += gate_clauses(node.gates)
            clauses += ([-says, holds] for says, holds in zip(node.says, node.holds, strict=False))
            if node.is_root and not all(node.prior):
                clauses.append([node.holds[node.prior.index(1)]])
            elif node.is_root and index not in self.observed:
                open_events[node.holds[1]] = index
        costs = {own: -math.log2(nodes[index].prior[1]) for own, index in open_events.items()}
        found = cheapest(clauses, self.tree.size, costs) if all(clauses) else None
        return None if found is None else [open_events[literal] for literal in found]

    @cached_property
    def _likeliest(self) -> list[int]:
        found = self._likeliest_failures([])
        if found is None:
            raise InputError(
                f"{self.tree.path}: no failures were found that bring {self.names[self.effect]} "
                "about. Name those that were seen with `evidence=`."
            )
        return found

    @cached_property
    def equations(self) -> CompiledModel:
        if self.is_certain:
            return self.compiled
        failed = {**self.observed, **dict.fromkeys(self._likeliest, 1)}
        return _with_failures(self.tree, self.effect, failed)

    def accounts(self) -> list[Finding]:
        if self.is_certain:
            others = [i for i in self.priors if i in self.compiled.children and i not in self.given]
            return [Finding("assumed", len(others))] if others and self.given else []
        cuts = [self._likeliest]
        while len(cuts) < _MOST_EXPLANATIONS and (cut := self._likeliest_failures(cuts)):
            cuts.append(cut)
        found = [self._account(cut) for cut in cuts if cut]
        return sorted(found, key=lambda own: -np.nan_to_num(own.value))

    def _account(self, cut: Sequence[int]) -> Finding:
        """Under a `not`, failures suffice only if certain other events did not occur."""
        states = dict.fromkeys(cut, 1)
        worst = self.compiled.worst_states
        roots = (i for i in self.priors if i in self.compiled.children and worst.get(i) != 0)
        blockers = [i for i in roots if i not in states and i not in self.observed]
        if blockers:
            world = _with_failures(self.tree, self.effect, {**self.observed, **states})
            states |= {i: 0 for i, stops in world.stopping_states(blockers).items() if stops}
        prior = math.prod(self.compiled.nodes[i].prior[state] for i, state in states.items())
        given = self._given_all({**self.observed, **states}).effect_chance[0]
        order = sorted(states, key=self.position.__getitem__)
        with np.errstate(all="ignore"):
            finding = _finding("account", prior * given / self._informed.effect_chance)
        return replace(
            finding,
            names=tuple(self.names[index] for index in order),
            values=() if given > 1 - 1e-9 else (float(given),),
            changed={self.names[index]: states[index] for index in order},
        )


def _finding(kind: str, replicates: Array) -> Finding:
    error = standard_errors(replicates)
    value = float(replicates[0])
    if not math.isfinite(value) or (error is not None and value <= 0):
        return Finding(kind, math.nan, "undecided")
    if error is None:
        return Finding(kind, min(max(value, 0.0), 1.0))
    return Finding(kind, min(value, 1.0), "sampled", float(error))


def _index_of(tree: FaultTree, name: str) -> int:
    try:
        return tree.index[name if name in tree.index else choose("event", name, tree.index)]
    except InputError as error:
        raise InputError(f"{tree.path}: {error}") from None


def observations(tree: FaultTree, evidence: Mapping[str, object]) -> dict[int, int]:
    states = {
        _index_of(tree, name): find_state(name, (0, 1), own) for name, own in evidence.items()
    }
    if len(states) < len(evidence):
        raise InputError(f"{tree.path}: the evidence names an event twice. Keep one.")
    return states
