"""What most likely happened in a network, and the equations that this suggests."""

import numpy as np

from propter._support.arrays import Array
from propter._support.errors import InputError
from propter.models.circuit import FALSE, Circuit
from propter.models.compiled import CompiledModel, Node, ancestors
from propter.models.inference import infer
from propter.models.model import Variable
from propter.models.network import ObservedNetwork, TooWide
from propter.models.sampling import sample_network

_SAMPLES = 20_000


def impossible(observed: ObservedNetwork, cause: str = "has probability 0") -> InputError:
    given = [f"{observed.names[n]}={observed.states[n][k]}" for n, k in observed.evidence.items()]
    shown = ", ".join(given[:8]) + ", ..." * (len(given) > 8)
    return InputError(
        f"{observed.source}: impossible evidence: {shown} {cause}. Correct or remove some of it."
    )


def likeliest_states(
    observed: ObservedNetwork, evidence: dict[int, int], nodes: list[int], seed: int = 0
) -> dict[int, int]:
    """Each node's most probable state on its own, given the evidence."""
    network = observed.network
    effect = observed.effect
    nodes = ancestors(network.parents, [*evidence, *nodes])
    try:
        posterior = infer(
            network, nodes, evidence, effect, np.ones((1, len(observed.states[effect])))
        )
    except TooWide:
        rng = np.random.default_rng(abs(seed))
        states, logs = sample_network(network, nodes, evidence, _SAMPLES, rng)
        if logs.max() == -np.inf:
            raise impossible(observed, f"arose in none of {_SAMPLES:,} samples") from None
        weights = np.exp(logs - logs.max())
        return {node: int(np.bincount(own, weights).argmax()) for node, own in states.items()}
    if posterior is None:
        raise impossible(observed)
    return {node: int(joint.argmax()) for node, joint in posterior.joint.items()}


def _consistent_states(observed: ObservedNetwork, nodes: list[int]) -> dict[int, int]:
    """States that are each the likeliest can be impossible together. Fix such ones in turn."""
    network = observed.network
    evidence = dict(observed.evidence)
    while True:
        states = likeliest_states(observed, evidence, nodes)
        families = ((node, (*network.parents[node], node)) for node in states)
        clashes = (f for n, f in families if not network.tables[n][tuple(states[m] for m in f)])
        if (clash := next(clashes, None)) is None:
            return states
        free = next(member for member in clash if member not in evidence)
        evidence[free] = states[free]


def _counterfactual_states(table: Array, actual: tuple[int, ...]) -> Array:
    """For each setting of the parents, the likeliest state, given the actual one.

    The two worlds agree as often as their distributions allow (the maximal coupling).
    """
    factual = table[actual[:-1]]
    state = actual[-1]
    stays = np.minimum(1, table[..., state] / factual[state])
    gains = np.maximum(table - factual, 0)
    chances = gains / np.maximum(gains.sum(axis=-1, keepdims=True), 1e-300) * (1 - stays[..., None])
    chances[..., state] = stays + 1e-12
    return np.asarray(chances.argmax(axis=-1))


def structure_of(observed: ObservedNetwork) -> CompiledModel:
    """The effect and its ancestors, in their likeliest states, with deterministic equations."""
    network = observed.network
    circuit = Circuit()
    kept = ancestors(network.parents, [observed.effect])
    states = _consistent_states(observed, kept)
    place = {n: i for i, n in enumerate(kept)}
    nodes: list[Node] = []
    for index in kept:
        values = observed.states[index]
        table = network.tables[index]
        node = Node(observed.names[index], values, circuit.new_variable(len(values)), Variable())
        node.actual = states[index]
        node.parents = tuple(place[p] for p in network.parents[index])
        if node.parents:
            actual = tuple(states[each] for each in (*network.parents[index], index))
            cases = circuit.merged(
                (int(state), [nodes[p].holds[k] for p, k in zip(node.parents, row, strict=True)])
                for row, state in np.ndenumerate(_counterfactual_states(table, actual))
            )
            node.says = tuple(cases.get(state, FALSE) for state in range(len(values)))
            node.gates = circuit.take_gates(node.says)
        else:
            node.prior = tuple(table.tolist())
        nodes.append(node)
    order = [node.name for node in nodes]
    return CompiledModel(observed.name, nodes, circuit.size, len(nodes) - 1, written_order=order)
