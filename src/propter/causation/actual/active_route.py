"""Hitchcock's (2001) definition: the effect depends on the cause along one route, all else held."""

from collections.abc import Collection, Iterator

from propter.causation.actual.encoding import Encoding, Witness
from propter.models.compiled import CompiledModel, exactly_one


class _Routes(Encoding):
    """One flagged start, and from each node on the route one edge onward."""

    def __init__(self, model: CompiledModel, starts: Collection[int]) -> None:
        super().__init__(model, starts)
        clauses, self.top = exactly_one(list(self.flags.values()), self.top)
        self.onward: dict[int, dict[int, int]] = {}
        arriving: dict[int, list[int]] = {index: [] for index in model.relevant}
        for index in model.relevant[:-1]:
            edges = self.onward[index] = {c: self.new_literal() for c in model.children[index]}
            on_route = self.new_literal()
            entries = [*arriving[index], *([self.flags[index]] if index in self.flags else [])]
            one_way, self.top = exactly_one([-on_route, *edges.values()], self.top)
            clauses += [*one_way, [-on_route, *entries], *([-entry, on_route] for entry in entries)]
            if index in self.holds:
                clauses += ([on_route, self.holds[index]], [-on_route, -self.holds[index]])
            for child, edge in edges.items():
                arriving[child].append(edge)
        self.add(clauses)

    def witness(self) -> Witness:
        route = self.flagged()
        while route[-1] != self.model.effect:
            route += (c for c, edge in self.onward[route[-1]].items() if self.is_true(edge))
        return Witness({route[0]: self.state(route[0])}, self.overruled(), tuple(route))


def active_route_causes(
    model: CompiledModel, among: Collection[int] | None = None
) -> Iterator[Witness]:
    starts = set(model.relevant[:-1])
    if among is not None:
        starts.intersection_update(among)
    if starts:
        with _Routes(model, starts) as routes:
            while routes.solve():
                witness = routes.witness()
                yield witness
                routes.add([[-routes.flags[witness.route[0]]]])
