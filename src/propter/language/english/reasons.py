"""One sentence for each finding about a candidate."""

import math
from collections.abc import Iterator, Mapping, Sequence

from propter.core.answers import Answer, Judgement
from propter.core.candidates import Candidate, State
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE
from propter.language.english.clauses import as_object, capitalised
from propter.language.english.effects import Effect
from propter.language.english.mentions import (
    as_sentence,
    condition,
    listed,
    mention,
    quantity_name,
    setting,
    unchanged,
    values_text,
)
from propter.language.english.numbers import amount, span_text
from propter.verbs.inflection import is_plural

_UNUSUAL = 0.25
ORDINARY = 0.05  # a number that is so far out more often is within its usual range
_TINY = 1e-6
_SLIGHT = 0.05  # of simulations; so few unsettled ones matter only beside "not in any"
_MOST_CONDITIONS = 3
MOST_STEPS = 8


def percent(chance: float) -> str:
    """Never rounded to nothing, nor to certainty.

    >>> [percent(chance) for chance in (0.545, 0.0001, 0.9996, 1)]
    ['55%', '0.01%', '99.96%', '100%']
    """
    rest = min(chance, 1 - chance)
    if rest < 1e-12 and chance > 0.5:
        return "100%"
    digits = max(0, -math.floor(math.log10(rest * 100) + 1e-9)) if rest else 0
    return (
        f"{chance * 100 + 1e-13:.{digits}f}%"
        if digits < 8 or chance > 0.5
        else f"{chance * 100:.0e}%"
    )


def _simulations(share: float, is_slight: bool = True) -> str:
    if share == 1:
        return "every simulation"
    only = "only " if share < DECISIVE and is_slight else ""
    return f"{only}{min(max(share, 0.01), 0.99):.0%} of simulations"


def _chance(finding: Finding) -> str:
    if finding.error is None:
        return f"a chance of {percent(finding.value)}"
    return f"a sampled chance of about {percent(min(finding.value, 0.99))}"


def reasons_for(answer: Answer, judgement: Judgement, effect: Effect) -> dict[str, str]:
    """By the kind of finding that each states."""
    render = _of_a_thing if judgement.candidate.is_thing else _of_a_variable
    return {
        kind: as_sentence(capitalised(text)) for kind, text in render(answer, judgement, effect)
    }


def _of_a_thing(answer: Answer, judgement: Judgement, effect: Effect) -> Iterator[tuple[str, str]]:
    name = mention(judgement.candidate).noun
    whether = judgement.findings["whether"]
    if whether.basis == "sampled":
        # Always as how often it comes about, since "not ... in every simulation" reads two ways.
        share = 1 - whether.value if effect.happened else whether.value
        result = effect.would_stay if effect.happened and share > DECISIVE else effect.would_happen
        # "Only" would undercut a preventer, whose case this share makes.
        often = _simulations(share, effect.happened or judgement.role not in ("needed", "part"))
        if share == 0:
            result, often = effect.would_not_happen, "any simulation"
        backup = _backup(answer, judgement) if not effect.happened and share < DECISIVE else ""
        yield (
            "whether",
            f"{supposing(judgement.candidate, effect)}, {result} in {often}{backup}",
        )
        if judgement.value("unsettled") > (_SLIGHT if share else 0):
            often = _simulations(judgement.value("unsettled"), is_slight=False)
            yield "unsettled", f"time ran out in {often}, with the outcome still undecided"
    else:
        yield "whether", _chancy(judgement.candidate, whether, effect)
    sufficient = judgement.findings["sufficient"]
    if sufficient.names and sufficient.value >= DECISIVE and not judgement.candidate.omitted:
        often = f" in {_simulations(sufficient.value)}" if sufficient.basis == "sampled" else ""
        yield "sufficient", f"with no other cause, {name} would have been enough{often}"
    if judgement.value("pivotal"):
        orders = f"{percent(judgement.value('pivotal'))} of random orders of removal"
        yield "pivotal", f"the outcome turned on {name} in {orders}"
    if judgement.candidate.omitted:
        return
    if answer.outcome.is_at_rest:
        if judgement.value("how") >= DECISIVE:
            through = "" if judgement.value("direct") else ", indirectly"
            yield "how", f"at the start, {effect.clause.subject} rested on {name}{through}"
        return
    if judgement.value("how") >= DECISIVE:
        yield "how", f"an unbroken chain of events links {name} to the outcome"
    elif answer.has_events:
        yield "how", f"no chain of collisions links {name} to the outcome"
    if judgement.value("struck") and not judgement.candidate.is_fixed:
        yield "moving", f"{name} was at rest when it was struck"


