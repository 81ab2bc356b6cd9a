"""`causes`: the actual causes of an effect, each with its witness."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Literal

from propter._io.results import Result, ResultList, Row
from propter._support import defaults, progress
from propter._support.errors import InputError, choose, require_between
from propter._support.pairs import Pairs, as_list
from propter.causation.actual.active_route import active_route_causes
from propter.causation.actual.but_for import but_for_causes
from propter.causation.actual.encoding import Witness
from propter.causation.actual.halpern import causes_containing, halpern_causes, smallest_within
from propter.causation.lookup import as_structure, indices_of
from propter.causation.sources import WorldSource, load_causal
from propter.models.compiled import CompiledModel, find_state
from propter.models.model import State

_SEARCH_EFFORT = 100_000  # causes searched, times variables

Method = Literal["halpern", "but-for", "active-route"]
METHODS: dict[Method, Callable[[CompiledModel], Iterable[Witness]]] = {
    "halpern": halpern_causes,
    "but-for": but_for_causes,
    "active-route": active_route_causes,
}


def _settings(values: dict[str, State]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


@dataclass(frozen=True)
class ActualCause:
    """With `contrast` in place of `values`, and `held` as it was, the effect would have failed.

    `responsibility` is 1 / (variables changed + variables held). `route` is Hitchcock's.
    """

    variables: tuple[str, ...]
    values: dict[str, State]
    contrast: dict[str, State]
    held: dict[str, State]
    responsibility: float
    route: tuple[str, ...]

    @classmethod
    def of(cls, structure: CompiledModel, witness: Witness) -> "ActualCause":
        nodes = structure.nodes
        order = structure.position.__getitem__
        members = [(nodes[i], witness.contrast[i]) for i in sorted(witness.contrast, key=order)]
        return cls(
            tuple(node.name for node, _ in members),
            {node.name: node.value for node, _ in members},
            {node.name: node.values[state] for node, state in members},
            {nodes[index].name: nodes[index].value for index in sorted(witness.held, key=order)},
            1 / (len(members) + len(witness.held)),
            tuple(nodes[index].name for index in witness.route),
        )

    def __str__(self) -> str:
        held = f", holding {_settings(self.held)}" if self.held else ""
        return f"{_settings(self.values)}  (not with {_settings(self.contrast)}{held})"


@dataclass(frozen=True)
class Causes(ResultList[ActualCause]):
    """`complete` is false if the list was cut at the limit."""

    effect: str
    method: Method
    complete: bool

    @property
    def responsibility(self) -> dict[str, float]:
        """Each variable's best over the listed causes: Halpern's (2016) degree, if complete."""
        best: dict[str, float] = {}
        for cause in self:
            best |= {name: max(best.get(name, 0), cause.responsibility) for name in cause.variables}
        return best

    def rows(self) -> list[Row]:
        return [
            {"cause": number, "variable": name, "value": str(cause.values[name])}
            | {"contrast": str(cause.contrast[name]), "held": _settings(cause.held)}
            | {"responsibility": cause.responsibility, "complete": self.complete}
            for number, cause in enumerate(self, 1)
            for name in cause.variables
        ]

    def document(self) -> Any:
        heading = {"effect": self.effect, "method": self.method, "complete": self.complete}
        causes = [vars(cause) for cause in self]
        return heading | {"causes": causes, "responsibility": self.responsibility}

    @property
    def summary(self) -> str:
        count = f"{len(self):,} {self.method} cause{'s' * (len(self) != 1)} of {self.effect}"
        if not self.complete:
            return f"The list is cut after {count}. Raise --limit for more."
        shares = list(self.responsibility.items()) if self.method == "halpern" else []
        shown = ", ".join(f"{name} 1/{1 / share:.0f}" for name, share in shares[:12])
        more = ", ..." * (len(shares) > 12)
        return f"{count}." + (f" Responsibility: {shown}{more}." if shares else "")

    def __str__(self) -> str:
        return "\n".join([*map(str, self), self.summary])


def effect_text(structure: CompiledModel) -> str:
    node = structure.nodes[structure.effect]
    return f"{node.name}={node.value}" if node.name in structure.written_order else node.name


def causes(
    model: WorldSource,
    *,
    effect: str | None = None,
    method: str = "halpern",
    limit: int = defaults.CAUSE_LIMIT,
    evidence: Pairs = (),
    scene: str | None = None,
    on_cause: Callable[[ActualCause], object] | None = None,
) -> Causes:
    """List the causes, up to `limit` (0 for all). `on_cause` hears of each as it is found.

    >>> [cause.variables for cause in causes("rock-throwing")]
    [('suzy',), ('suzy_hits',)]
    """
    require_between("--limit", limit, 0, 10**12)
    chosen = choose("method", method, METHODS)
    structure = as_structure(load_causal(model, scene, effect, evidence))
    witnesses = iter(METHODS[chosen](structure))
    found = []
    with progress.task("Listing causes"):
        for witness in islice(witnesses, limit or None):
            found.append(ActualCause.of(structure, witness))
            if on_cause:
                on_cause(found[-1])
        complete = next(witnesses, None) is None
    place = {name: position for position, name in enumerate(structure.written_order)}
    found.sort(key=lambda each: (len(each.variables), [place[name] for name in each.variables]))
    return Causes(tuple(found), effect_text(structure), chosen, complete)


@dataclass(frozen=True)
class Verdict(Result):
    """`cause` is the proposed one if it is a cause, or else a cause that it holds or is part of."""

    proposed: dict[str, State]
    effect: str
    is_cause: bool
    reason: str
    responsibility: float | None
    cause: ActualCause | None

    def rows(self) -> list[Row]:
        cause = str(self.cause) if self.cause else None
        return [vars(self) | {"proposed": _settings(self.proposed), "cause": cause}]

    def document(self) -> Any:
        return asdict(self)

    def __str__(self) -> str:
        answer = "is" if self.is_cause else "is not"
        lines = [f"{_settings(self.proposed)} {answer} a cause of {self.effect}{self.reason}."]
        lines += [f"  {self.cause}"] if self.cause else []
        lines += [f"Responsibility: 1/{1 / self.responsibility:.0f}"] if self.responsibility else []
        return "\n".join(lines)


def _proposal(structure: CompiledModel, cause: str | Iterable[str]) -> dict[int, int]:
    """Nodes and their states, from names or `name=value`, between commas or "and"."""
    texts = [
        part
        for text in as_list(cause)
        for part in ([text] if text in structure.index else re.split(r",|\sand\s", text))
    ]
    pairs = {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}
    if not pairs:
        raise InputError("No cause is proposed. Name one or more variables.")
    states = {}
    for index, value in zip(indices_of(structure, "CAUSE", pairs), pairs.values(), strict=True):
        node = structure.nodes[index]
        states[index] = find_state(node.name, node.values, value) if value else node.actual
    return states


def _best_containing(
    structure: CompiledModel, index: int, limit: int
) -> tuple[Witness | None, bool]:
    search: Iterator[Witness | None] = causes_containing(structure, index)
    found = list(islice(search, limit + 1))
    sizes = (each for each in found if each)
    best = min(sizes, key=lambda each: len(each.contrast) + len(each.held), default=None)
    return best, len(found) <= limit


def check(
    model: WorldSource,
    cause: str | Iterable[str],
    *,
    effect: str | None = None,
    method: str = "halpern",
    evidence: Pairs = (),
    scene: str | None = None,
    limit: int | None = None,
) -> Verdict:
    """Check one proposed cause. For a mere part of a cause, `limit` causes are searched.

    >>> check("rock-throwing", "suzy").is_cause, check("rock-throwing", "billy").is_cause
    (True, False)
    """
    chosen = choose("method", method, METHODS)
    structure = as_structure(load_causal(model, scene, effect, evidence))
    if limit is None:
        limit = max(10, _SEARCH_EFFORT // len(structure.relevant))
    require_between("--limit", limit, 1, 10**12)
    states = _proposal(structure, cause)
    nodes = structure.nodes

    def verdict(reason: str, witness: Witness | None = None, share: float | None = 0.0) -> Verdict:
        shown = ActualCause.of(structure, witness) if witness else None
        proposed = {nodes[index].name: nodes[index].values[k] for index, k in states.items()}
        share = shown.responsibility if shown and share else share
        return Verdict(proposed, effect_text(structure), not reason, reason, share, shown)

    if untrue := [nodes[i] for i, state in states.items() if state != nodes[i].actual]:
        return verdict(f": {untrue[0].name} was actually {untrue[0].value}")
    if outside := [i for i in states if i not in structure.children or i == structure.effect]:
        return verdict(f": {nodes[outside[0]].name} is not upstream of it")
    if chosen != "halpern":
        if len(states) > 1:
            raise InputError(f"The {chosen} test takes one variable. Name one, or use halpern.")
        test = but_for_causes if chosen == "but-for" else active_route_causes
        witness = next(iter(test(structure, list(states))), None)
        return verdict("" if witness else f": it fails the {chosen} test", witness, None)
    if witness := smallest_within(structure, states):
        if len(witness.contrast) < len(states):
            return verdict(": a part of it is enough", witness, None)
        return verdict("", witness, 1.0)
    if len(states) > 1:
        return verdict(": no change to these stops it")
    witness, complete = _best_containing(structure, next(iter(states)), limit)
    cut = "" if complete else f" (of the first {limit:,} causes searched)"
    if witness:
        return verdict(f", but it is part of one{cut}", witness, 1.0)
    return verdict(f", nor part of one{cut}", None, 0.0 if complete else None)
