"""`check`: a verdict on one proposed cause."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from propter._io.results import Result, Row
from propter._support.arguments import Pairs, as_list, checked
from propter._support.errors import InputError, choose, require_between
from propter.causation.actual.active_route import active_route_causes
from propter.causation.actual.but_for import but_for_causes
from propter.causation.actual.encoding import Witness
from propter.causation.actual.halpern import parts_of_causes, smallest_containing, smallest_within
from propter.causation.actual.solving import OutOfEffort
from propter.causation.causes import (
    METHODS,
    ActualCause,
    Definition,
    effect_text,
    numeric_effect_text,
    require_for_numbers,
    settings_text,
)
from propter.causation.inquiry import Inquiry
from propter.causation.numeric.inquiry import NumericInquiry
from propter.causation.numeric.least import least_part
from propter.causation.sources import WorldSource, load_causal
from propter.core.candidates import State
from propter.models.compiled import CompiledModel, find_state
from propter.models.graph import VariableGraph
from propter.models.interface import CausalModel
from propter.models.model import as_state
from propter.models.numeric.interface import NumericModel

_NOT_UPSTREAM = "is not upstream of it"
_SEARCH_EFFORT = 100_000  # causes searched, times variables


@dataclass(frozen=True)
class Verdict(Result):
    """`cause` is the proposed one if it is a cause, or else a cause that it holds or is part of.

    `is_part` says whether a lone variable is a cause or part of one. In it and in `is_cause`, None
    is undecided; for several variables that are no cause, `is_part` is None too.
    """

    proposed: dict[str, State]
    effect: str
    is_cause: bool | None
    reason: str
    responsibility: float | None
    cause: ActualCause | None
    is_part: bool | None

    def rows(self) -> list[Row]:
        cause = str(self.cause) if self.cause else None
        return [vars(self) | {"proposed": settings_text(self.proposed), "cause": cause}]

    def document(self) -> Any:
        return asdict(self)

    def __str__(self) -> str:
        answer = {True: "is", False: "is not", None: "may or may not be"}[self.is_cause]
        lines = [f"{settings_text(self.proposed)} {answer} a cause of {self.effect}{self.reason}."]
        if self.cause:
            lines.append(f"  {self.cause}")
        if self.responsibility:
            lines.append(f"Responsibility: 1/{1 / self.responsibility:.0f}")
        return "\n".join(lines)


@checked
def check(
    model: WorldSource,
    cause: str | Pairs,
    *,
    effect: str | None = None,
    method: str = "halpern",
    evidence: Pairs = (),
    scene: str | None = None,
    limit: int | None = None,
) -> Verdict:
    """Check one proposed cause, and give its degree of responsibility.

    Parameters
    ----------
    model
        A causal model or network, a scene or a `World`: a file, a bundled name or an object.
    cause
        Variables, each as `name` or `name=value`; or a mapping of names to values.
    effect, evidence, scene
        As for `load_model`.
    method
        As for `causes`.
    limit
        For a mere part of a cause, how many causes to search for its responsibility.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> check("rock-throwing", "suzy").is_cause, check("rock-throwing", "billy").is_cause
    (True, False)
    """
    chosen = choose("method", method, METHODS)
    loaded = load_causal(model, scene, effect, evidence)
    if limit is None:
        limit = max(10, _SEARCH_EFFORT // (len(loaded.upstream) + 1))
    require_between("`limit=`", limit, 1, 10**12)
    pairs = _pairs(loaded, cause)
    if chosen != "halpern" and len(dict(pairs)) > 1:
        raise InputError(f"The {chosen} test takes one variable. Name one, or use halpern.")
    if isinstance(loaded, NumericModel):
        return _of_numbers(NumericInquiry(loaded), pairs, chosen)
    proposed = _proposal(loaded, pairs)
    if loaded.is_certain:
        nodes = loaded.nodes
        states = {i: nodes[i].actual if own is None else own for i, own in proposed.items()}
        verdict = _by_equations(loaded.equations, states, chosen, limit)
        if not verdict.is_part and not loaded.unsettled.isdisjoint(verdict.proposed):
            reason = ": without it, time runs out before the outcome is settled"
            return replace(verdict, is_cause=None, is_part=None, reason=reason, responsibility=None)
        if loaded.source is None and verdict.reason.endswith(_NOT_UPSTREAM):
            return replace(verdict, reason=", nor part of one")  # a scene's links are not shown
        return verdict
    return _given_the_evidence(loaded, proposed, chosen, limit)


def _pairs(model: VariableGraph, cause: str | Pairs) -> list[tuple[str, str]]:
    """Names and any values given for them, from texts between commas or "and", or a mapping."""
    if isinstance(cause, Mapping):
        pairs = [(str(name), str(value)) for name, value in cause.items()]
    else:
        texts = [
            part
            for text in as_list(cause)
            for part in ([text] if text in model.index else re.split(r",|\sand\s", text))
        ]
        split = (text.replace("==", "=").partition("=") for text in texts)
        pairs = [(name.strip(), value.strip()) for name, _, value in split]
    if not pairs:
        raise InputError("No cause is proposed. Name one or more variables.")
    model.indices_of("CAUSE", [name for name, _ in pairs])
    return pairs


def _proposal(model: CausalModel, pairs: list[tuple[str, str]]) -> dict[int, int | None]:
    proposed: dict[int, int | None] = {}
    for name, value in pairs:
        index = model.index[name]
        state = find_state(name, model.values[index], value) if value else None
        if proposed.setdefault(index, state) != state:
            raise InputError(f"CAUSE: {name} is given twice, and not alike. Keep one.")
    return proposed


def _of_numbers(
    inquiry: NumericInquiry, pairs: list[tuple[str, str]], method: Definition
) -> Verdict:
    require_for_numbers(method)
    model = inquiry.model
    indices = [model.index[name] for name in dict(pairs)]
    proposed = {model.names[index]: model.value(index) for index in indices}
    is_alone = len(indices) == 1
    no = Verdict(
        proposed, numeric_effect_text(model), False, "", None, None, False if is_alone else None
    )
    for name, value in pairs:
        index = model.index[name]
        if value and not model.variables[index].is_given_by(value, model.codes):
            stated = proposed | {name: as_state(value)}
            return replace(no, proposed=stated, reason=f": {name} was actually {proposed[name]}")
        if index not in model.upstream:
            return replace(no, reason=f": {name} {_NOT_UPSTREAM}")
    inquiry.scored = list(dict.fromkeys([*inquiry.scored, *indices]))

    alone = next((index for index in indices if inquiry.is_but_for(index)), None)
    if method == "but-for" and alone is None and inquiry.priors[indices[0]]:
        return replace(no, reason=": no plausible value of it alone stops the effect")
    witness = inquiry.witnesses.get(indices[0] if alone is None else alone)
    if not (is_alone or alone is not None):
        witness = least_part(inquiry, indices)
    if witness is None and is_alone and inquiry.causes[indices[0]].verdict is None:
        reason = ": the search was cut short" if inquiry.priors[indices[0]] else ": it has no prior"
        return replace(no, is_cause=None, is_part=None, reason=reason)
    if witness is None:
        return replace(
            no, reason=", nor part of one" if is_alone else ": usual values do not stop it"
        )
    shown = replace(no, cause=ActualCause.of_numbers(model, witness))
    if witness.changed.keys() == set(indices):
        return replace(shown, is_cause=True, is_part=True)
    if is_alone:
        return replace(shown, reason=", but it is part of one", is_part=True)
    return replace(shown, reason=": a part of it is enough")


def _shown_by(model: CompiledModel, no: Verdict, witness: Witness, **changes: Any) -> Verdict:
    cause = ActualCause.of(model, witness)
    return replace(replace(no, cause=cause, responsibility=cause.responsibility), **changes)


def _by_equations(
    model: CompiledModel, states: dict[int, int], method: Definition, limit: int
) -> Verdict:
    nodes = model.nodes
    proposed = {nodes[index].name: nodes[index].values[k] for index, k in states.items()}
    is_alone = len(states) == 1
    no = Verdict(proposed, effect_text(model), False, "", 0.0, None, False if is_alone else None)

    for index, state in states.items():
        if state != nodes[index].actual:
            return replace(no, reason=f": {nodes[index].name} was actually {nodes[index].value}")
        if index not in model.children or index == model.effect:
            return replace(no, reason=f": {nodes[index].name} {_NOT_UPSTREAM}")
    try:
        if method == "halpern":
            return _by_halpern(model, states, limit, no)
        test = but_for_causes if method == "but-for" else active_route_causes
        for passed in test(model, list(states)):
            return _shown_by(model, no, passed, is_cause=True, is_part=True, responsibility=None)
    except OutOfEffort:
        reason = ": the search was cut short"
        return replace(no, is_cause=None, is_part=None, reason=reason, responsibility=None)
    return replace(no, reason=f": it fails the {method} test", responsibility=None)


def _by_halpern(model: CompiledModel, states: dict[int, int], limit: int, no: Verdict) -> Verdict:
    shown_by = partial(_shown_by, model, no)
    witness = smallest_within(model, states)
    if witness and len(witness.contrast) < len(states):
        return shown_by(witness, reason=": a part of it is enough", responsibility=None)
    if witness:
        return shown_by(witness, is_cause=True, is_part=True)
    if len(states) > 1:
        return replace(no, reason=": no change to these stops it")

    (index,) = states
    smallest, is_sure = smallest_containing(model, index, limit)
    settled = {index: smallest} if smallest or is_sure else parts_of_causes(model, [index])
    if index not in settled:
        reason = ". Whether it is part of one is undecided: the search was cut short"
        return replace(no, reason=reason, responsibility=None, is_part=None)
    witness = settled[index]
    if witness is None:
        return replace(no, reason=", nor part of one")
    cut = "" if is_sure else " (the search was cut short, so its responsibility may be higher)"
    return shown_by(witness, reason=f", but it is part of one{cut}", is_part=True)


def _given_the_evidence(
    model: CausalModel, proposed: dict[int, int | None], method: Definition, limit: int
) -> Verdict:
    """A network's likeliest account gives the verdict, wherever `explain` would stand by that."""
    inquiry = Inquiry(model)
    upstream = [index for index in proposed if index in inquiry.scorer.beliefs]
    beliefs = {index: inquiry.beliefs[index] for index in upstream}
    shown = {i: beliefs[i].state if i in beliefs else model.nodes[i].actual for i in proposed}
    states = {i: shown[i] if state is None else state for i, state in proposed.items()}
    verdict = _by_equations(model.equations, states, method, limit)

    def is_ruled_out(index: int) -> bool:
        chances = beliefs[index].chances
        return states[index] != shown[index] if chances is None else not chances[states[index]]

    no = replace(verdict, is_cause=False, is_part=False, responsibility=0.0, cause=None)
    for index in states:
        if index not in beliefs:
            return replace(no, reason=f": {model.names[index]} {_NOT_UPSTREAM}")
    for index in states:
        if is_ruled_out(index):
            return replace(
                no, reason=f": the evidence rules that state of {model.names[index]} out"
            )
    findings = inquiry.causes(upstream)
    for index, finding in findings.items():
        if finding.verdict is False:
            return replace(no, reason=f": no change in {model.names[index]} could have stopped it")
    if states == shown and all(finding.verdict for finding in findings.values()):
        return replace(
            verdict, reason=f"{verdict.reason}, in the likeliest account of what happened"
        )

    reason = ": the evidence leaves that undecided"
    if len(states) == 1:
        ((index, state),) = states.items()
        chances = beliefs[index].chances
        dependence = inquiry.dependences([index])[index]
        whether = dependence.whether if chances is None else dependence.whether_if_so
        if chances is not None:
            reason += f". It was unobserved, and has probability {chances[state]:.3g}"
        if whether and whether.basis != "undecided" and state == shown[index]:
            reason += f". If so, the chance that it was needed is {whether.value:.3g}"
    return replace(no, is_cause=None, is_part=None, reason=reason, responsibility=None)