def supposing(thing: Candidate, effect: Effect) -> str:
    if not thing.omitted:
        return condition(thing)
    if thing.omitted == "move":
        return f"had {mention(thing).noun} moved"
    deed = "hit" if thing.omitted == "hit" else "tried to hit"
    return f"had {mention(thing).noun} {deed} {as_object(effect.clause.subject)}"


def _backup(answer: Answer, judgement: Judgement) -> str:
    """Why a miss did not hang on what prevented it."""
    sufficient = judgement.findings["sufficient"]
    if not (answer.is_exhaustive and sufficient.names and sufficient.value >= DECISIVE):
        return ""
    others = listed([mention(answer.subject(name)).noun for name in sufficient.names], "or")
    return f", since {others} could have prevented it too"


def _of_a_variable(
    answer: Answer, judgement: Judgement, effect: Effect
) -> Iterator[tuple[str, str]]:
    candidate = judgement.candidate
    findings = judgement.findings
    if candidate.belief is not None:
        yield (
            "belief",
            f"that was not observed: given the evidence, its chance is {percent(candidate.belief)}",
        )
    if candidate.is_quantity:
        yield from _of_a_quantity(judgement, effect)
    elif "but_for" in findings:
        yield "whether", _but_for(candidate, findings["but_for"].values, effect.after(candidate))
    elif findings.get("whether_if_so", Finding.undecided("")).basis != "undecided":
        yield (
            "whether",
            f"supposing it was so, then {_chancy(candidate, findings['whether_if_so'], effect)}",
        )
    else:
        yield "whether", _chancy(candidate, findings["whether"], effect)
    cause = findings["cause"]
    if cause.held or len(cause.changed) > 1:
        account = "in the likeliest account, " if cause.basis == "likeliest" else ""
        yield "cause", f"but {account}{_witness(answer, cause, judgement)}, {effect.would_fail}"
    if candidate.is_quantity and findings["whether"].basis == "undecided":
        yield "cause", "it has no prior, so what else it might have been is unknown"
    elif cause.verdict is None and answer.is_certain:
        yield "cause", "the search for a cause that it is part of was cut short"
    if judgement.value("sufficient") == 1 and judgement.role != "needed" and answer.is_certain:
        others = [each for each in answer.needed_roots if each != candidate.name]
        company = "together with what was needed anyway" if others else "alone"
        rest = ", with the rest as usual" if candidate.is_quantity else ""
        yield "sufficient", f"it would have been enough {company}{rest}"
    if judgement.matters and candidate.normality is not None and candidate.normality <= _UNUSUAL:
        yield "normality", f"it was unusual, with a prior of {percent(candidate.normality)}"
    elif judgement.matters and not judgement.value("moving") and candidate.normality:
        yield (
            "normality",
            f"it was a standing condition, with a prior of {percent(candidate.normality)}",
        )
    if "extremity" in findings and findings["extremity"].value <= ORDINARY:
        yield "normality", _extremity(candidate, findings["extremity"])
    if judgement.matters and candidate.breaks_norm:
        yield "norm", "it went against a rule or a duty"
    if judgement.matters and len(findings["chain"].names) > 2:
        yield "chain", chain_text(answer, findings["chain"].names, effect)


def _of_a_quantity(judgement: Judgement, effect: Effect) -> Iterator[tuple[str, str]]:
    quantity = judgement.candidate
    name = quantity_name(quantity)
    findings = judgement.findings
    whether = findings["whether"]
    if "tipping_point" not in findings:
        others = "been anything else that was tried"
        if whether.basis != "undecided":
            others = "been anywhere in its usual range"
        yield "whether", f"had {name} {others}, {effect.would_stay}"
        return
    low, high = map(_as_number, findings["tipping_point"].values)
    usual = _as_number(findings["extremity"].values[0]) if "extremity" in findings else None
    often = f" (as in {_how_often(whether)})" if whether.value < DECISIVE else ""
    yield (
        "whether",
        f"had {name} {span_text(quantity, low, high, usual)}{often}, {effect.would_fail}",
    )


def _as_number(value: State) -> float:
    assert not isinstance(value, str)
    return value


def _how_often(share: Finding) -> str:
    if share.basis != "exact" and share.value == 0:
        return "none of the cases considered"
    if share.value < _TINY:
        return "fewer than one case in a million"
    return f"{'' if share.basis == 'exact' else 'about '}{percent(share.value)} of cases"


