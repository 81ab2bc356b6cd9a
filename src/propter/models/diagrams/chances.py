"""How each variable goes with the effect, read off a diagram under any priors."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from propter._support.arrays import Array
from propter.models.compiled import CompiledModel
from propter.models.diagrams.building import diagram_of
from propter.models.diagrams.graph import Graph
from propter.models.diagrams.sweeps import sweep_down, sweep_up


class Chances(NamedTuple):
    """By node, as in `Tables` but with no replicates. A node that is out of reach is left out."""

    joint: dict[int, Array]
    after_do: dict[int, Array]
    slopes: dict[int, float]


class DiagramChances:
    def __init__(self, model: CompiledModel, wanted: Sequence[int], interventional: bool) -> None:
        self.model = model
        self.wanted = wanted
        nodes = model.nodes
        between = [i for i in wanted if i in model.children and not nodes[i].is_root]
        between.sort(key=lambda index: nodes[index].is_absence)  # what happened comes first
        self.graph = Graph(model, between)
        watched = [self.graph.literal[index] for index in between]
        self.diagram = diagram_of(self.graph, watched, interventional)
        self.level = {vertex: level for level, vertex in enumerate(self.diagram.vertices)}
        roots = dict(zip(self.diagram.tops, self.diagram.modules[:, 0].tolist(), strict=True))
        self.stands_for = np.array([roots.get(vertex, 0) for vertex in self.diagram.vertices])

    def _prior(self, index: int, priors: Mapping[int, Array]) -> Array:
        return priors[index] if index in priors else np.array(self.model.nodes[index].prior)

    def _of_leaves(self, priors: Mapping[int, Array]) -> Array:
        chances = np.zeros((len(self.level), 2))
        for vertex, chance in self.graph.fixed_chances.items():
            if vertex in self.level:
                chances[self.level[vertex]] = 1 - chance, chance
        for index, vertex in self.graph.literal.items():
            node = self.model.nodes[index]
            if node.is_root and vertex in self.level:
                chances[self.level[vertex]] = priors.get(index, node.prior)
        return chances

    def under(self, priors: Mapping[int, Array]) -> Chances:
        diagram = self.diagram
        chances = self._of_leaves(priors)
        values = sweep_up(diagram.nodes, chances, self.stands_for)
        given, slopes = sweep_down(diagram.nodes, chances, values, diagram.modules)

        def value_of(root: int) -> Array:
            return np.asarray(values[abs(root), :: 1 if root > 0 else -1])

        # From each level's own module out to the effect, whose cases are (as it was, otherwise).
        is_true = bool(self.model.nodes[self.model.effect].actual)
        of_top = np.eye(2)[:: -1 if is_true else 1]
        outward = []
        for top, (_, first, end) in zip(diagram.tops, diagram.modules.tolist(), strict=True):
            is_top = top == self.graph.top
            outward.append(of_top if is_top else given[self.level[top]])
            given[first:end] = outward[-1] @ given[first:end]
            slopes[first:end] *= (1 if is_true else -1) if is_top else slopes[self.level[top]]
        of_effect = value_of(diagram.modules[0, 0])
        regardless = np.tile((of_top @ of_effect)[:, None], 2)

        found = Chances({}, {}, {})
        for index in self.wanted:
            vertex = self.graph.literal.get(index)
            if vertex in self.level:
                level = self.level[vertex]
                found.after_do[index], found.slopes[index] = given[level], float(slopes[level])
                found.joint[index] = given[level] * chances[level]
            elif index == self.model.effect:
                found.after_do[index], found.joint[index] = of_top, of_top * of_effect
            elif vertex in diagram.watched:
                row, roots = diagram.watched[vertex]
                together = np.array([value_of(root)[1] for root in roots[:4]]).reshape(2, 2)
                found.joint[index] = outward[row] @ together.T
                if roots[4:]:
                    found.after_do[index] = outward[row] @ np.array([*map(value_of, roots[4:])]).T
            elif self.model.nodes[index].is_root:
                found.after_do[index], found.slopes[index] = regardless, 0.0
                found.joint[index] = regardless * self._prior(index, priors)
        return found
