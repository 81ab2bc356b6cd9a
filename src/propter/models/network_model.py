"""A Bayesian network and the states observed in it, as a causal model."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from propter._support import progress
from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.core.findings import Finding
from propter.models.circuit import FALSE, Circuit
from propter.models.compiled import CompiledModel, Node, ancestors, default_state
from propter.models.consistency import possible_together
from propter.models.counterfactuals import (
    Counterfactual,
    exact_counterfactual,
    sampled_counterfactual,
)
from propter.models.coupling import (
    States,
    can_pass_on,
    likeliest_responses,
    sampled_failures,
    twin_network,
)
from propter.models.effects import Condition, Contrast, sides_of
from propter.models.formats.reading import NetworkFile
from propter.models.inference import infer, joint_states
from propter.models.interface import Belief, CausalModel, Dependence, contrast_weights
from propter.models.model import Model, Variable
from propter.models.network import TooWide
from propter.models.network_questions import QuestionReader, with_contrast
from propter.models.sampling import sample_network
from propter.models.tables import Priors, Tables, network_tables

_WEIGHTED_SAMPLES = 20_000
# Exact counterfactuals go to the best candidates first, until this many variables have been
# eliminated. A variable costs as much time as about so many cells.
_EXACT_EFFORT = 6000
_CELLS_A_VARIABLE = 4000
_SAMPLED_CELLS = 2**26
_NO_WORDS = Variable()


def _labelled(spec: Variable, label: str | None) -> Variable:
    return spec.model_copy(update={"label": label}) if label and not spec.label else spec


class NetworkModel(CausalModel):
    """The effect's state is among the evidence. `source` may give variables their words."""

    source: Model

    def __init__(self, name: str, file: NetworkFile, source: Model) -> None:
        self.name = name
        self.file = file
        self.plain = file  # without the variable that a contrast adds
        self.source = source
        self.network = file.network
        self.names = file.names
        self.values = file.states
        self.parents = file.network.parents
        self.position = range(len(file.names))
        words = {file.name_for(key): spec for key, spec in source.variables.items()}
        self.specs = [
            _labelled(words.get(each, _NO_WORDS), label)
            for each, label in zip(file.names, file.labels, strict=True)
        ]
        self.given: dict[int, int] = {}  # the evidence, without the effect
        self.evidence: dict[int, int] = {}
        self.effect_text = source.effect

    def asked(self, effect: str | None, evidence: Mapping[str, str]) -> "NetworkModel":
        text = self.effect_text if effect is None else effect
        model = NetworkModel(self.name, self.plain, self.source)
        model.effect_text = text
        reader = QuestionReader(model.file, model.specs)
        model.given = self.given | reader.evidence(evidence)
        if sides := sides_of(text or "", model.index):
            return model._contrasting(*sides)
        model.effect, state = reader.effect(text, model.given)
        model.evidence = model.given | {model.effect: state}
        own = self.file.name_for((self.source.effect or "").partition("=")[0].strip())
        model.outcome = self.source.outcome if own in ("", self.names[model.effect]) else None
        return model

    def _contrasting(self, fact: str, foil: str) -> "NetworkModel":
        reader = QuestionReader(self.file, self.specs)
        given = self.given
        node, state = reader.effect(fact, given)
        other, rival = reader.foil(foil, node)
        if (given | {node: state}).get(other) == rival:
            raise InputError(f"{self.file.path}: {foil!r} is true as well. Name what is not.")
        wider = with_contrast(self.file, str(self.effect_text), (node, state), (other, rival))
        effect = len(self.names)
        model = NetworkModel(self.name, wider, self.source)
        model.plain = self.plain
        model.effect_text = self.effect_text
        model.given = given
        model.effect = effect
        model.evidence = given | {node: state, effect: 1}
        model.outcome = None
        model.is_formula = True
        sides = ((fact, node, state), (foil, other, rival))
        model.contrast = Contrast(
            *(Condition.of(text, self.names[i], self.values[i][k]) for text, i, k in sides)
        )
        return model

    def about(self, index: int) -> CausalModel | None:
        if index not in self.evidence:
            return None
        return self.given_the_effect().asked(self.names[index], {})

    def given_the_effect(self) -> "NetworkModel":
        known = copy.copy(self)
        known.given = {i: own for i, own in self.evidence.items() if i < len(self.plain.names)}
        return known

    def _impossible(self, cause: str = "has probability 0") -> InputError:
        given = [f"{self.names[node]}={self.values[node][k]}" for node, k in self.evidence.items()]
        shown = ", ".join([*given[:8], "..."] if len(given) > 8 else given)
        return InputError(
            f"{self.file.path}: impossible evidence: {shown} {cause}. Correct or remove some of it."
        )

    @cached_property
    def _informed(self) -> list[int]:
        """The evidence and its ancestors. No other variable bears on them."""
        return ancestors(self.parents, self.evidence)

    def _is_fixed(self, index: int) -> bool:
        table = self.network.tables[index]
        return bool(self.parents[index]) and bool((table.max(axis=-1) == 1).all())

    def is_gate(self, index: int) -> bool:
        return index in self.contrasted or (self._is_fixed(index) and not self.specs[index].label)

    def opposes(self, parent: int, child: int) -> bool:
        """Only variables that either happen or do not have a direction."""
        ends = (parent, child)
        defaults = [default_state(self.names[i], self.values[i], self.specs[i]) for i in ends]
        if defaults[0] is None or defaults[1] is None or any(len(self.values[i]) > 2 for i in ends):
            return False
        fails = self.network.tables[child][..., defaults[1]]
        fails = np.moveaxis(fails, self.parents[child].index(parent), 0)
        rise = fails[1 - defaults[0]] - fails[defaults[0]]
        return bool((rise >= 0).all() and rise.any())

    @cached_property
    def is_certain(self) -> bool:
        between = (node for node in (self.effect, *self.upstream) if self.parents[node])
        return all(map(self._is_fixed, between)) and all(
            len(self._possible[node]) == 1 for node in self.upstream
        )

    def tables(
        self, nodes: Sequence[int], interventional: bool, seed: int
    ) -> Callable[[Priors], Tables]:
        return partial(self._tables, ancestors(self.parents, [self.effect, *nodes]), seed)

    def _tables(self, nodes: Sequence[int], seed: int, priors: Priors) -> Tables:
        network = self.network.with_tables(priors)
        tables = network_tables(network, nodes, self.effect, self.evidence[self.effect], seed)
        if not (priors or tables.is_sampled or tables.joint[self.effect][0, 0].any()):
            raise self._impossible()
        return tables

    @property
    def priors(self) -> Priors:
        return {i: table for i, table in enumerate(self.network.tables) if not self.parents[i]}

    def _weighted_samples(
        self, nodes: Sequence[int], count: int, seed: int
    ) -> tuple[States, Array]:
        """Given the evidence, for a network too wide to draw from exactly. Weights add up to 1."""
        rng = np.random.default_rng(abs(seed))
        states, logs = sample_network(self.network, nodes, self.evidence, _WEIGHTED_SAMPLES, rng)
        if logs.max() == -np.inf:
            raise InputError(
                f"{self.file.path}: the network is too wide for exact inference, and the evidence "
                f"arose in none of {_WEIGHTED_SAMPLES:,} samples. Check it, or remove some of it."
            )
        kept = np.flatnonzero(logs > -np.inf)[:count]
        weights = np.exp(logs[kept] - logs[kept].max())
        return {node: own[kept] for node, own in states.items()}, weights / weights.sum()

    def _exact_posterior(self, nodes: Sequence[int]) -> dict[int, Array]:
        any_state = np.ones((1, len(self.values[self.effect])))
        posterior = infer(self.network, nodes, self.evidence, self.effect, any_state)
        if posterior is None:
            raise self._impossible()
        return {node: joint[0] for node, joint in posterior.joint.items()}

    def _posterior(self, nodes: Sequence[int], tables: Tables, seed: int) -> dict[int, Array]:
        if len(self.evidence) == 1 and not tables.is_sampled:
            chance = tables.joint[self.effect][0, 0].sum()
            return {node: tables.joint[node][0, 0] / chance for node in nodes}
        try:
            return self._exact_posterior(nodes)
        except TooWide:
            states, weights = self._weighted_samples(nodes, _WEIGHTED_SAMPLES, seed)
            counts = {n: np.bincount(states[n], weights, len(self.values[n])) for n in nodes}
            return {node: np.asarray(own, float) for node, own in counts.items()}

    @cached_property
    def _possible(self) -> dict[int, list[int]]:
        """The states that the evidence is not known to rule out."""
        try:
            posterior = self._exact_posterior(self._informed)
        except TooWide:
            every = {node: list(range(len(self.values[node]))) for node in self._informed}
            return every | {node: [state] for node, state in self.evidence.items()}
        return {node: np.flatnonzero(own).tolist() for node, own in posterior.items()}

    def beliefs(
        self, nodes: Sequence[int], get_tables: Callable[[], Tables], seed: int
    ) -> dict[int, Belief]:
        """An unobserved variable is taken in the likeliest state that makes the effect likelier."""
        tables = get_tables()
        needed = ancestors(self.parents, [*self.evidence, *nodes])
        posterior = self._posterior(needed, tables, seed)
        preferences = {}
        for node in {*self.upstream, *nodes} - self.evidence.keys():
            chances = posterior[node].tolist()
            effect = tables.after_do[node][0, 0]
            raises = (effect > (1 + 1e-9) * (effect @ tables.marginal(node)[0])).tolist()
            preferences[node] = sorted(
                range(len(chances)), key=lambda k: (not (chances[k] and raises[k]), -chances[k])
            )
        upstream = set(self.upstream)
        surest = sorted(
            preferences,
            key=lambda n: (n not in upstream, -round(posterior[n][preferences[n][0]], 9), n),
        )
        states = possible_together(
            self.network, needed, self.evidence, {node: preferences[node] for node in surest}
        )
        return {
            node: Belief(states[node], None if node in self.evidence else posterior[node])
            for node in nodes
        }

    def counterfactual(self, states: Mapping[int, int], seed: int) -> Counterfactual:
        nodes = range(len(self.names))
        try:
            exact = exact_counterfactual(self.network, self.evidence, states)
        except TooWide:
            rng = np.random.default_rng(abs(seed))
            actual, weights = self._given_the_evidence(nodes, _WEIGHTED_SAMPLES, seed, rng)
            return sampled_counterfactual(
                self.network, actual, weights / weights.sum(), states, rng
            )
        if exact is None:
            raise self._impossible()
        return exact

    def _given_the_evidence(
        self, nodes: Sequence[int], count: int, seed: int, rng: np.random.Generator
    ) -> tuple[States, Array]:
        """Samples, and their weights."""
        try:
            actual = joint_states(self.network, nodes, self.evidence, count, rng)
        except TooWide:
            return self._weighted_samples(nodes, count, seed + 1)
        if actual is None:
            raise self._impossible()
        return actual, np.ones(count)

    def _likeliest_states(self) -> dict[int, int]:
        nodes = self._informed
        try:
            found = joint_states(self.network, nodes, self.evidence)
        except TooWide:
            drawn, _ = self._weighted_samples(nodes, _WEIGHTED_SAMPLES, seed=0)
            families = ((node, (*self.parents[node], node)) for node in nodes)
            logs = sum(
                np.log(self.network.tables[n][tuple(drawn[m] for m in f)]) for n, f in families
            )
            return {node: int(drawn[node][np.argmax(logs)]) for node in nodes}
        if found is None:
            raise self._impossible()
        return {node: int(own[0]) for node, own in found.items()}

    @cached_property
    def equations(self) -> CompiledModel:
        """The likeliest states together, and each variable's likeliest response to a change."""
        states = self._likeliest_states()
        relevant = {self.effect, *self.upstream}
        circuit = Circuit()
        nodes: list[Node] = []
        for index, table in enumerate(self.network.tables):
            values = self.values[index]
            node = Node(
                self.names[index], values, circuit.new_variable(len(values)), self.specs[index]
            )
            node.default = default_state(node.name, values, node.spec)
            node.actual = states.get(index, 0)
            if not self.parents[index]:
                node.prior = tuple(table.tolist())
            elif index in relevant:
                node.parents = self.parents[index]
                actual = tuple(states[each] for each in (*node.parents, index))
                cases = circuit.merged(
                    (
                        int(state),
                        [nodes[p].holds[k] for p, k in zip(node.parents, row, strict=True)],
                    )
                    for row, state in np.ndenumerate(likeliest_responses(table, actual))
                )
                node.says = tuple(cases.get(state, FALSE) for state in range(len(values)))
                node.gates = circuit.take_gates(node.says)
            else:  # it has no bearing on the effect, and only keeps its place
                node.prior = (1 / len(values),) * len(values)
            nodes.append(node)
        return CompiledModel(nodes, circuit.size, self.effect, written_order=self.names)

    @cached_property
    def _reaching(self) -> set[int]:
        """The variables from which a change can travel to the effect."""
        reaching = {self.effect}
        for node in sorted([self.effect, *self.upstream], reverse=True):
            table = self.network.tables[node]
            exactly = node != self.effect and table.shape[-1] > 2
            for axis, parent in enumerate(self.parents[node] if node in reaching else ()):
                if can_pass_on(table, axis, self._possible[parent], self._possible[node], exactly):
                    reaching.add(parent)
        return reaching - {self.effect}

    def may_matter(self, index: int) -> bool:
        return not self.is_certain and index in self._reaching

    def dependences(
        self, beliefs: Mapping[int, Belief], usual: Mapping[int, Array], seed: int
    ) -> dict[int, Dependence]:
        if self.is_certain:
            return super().dependences(beliefs, usual, seed)
        found = {node: Dependence(Finding("whether", 0.0)) for node in beliefs}
        contrasts = {
            node: np.array(
                [contrast_weights(usual[node][0], k) for k in range(usual[node].shape[1])]
            )
            for node in beliefs
            if node in self._reaching
        }
        # Where how usual each other state is was itself sampled, nothing about it is exact.
        knowable = {n: own for n, own in contrasts.items() if len(own) == 2 or len(usual[n]) == 1}
        with progress.task("Working out counterfactuals", len(contrasts)) as task:
            for node, dependence in self._exact_dependences(knowable, beliefs):
                found[node] = dependence
                del contrasts[node]
                task.done += 1
            for node, dependence in self._sampled_dependences(contrasts, beliefs, seed):
                found[node] = dependence
                task.done += 1
        return found

    def _exact_dependences(
        self, contrasts: Mapping[int, Array], beliefs: Mapping[int, Belief]
    ) -> Iterator[tuple[int, Dependence]]:
        upstream = [*sorted(self.upstream), self.effect]
        happened = np.arange(len(self.values[self.effect])) == self.evidence[self.effect]
        cases = np.array([happened, ~happened], float)
        effort = 0.0
        for node, own in contrasts.items():
            if effort > _EXACT_EFFORT:
                return
            effort += len(self._informed)
            try:
                both, twins = twin_network(self.network, self.evidence, {node: own}, upstream)
                effort += len(twins)
                nodes = [*self._informed, *twins.values()]
                posterior = infer(both, nodes, self.evidence, twins[self.effect], cases)
            except TooWide:
                continue
            assert posterior is not None
            effort += posterior.cells / _CELLS_A_VARIABLE
            joint = posterior.joint[node]
            survives, fails = joint[:, beliefs[node].state].tolist()
            if_so = None
            if node not in self.evidence and survives + fails:
                if_so = Finding("whether_if_so", fails / (survives + fails))
            yield node, Dependence(Finding("whether", float(joint[1].sum() / joint.sum())), if_so)

    def _sampled_dependences(
        self, contrasts: Mapping[int, Array], beliefs: Mapping[int, Belief], seed: int
    ) -> Iterator[tuple[int, Dependence]]:
        if not contrasts:
            return
        upstream = [*sorted(self.upstream), self.effect]
        count = int(np.clip(_SAMPLED_CELLS // len(upstream) ** 2, 200, _WEIGHTED_SAMPLES))
        rng = np.random.default_rng(abs(seed))
        actual, weights = self._given_the_evidence(self._informed, count, seed, rng)
        for node, fails in sampled_failures(self.network, actual, contrasts, upstream, rng):
            is_so = actual[node] == beliefs[node].state
            if_so = _weighted_share("whether_if_so", fails[is_so], weights[is_so])
            whether = _weighted_share("whether", fails, weights)
            yield node, Dependence(whether, None if node in self.evidence else if_so)


def _weighted_share(kind: str, holds: np.ndarray, weights: Array) -> Finding:
    """A sample that saw no case leaves the chance undecided, and does not make it 0."""
    if not weights[holds].any():
        return Finding.undecided(kind)
    share = min(1.0, float(weights[holds].sum() / weights.sum()))
    effective = float(weights.sum() ** 2 / (weights @ weights))
    return Finding.sampled(kind, share, effective)
