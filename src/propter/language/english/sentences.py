"""The sentence for each candidate, and the headline."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Protocol

from propter.core.answers import Answer, Judgement
from propter.core.findings import Finding
from propter.core.measuring import DECISIVE
from propter.language.english.clauses import as_object
from propter.language.english.effects import Effect
from propter.language.english.mentions import Mention, as_sentence, mention, of_things
from propter.language.english.templates import fill, needs_no_verb


class Templates(Protocol):
    @property
    def says(self) -> str | None: ...
    @property
    def says_if_not(self) -> str | None: ...
    @property
    def says_directly(self) -> str | None: ...


class LexiconWord(Protocol):
    @property
    def name_if_not(self) -> str | None: ...

    def wording(self, findings: Mapping[str, Finding]) -> Templates: ...


Words = Mapping[str, LexiconWord]
_MAYBE = "{cause} may have caused {target} to {do}"
_MAYBE_IF_NOT = "{cause} may have prevented {target} from {doing}"
_IDLE_ALONE = "{cause} did not decide whether {it happened}; any joint part is undecided"
_ONLY_BORE = "{cause} supported {target}, but did not decide whether {it happened}"
_UNSETTLED = "{cause} may or may not have had a part in {outcome}"


def name_of(word: str, happened: bool, words: Words) -> str:
    """What a table calls a word: *prevented*, and not *caused*, in a miss."""
    return (None if happened else words[word].name_if_not) or word.replace("_", " ")


def sentence_for(answer: Answer, judgement: Judgement, effect: Effect, words: Words) -> str:
    cause = mention(judgement.candidate)
    effect = effect.after(judgement.candidate)
    if judgement.candidate.omitted:
        return _of_an_omission(judgement, cause, effect)
    if judgement.word is None and judgement.candidate.is_thing:
        return sentence_for_things([judgement], effect, words)
    if judgement.word is None:
        if answer.is_certain or not judgement.value("whether") > 0:
            return fill(_UNSETTLED, cause, effect, as_it_was=True)
        return fill(_MAYBE if effect.happened else _MAYBE_IF_NOT, cause, effect)
    if judgement.matters and not answer.is_certain and not _is_sure(judgement):
        if not judgement.value("whether") > DECISIVE:  # it was one of several
            plain = _said(judgement, cause, effect, words)
            return f"{plain} That is the likeliest account of what happened."
        agent = cause.agent and f"{cause.agent} probably"
        cause = replace(cause, subject=f"{cause.subject} probably", agent=agent)
    return _said(judgement, cause, effect, words)


def _of_an_omission(judgement: Judgement, cause: Mention, effect: Effect) -> str:
    omission = f"{cause.subject} did not hit {as_object(effect.clause.subject)}"
    if judgement.candidate.omitted == "move":
        omission = f"{cause.subject} did not move"
    if judgement.value("whether") >= DECISIVE:
        return f"{omission}, so {effect.item}."
    if judgement.role == "none":
        return f"{omission}, but that made no difference."
    return f"{omission}, which may be why {effect.item}."


def _is_sure(judgement: Judgement) -> bool:
    whether = judgement.findings["whether"]
    return whether.basis == "exact" and whether.value > 1 - 1e-12


def sentence_for_things(things: Sequence[Judgement], effect: Effect, words: Words) -> str:
    """One sentence for several things that get the same word."""
    cause = of_things([judgement.candidate for judgement in things])
    if things[0].word is None:
        several = "Taken one at a time" if len(things) > 1 else "Taken alone"
        is_idle = all(
            max(each.value("whether"), each.value("cut_short")) < DECISIVE for each in things
        )
        return fill(
            f"{several}, {_IDLE_ALONE}" if is_idle else _UNSETTLED, cause, effect, as_it_was=True
        )
    if things[0].candidate.omitted:
        return _of_an_omission(things[0], cause, effect)
    is_direct = all(judgement.value("direct") for judgement in things)
    return _said(things[0], cause if is_direct else replace(cause, agent=None), effect, words)


def wording_of(judgement: Judgement, words: Words) -> Templates:
    """A thing that was needed with no noise is worded as needed, whatever noise makes of that.

    So is a part of what caused a miss, which must not be said to have left the outcome alone.
    """
    assert judgement.word is not None
    findings = judgement.findings
    is_miss = "happened" in findings and not judgement.value("happened")
    is_needed = judgement.value("but_for") or (is_miss and judgement.role == "part")
    if judgement.candidate.is_thing and is_needed:
        findings = {**findings, "whether": Finding("whether", 1.0)}
    return words[judgement.word].wording(findings)


def _said(judgement: Judgement, cause: Mention, effect: Effect, words: Words) -> str:
    if judgement.role == "close":
        return fill(_MAYBE if effect.happened else _MAYBE_IF_NOT, cause, effect)
    if effect.is_at_rest and judgement.role == "shaped":
        return fill(_ONLY_BORE, cause, effect)
    word = wording_of(judgement, words)
    if effect.happened:
        # An event can break a window, but it takes an agent to fire someone.
        is_done_to = effect.clause.predicate.startswith("be ")
        can_act = cause.agent or not (judgement.candidate.is_thing or is_done_to)
        can_act = can_act and (cause.agent or "").lower() != effect.clause.subject.lower()
        is_direct = judgement.value("direct") == 1 and can_act and effect.clause.causative
        template = (word.says_directly if is_direct else None) or word.says
    elif not effect.is_of_a_thing and needs_no_verb(word.says or ""):
        return fill(word.says or "", cause, effect, as_it_was=True)
    else:
        template = word.says_if_not
    if template is None:
        return as_sentence(
            f"{cause.subject if judgement.candidate.is_thing else cause.item}: {judgement.word}"
        )
    return fill(template, cause, effect)


def headline(answer: Answer, effect: Effect, words: Words) -> str:
    if answer.main:
        return sentence_for(answer, answer.main, effect, words)
    if answer.fixed_cause:
        gate = mention(answer.subject(answer.fixed_cause)).noun
        return (
            f"{as_sentence(effect.statement)} It followed from {gate}, which no candidate decided."
        )
    if any(each.role == "undecided" for each in answer.judgements):
        return f"{as_sentence(effect.statement)} What caused that is undecided."
    return as_sentence(effect.statement)
