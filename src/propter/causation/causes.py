"""`causes`: the actual causes of an effect, each with its witness."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

from propter._io.results import ResultList, Row
from propter._support import defaults, progress
from propter._support.arguments import Pairs, checked
from propter._support.errors import InputError, choose, require_between
from propter.causation.actual.active_route import active_route_causes
from propter.causation.actual.but_for import but_for_causes
from propter.causation.actual.encoding import Witness
from propter.causation.actual.halpern import halpern_causes
from propter.causation.actual.solving import OutOfEffort
from propter.causation.inquiry import Inquiry
from propter.causation.numeric.inquiry import NumericInquiry
from propter.causation.numeric.inquiry import Witness as NumericWitness
from propter.causation.numeric.least import least_witnesses
from propter.causation.sources import WorldSource, load_causal
from propter.core.candidates import State
from propter.models.compiled import CompiledModel
from propter.models.interface import CausalModel
from propter.models.numeric.interface import NumericModel

_MOST_SHOWN = 12

Definition = Literal["halpern", "but-for", "active-route"]
METHODS: dict[Definition, Callable[[CompiledModel, Collection[int] | None], Iterable[Witness]]] = {
    "halpern": halpern_causes,
    "but-for": but_for_causes,
    "active-route": active_route_causes,
}


def settings_text(values: dict[str, State]) -> str:
    shown = {name: f"{own:.7g}" if type(own) is float else own for name, own in values.items()}
    return ", ".join(f"{name}={value}" for name, value in shown.items())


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
    def of(cls, model: CompiledModel, witness: Witness) -> "ActualCause":
        contrast, held = witness.in_words(model)
        values = {name: model.nodes[model.index[name]].value for name in contrast}
        route = tuple(model.nodes[index].name for index in witness.route)
        return cls(tuple(contrast), values, contrast, held, 1 / witness.size, route)

    @classmethod
    def of_numbers(cls, model: NumericModel, witness: NumericWitness) -> "ActualCause":
        contrast, held = map(model.in_words, witness)
        values = {model.names[index]: model.value(index) for index in witness.changed}
        return cls(tuple(contrast), values, contrast, held, 1 / (len(contrast) + len(held)), ())

    def __str__(self) -> str:
        held = f", holding {settings_text(self.held)}" if self.held else ""
        return f"{settings_text(self.values)}  (not with {settings_text(self.contrast)}{held})"


@dataclass(frozen=True)
class Causes(ResultList[ActualCause]):
    """`complete` is false if the list was cut at the limit, or if the search `is_cut_short`.

    Unless `is_certain`, they are the causes in a network's likeliest account of what happened.
    `unobserved` then gives the chance that each had the value shown, and `undecided` names the
    variables that may or may not be part of a cause.
    """

    effect: str
    method: Definition
    complete: bool
    is_cut_short: bool = False
    is_certain: bool = True
    unobserved: dict[str, float] = field(default_factory=dict)
    undecided: tuple[str, ...] = ()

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
            | {"contrast": str(cause.contrast[name]), "held": settings_text(cause.held)}
            | {"responsibility": cause.responsibility, "complete": self.complete}
            | ({} if self.is_certain else self._doubts_about(name))
            for number, cause in enumerate(self, 1)
            for name in cause.variables
        ]

    def _doubts_about(self, name: str) -> Row:
        is_cause = None if name in self.undecided else True
        return {"probability": self.unobserved.get(name, 1.0), "is_cause": is_cause}

    def document(self) -> Any:
        heading: dict[str, Any] = {
            "effect": self.effect,
            "method": self.method,
            "complete": self.complete,
        }
        if not self.is_certain:
            heading |= {"unobserved": self.unobserved, "undecided": self.undecided}
        causes = [vars(cause) for cause in self]
        return heading | {"causes": causes, "responsibility": self.responsibility}

    @property
    def summary(self) -> str:
        count = f"{len(self):,} {self.method} {'cause' if len(self) == 1 else 'causes'}"
        lines = [f"{count} of {self.effect}"]
        if not self.is_certain:
            lines[0] += ", in the likeliest account of what happened"
        if self.is_cut_short:
            lines[0] = f"The search was cut short after {lines[0]}. Any others are undecided"
        elif not self.complete:
            lines[0] = f"The list is cut after {lines[0]}. Raise --limit for more"
        elif self.method == "halpern" and self.items:
            shares = (f"{name} 1/{1 / share:.0f}" for name, share in self.responsibility.items())
            lines[0] += f". Responsibility: {_first_of(list(shares))}"
        if self.unobserved:
            chances = [f"{name} (probability {own:.3g})" for name, own in self.unobserved.items()]
            lines.append(f"Unobserved: {_first_of(chances)}")
        if self.undecided:
            lines.append(f"Undecided, given the evidence: {_first_of(self.undecided)}")
        return "\n".join(f"{line}." for line in lines)

    def __str__(self) -> str:
        return "\n".join([*map(str, self), self.summary])


def _first_of(items: Sequence[str]) -> str:
    return ", ".join([*items[:_MOST_SHOWN], "..."] if len(items) > _MOST_SHOWN else items)


def effect_text(model: CompiledModel) -> str:
    node = model.nodes[model.effect]
    return f"{node.name}={node.value}" if node.name in model.written_order else node.name


def numeric_effect_text(model: NumericModel) -> str:
    name = model.names[model.effect]
    if model.is_formula:
        return name
    if model.is_opaque and model.relation == "==":
        return "the decision"
    if model.relation == "==":
        return f"{name}={model.value(model.effect)}"
    return f"{name} {model.relation} {model.threshold:.7g}"


def require_for_numbers(method: Definition) -> None:
    if method == "active-route":
        raise InputError("The active-route test needs listed values. Use halpern or but-for.")


@checked
def causes(
    model: WorldSource,
    *,
    effect: str | None = None,
    method: str = "halpern",
    limit: int = defaults.CAUSE_LIMIT,
    roots: bool = False,
    evidence: Pairs = (),
    scene: str | None = None,
    on_cause: Callable[[ActualCause], object] | None = None,
) -> Causes:
    """List the actual causes of an effect, each with its witness.

    Parameters
    ----------
    model
        A causal model or network, a scene or a `World`: a file, a bundled name or an object.
    effect, evidence, scene
        As for `load_model`.
    method
        "halpern" (Halpern 2015), "but-for" or "active-route" (Hitchcock 2001).
    limit
        Stop after so many; 0 for all.
    roots
        Only causes that are made of roots, such as a fault tree's basic events.
    on_cause
        Called with each cause as it is found.

    Returns
    -------
    Causes
        A sequence of `ActualCause`, the smallest first.

    Examples
    --------
    >>> [cause.variables for cause in causes("rock-throwing")]
    [('suzy',), ('suzy_hits',)]
    """
    require_between("`limit=`", limit, 0, 10**12)
    chosen = choose("method", method, METHODS)
    loaded = load_causal(model, scene, effect, evidence)
    if isinstance(loaded, NumericModel):
        return _of_numbers(NumericInquiry(loaded), chosen, limit, roots, on_cause)
    equations = loaded.equations
    among = [i for i in loaded.upstream if equations.nodes[i].is_root or not roots]
    among = [index for index in among if index not in loaded.contrasted]
    witnesses = iter(METHODS[chosen](equations, among))
    found = []
    is_cut_short = False
    with progress.task("Listing causes", limit or None) as task:
        try:
            for witness in islice(witnesses, limit or None):
                found.append(ActualCause.of(equations, witness))
                task.done += 1
                if on_cause:
                    on_cause(found[-1])
            complete = next(witnesses, None) is None
        except OutOfEffort:
            complete, is_cut_short = False, True
    place = {name: position for position, name in enumerate(equations.written_order)}
    found.sort(key=lambda each: (len(each.variables), [place[name] for name in each.variables]))
    listed = Causes(tuple(found), effect_text(equations), chosen, complete, is_cut_short)
    return listed if loaded.is_certain else _with_doubts(listed, loaded)


def _of_numbers(
    inquiry: NumericInquiry,
    method: Definition,
    limit: int,
    roots: bool,
    on_cause: Callable[[ActualCause], object] | None,
) -> Causes:
    require_for_numbers(method)
    model = inquiry.model
    among = inquiry.roots if roots else inquiry.scored
    if method == "but-for":
        witnesses = [inquiry.witnesses[index] for index in among if inquiry.is_but_for(index)]
        is_cut_short = any(inquiry.priors[index] is None for index in inquiry.roots)
    else:
        witnesses, is_whole = least_witnesses(inquiry, among)
        is_cut_short = not is_whole
    found = tuple(ActualCause.of_numbers(model, own) for own in witnesses[: limit or None])
    if on_cause:
        for cause in found:
            on_cause(cause)
    complete = len(found) == len(witnesses) and not is_cut_short
    return Causes(found, numeric_effect_text(model), method, complete, is_cut_short)


def _with_doubts(listed: Causes, model: CausalModel) -> Causes:
    inquiry = Inquiry(model)
    unobserved = {}
    for name in listed.responsibility:
        chances = inquiry.beliefs[model.index[name]].chances
        if chances is not None:
            unobserved[name] = float(chances[model.nodes[model.index[name]].actual])
    verdicts = inquiry.causes(list(inquiry.tiers))
    undecided = tuple(model.names[i] for i, own in verdicts.items() if own.verdict is None)
    return replace(listed, is_certain=False, unobserved=unobserved, undecided=undecided)