def _extremity(quantity: Candidate, extremity: Finding) -> str:
    usual = _as_number(extremity.values[0])
    side = "high" if _as_number(quantity.value or 0) > usual else "low"
    rounded = float(f"{usual:.3g}")
    usual = (
        rounded
        if abs(rounded - usual) < abs(_as_number(quantity.value or 0) - usual) / 50
        else usual
    )
    it_is = "they are" if is_plural(quantity_name(quantity)) else "it is"
    return (
        f"{it_is} usually about {amount(quantity, usual)}, and that {side} in "
        f"{_how_often(extremity)}"
    )


def what_if(changes: Sequence[tuple[Candidate, State]], fails: Finding, effect: Effect) -> str:
    """`fails` is the effect's chance of failing, had each candidate had that value."""
    if not changes:
        return as_sentence(effect.statement)
    conditions = []
    for candidate, value in changes:
        if value != candidate.value:
            conditions.append(condition(candidate, [value]))
        else:
            kept = f"had {quantity_name(candidate)} been held at {amount(candidate, value)}"
            conditions.append(unchanged(candidate) or kept)
    if math.isnan(fails.value):
        result = "an equation gives an undefined value, so the outcome is undecided"
    elif fails.basis == "exact" and fails.value in (0, 1):
        result = effect.would_fail if fails.value else effect.would_stay
    else:
        result = f"there is {_chance(fails)} that {effect.would_fail}"
    return as_sentence(capitalised(f"{', and '.join(conditions)}, {result}"))


def _but_for(candidate: Candidate, stopping: Sequence[State], effect: Effect) -> str:
    harmless = [value for value in candidate.contrasts if value not in stopping]
    if not stopping:
        if not harmless:
            return "it has no other value"
        return f"{condition(candidate)}, {effect.would_stay}"
    text = f"{condition(candidate, stopping)}, {effect.would_fail}"
    if harmless:
        own = candidate.value
        with_own = values_text(candidate, [*harmless, *([] if own is None else [own])])
        is_a_run = with_own.endswith((" or less", " or more", " or earlier", " or later"))
        values = with_own if is_a_run else values_text(candidate, harmless)
        text += f"; had it been {values}," if isinstance(own, str) else f"; with {values},"
        text += " the outcome would have been the same"
    return text


def _chancy(candidate: Candidate, whether: Finding, effect: Effect) -> str:
    # Without a state to start from, "otherwise" is all that can be said of an unobserved variable.
    is_open = candidate.belief is not None and whether.kind == "whether"
    supposed = f"had {candidate.name} been otherwise" if is_open else condition(candidate)
    if whether.basis == "undecided":
        return f"what would have happened {supposed} is undecided: the sample saw no such case"
    if whether.value == 0:
        return f"{supposed}, {effect.would_stay}"
    if whether.value > 1 - 1e-12 and whether.basis == "exact":
        return f"{supposed}, {effect.would_fail}"
    return f"{supposed}, there is {_chance(whether)} that {effect.would_fail}"


def _witness(answer: Answer, cause: Finding, judgement: Judgement) -> str:
    name = judgement.candidate.name
    changed = {name: cause.changed[name], **cause.changed}
    known = {
        each: answer.by_name[each].candidate
        for each in (*changed, *cause.held)
        if each in answer.by_name
    }
    conditions = [
        each in known and condition(known[each], [value])
        for each, value in list(changed.items())[:_MOST_CONDITIONS]
    ]
    if len(changed) <= _MOST_CONDITIONS and all(conditions):
        text = ", and ".join(map(str, conditions))
    else:
        text = f"with {_settings(changed)}"
    if not cause.held:
        return text
    first = next(iter(cause.held))
    kept = unchanged(known[first]) if len(cause.held) == 1 and first in known else None
    as_before = "it was" if len(cause.held) == 1 else "they were"
    return f"{text}, and {kept or f'with {_settings(cause.held)} kept as {as_before}'}"


def _settings(values: Mapping[str, State]) -> str:
    return listed([setting(name, value) for name, value in values.items()])


def chain_text(answer: Answer, names: Sequence[str], effect: Effect) -> str:
    steps = [mention(answer.subject(name)).item for name in names[:-1][: MOST_STEPS - 2]]
    if len(names) > MOST_STEPS:
        steps.append(f"{len(names) - len(steps) - 1:,} more steps")
    else:
        steps += [mention(answer.subject(name)).item for name in names[len(steps) : -1]]
    return f"chain: {' -> '.join([*steps, effect.item])}"
