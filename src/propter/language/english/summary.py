"""A whole answer as text: the main cause and why, what else was needed, and what did not matter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from propter.core.answers import Answer, Judgement, Role
from propter.core.measuring import DECISIVE
from propter.language.english.clauses import capitalised
from propter.language.english.effects import Effect
from propter.language.english.mentions import as_sentence, condition, listed, mention, of_things
from propter.language.english.reasons import MOST_STEPS, ORDINARY, chain_text, percent, reasons_for
from propter.language.english.sentences import (
    Words,
    headline,
    name_of,
    sentence_for_things,
    wording_of,
)

CUT_SHORT = "so many candidates interact that the search for alternative causes was cut short"
_MOST_LISTED = 12
_MOST_IN_A_LINE = 4
_UNSTATED_PRIOR = 0.5
_HEADINGS: dict[Role, str] = {
    "needed": "Also needed",
    "part": "Also part of a cause",
    "undecided": "Undecided",
}


def word_choice(shares: Mapping[str, float]) -> str:
    likely = sorted(shares.items(), key=lambda item: -item[1])
    return f"Word choice: {', '.join(f'{word} {share:.0%}' for word, share in likely)}."


def in_brief(answer: Answer, effect: Effect, words: Words) -> str:
    main = answer.main
    lines = [headline(answer, effect, words)]
    told: Sequence[str] = ()
    if main:
        reasons = reasons_for(answer, main, effect)
        if len(_each_enough(answer)) > 1 and main.candidate.is_thing:
            reasons.pop("sufficient", None)
        told = _whole_chain(answer, main)
        if len(told) > 2:
            reasons["chain"] = as_sentence(capitalised(chain_text(answer, told, effect)))
        lines += [f"  {reason}" for reason in reasons.values()]
        if main.word and main.close_words:
            names = (
                name_of(word, answer.outcome.happened, words)
                for word in (main.word, *main.close_words)
            )
            lines.append(f"  People would be split between {listed(list(map(repr, names)))}.")
    near = (each for each in answer.judgements if not main and "tipping_point" in each.findings)
    lines += (
        f"  {reasons_for(answer, each, effect)['whether']}"
        for each in islice(near, _MOST_IN_A_LINE)
    )
    rest = [each for each in answer.judgements if each is not main]
    if answer.outcome.about.is_thing:
        alike: dict[object, list[Judgement]] = {}
        for each in rest:
            alike.setdefault(_phrasing(each, words), []).append(each)
        lines += (sentence_for_things(group, effect, words) for group in alike.values())
    else:
        passed_through = told[1:] if len(told) <= MOST_STEPS else ()
        others = [each for each in rest if each.candidate.name not in passed_through]
        lines += _other_variables(answer, others)
    return "\n".join(lines)


def _phrasing(judgement: Judgement, words: Words) -> object:
    if judgement.candidate.omitted:
        return judgement.candidate.name
    if judgement.word is None or judgement.role == "close":
        return judgement.role
    return wording_of(judgement, words), judgement.role == "shaped"  # a mere bearer reads otherwise


def _whole_chain(answer: Answer, main: Judgement) -> Sequence[str]:
    """The main cause's chain, taken back to the best of the earliest causes that lead to it."""
    if not main.matters or main.candidate.is_thing:
        return ()
    own = main.findings["chain"].names
    chains = [each.findings["chain"].names for each in answer.judgements if each.matters]
    through = [chain for chain in chains if chain[-len(own) :] == own]
    continued = {name for chain in through for name in chain[1:]}
    return next(chain for chain in through if chain[0] not in continued)


def _ordinary(answer: Answer, judgements: Sequence[Judgement]) -> set[str]:
    """Beside an unusual cause, nobody lists each of the many usual terms of a sum."""

    def is_ordinary(judgement: Judgement) -> bool:  # among many, some are far out by chance
        return judgement.value("extremity") > min(ORDINARY, 0.5 / len(answer.judgements))

    if answer.main is None or is_ordinary(answer.main):
        return set()
    names = {each.candidate.name for each in judgements if each.matters and is_ordinary(each)}
    names.difference_update(answer.tied)
    return names if len(names) >= _MOST_IN_A_LINE else set()


def _other_variables(answer: Answer, judgements: Sequence[Judgement]) -> Iterator[str]:
    ordinary = _ordinary(answer, judgements)
    judgements = [each for each in judgements if each.candidate.name not in ordinary]
    has_numbers = any(each.candidate.is_quantity for each in judgements)
    for role, heading in _HEADINGS.items():
        members = [each for each in judgements if each.role == role]
        if role == "needed" and answer.main and answer.main.role != "needed":
            heading = "Needed"
        if not answer.is_certain and role != "undecided":
            heading += ", in the likeliest account"
        if (
            role == "undecided"
            and len(members) > _MOST_IN_A_LINE
            and (answer.accounts or has_numbers)
        ):
            yield f"{heading}: {len(members):,} others, which --all shows."
            continue
        items = [_item(answer, each) for each in members[:_MOST_LISTED]]
        if len(members) > _MOST_LISTED:
            items.append(f"and {len(members) - _MOST_LISTED:,} more, which --all shows")
        if len(items) == 1:
            yield as_sentence(f"{heading}: {items[0]}")
        elif items:
            yield "\n  ".join([f"{heading}:", *items])
    if ordinary:
        yield f"{len(ordinary):,} others had a part, but were as usual; --all shows them."
    idle = [each for each in judgements if each.role == "none"]
    if idle:
        items = [_item(answer, each) for each in idle[:_MOST_IN_A_LINE]]
        if len(idle) > _MOST_IN_A_LINE:
            items[-1] = f"and {len(idle) - _MOST_IN_A_LINE + 1:,} more"
        yield as_sentence(f"Made no difference: {'; '.join(items)}")


def _item(answer: Answer, judgement: Judgement) -> str:
    candidate = judgement.candidate
    text = mention(candidate).item
    if candidate.belief is not None:
        return f"{text} (unobserved, {percent(candidate.belief)} likely)"
    if judgement.role != "none" and not answer.is_certain and judgement.value("whether") > 0:
        return f"{text} ({percent(judgement.value('whether'))} likely to have been needed)"
    if candidate.is_quantity and judgement.role == "part" and judgement.value("whether") > 0.005:
        return f"{text} ({percent(judgement.value('whether'))} likely to have been needed)"
    if judgement.value("late") and judgement.role != "needed":
        return f"{text} (when the outcome was already certain)"
    return f"{text} (as good an answer)" if candidate.name in answer.tied else text


def _each_enough(answer: Answer) -> list[Judgement]:
    """Overdetermination: several things sufficed, and so none was needed."""
    things = (each for each in answer.judgements if each.candidate.is_thing and each.matters)
    return [each for each in things if each.value("sufficient") >= DECISIVE > each.value("whether")]


def notes_on(answer: Answer) -> Iterator[str]:
    spare = _each_enough(answer)
    if len(spare) > 1:
        names = of_things([each.candidate for each in spare]).subject
        yield f"{names} each would have been enough."
    elif answer.tied and answer.outcome.about.is_thing:
        names = of_things([answer.by_name[name].candidate for name in answer.tied]).subject
        yield f"{names} would be as good an answer."
    yield from _accounts(answer)
    yield from _where_noise_decides(answer)
    yield from _where_time_decides(answer)
    if answer.main and answer.passed_over:
        best = answer.by_name[answer.passed_over]
        yield as_sentence(f"{_as_subject(best)} scores higher in `rank`, but {_why_lower(best)}")
    if not answer.is_exhaustive:
        yield as_sentence(capitalised(CUT_SHORT))
    fixed = {name for own in answer.accounts if own.kind == "without_prior" for name in own.names}
    searched = (each for each in answer.judgements if each.candidate.name not in fixed)
    undecided = sum(each.role == "undecided" for each in searched)
    is_explained = any(own.kind == "no_contrast" for own in answer.accounts)
    if undecided and answer.is_certain and not (answer.outcome.about.is_thing or is_explained):
        yield f"The search for causes was cut short, and left {undecided:,} undecided."
    scores = (each.findings.get("pertinence") for each in answer.judgements)
    has_numbers = any(each.candidate.is_quantity for each in answer.judgements)
    if not has_numbers and any(score.basis != "exact" for score in scores if score):
        yield "The order rests on sampling, since there were too many cases to work through."


def _accounts(answer: Answer) -> Iterator[str]:
    lines = []
    for account in answer.accounts:
        if account.kind == "assumed":
            yield f"Basic events not given ({account.value:,}) are taken not to have occurred."
            continue
        if account.kind == "without_prior":
            yield f"Taken as fixed, for want of a prior: {listed(account.names)}."
            continue
        if account.kind == "no_contrast":
            whose = " of the rest" if answer.main else ""
            yield (
                f"No plausible values{whose} were found with which the outcome would have differed."
            )
            continue
        if account.kind == "decision":
            yield f"The outcome's words stand for the answer {account.values[0]}."
            continue
        if account.kind == "undefined":
            share = percent(account.value)
            yield f"In {share} of the worlds imagined, an equation is undefined; they are left out."
            continue
        states = (replace(answer.subject(name), value=own) for name, own in account.changed.items())
        events = "; ".join(mention(each).item for each in states)
        events += "; and nothing else prevented it" if account.values else ""
        about = "about " if account.basis == "sampled" else ""
        chance = "undecided" if account.basis == "undecided" else about + percent(account.value)
        lines.append(f"{events} ({chance})")
    if lines:
        yield "\n  ".join(["The likeliest explanations, each enough, with its chance:", *lines])


def _where_noise_decides(answer: Answer) -> Iterator[str]:
    """What counts as a cause is settled without noise, so say where noise pulls the other way."""
    for judgement in answer.judgements if answer.outcome.about.is_thing else ():
        is_needed = bool(judgement.value("but_for"))
        is_mostly_needed = judgement.value("whether") >= DECISIVE or judgement.role == "close"
        # What merely bears a pile is often named only because the noise throws the pile about.
        is_unsure = judgement.role == "part" and judgement.findings["cause"].verdict is None
        is_mostly_needed |= answer.outcome.is_at_rest and is_unsure
        if (
            not judgement.candidate.omitted
            and is_needed != is_mostly_needed
            and (judgement is answer.main or judgement.role == "close")
        ):
            name = mention(judgement.candidate).noun
            verdict = "was needed" if is_needed else "was not needed"
            because = "this case is a close one"
            if answer.outcome.is_at_rest and not is_needed:
                because = "the simulations also shake the pile, as people imagine it"
            yield f"With no noise at all, {name} {verdict}: {because}."


def _where_time_decides(answer: Answer) -> Iterator[str]:
    cut = [each.candidate for each in answer.judgements if each.value("cut_short")]
    if not (cut or answer.is_cut_short):
        return
    names = [mention(each).noun for each in cut]
    without = "" if answer.is_cut_short else f"without {listed(names, 'or')}, "
    yield f"The clip's length decides this: {without}it ends before the outcome is settled."


def _why_lower(judgement: Judgement) -> str:
    if judgement.role == "undecided":
        return "whether it was a cause is undecided"
    if judgement.role == "none":
        return "it played no part"
    if judgement.role == "close":
        return "with no noise it was no cause"
    if judgement.role == "shaped" or judgement.value("how") >= DECISIVE:
        return "it only shaped how things went"
    return "it only stood aside or cleared the way"


def _as_subject(judgement: Judgement) -> str:
    """A noun phrase that opens a sentence."""
    own = mention(judgement.candidate)
    return own.subject if own.subject.lower() == own.noun.lower() else capitalised(own.noun)


def why_not(answer: Answer, name: str) -> str:
    """How a candidate that the user named stands to the answer."""
    named = answer.by_name[name]
    subject = _as_subject(named)
    if named.role == "undecided":
        return f"{subject} may or may not be part of a cause: that is undecided."
    if named is answer.main:
        return f"{subject} is the answer."
    if "preempted" in named.findings:
        finding = named.findings["preempted"]
        rival = answer.subject(finding.names[0])
        noun = mention(rival).noun
        standing = (
            f"it was preempted by {noun}"
            if finding.value
            else "it added to the rest, which was enough without it"
        )
        without = capitalised(condition(rival, finding.values))
        return (
            f"{subject} is not the answer: {standing}. "
            f"{without}, it would have decided the outcome."
        )
    if answer.main is None or not named.matters:
        return f"{subject} is not the answer: it played no part in the outcome."
    return as_sentence(f"{subject} {_standing(named, answer.main, name in answer.tied)}")


def _usualness(judgement: Judgement) -> float:
    if "extremity" in judgement.findings:
        return judgement.value("extremity")
    return judgement.candidate.normality or _UNSTATED_PRIOR


def _standing(named: Judgement, main: Judgement, is_tied: bool) -> str:
    """Of one that matters, beside the answer."""
    best = mention(main.candidate).noun
    if named.role == "shaped" and main.role != "shaped":
        return f"is not the answer: it shaped how things went, while {best} decided the outcome"
    is_thing = named.candidate.is_thing
    lead = "is not the answer:" if is_thing else "is part of a cause, but"
    ours = named.value("pertinence")
    theirs = main.value("pertinence")
    if ours < theirs * (1 - 1e-9) and not is_tied:
        is_stated = main.candidate.normality or "extremity" in main.findings
        is_rarer = is_stated and _usualness(main) < _usualness(named)
        because = ", which was less to be expected" if is_rarer else ""
        if named.value("late") and not main.value("late"):
            because = ", which came in time"
        scores = f"pertinence {theirs:.3g} against {ours:.3g}"
        return f"{lead} it is outranked by {best}{because} ({scores})"
    if is_thing and named.value("how") < DECISIVE <= main.value("how"):
        return f"{lead} it is outranked by {best}, which produced the outcome"
    part = "" if is_thing else "part of a cause, and "
    return f"is {part}about as good an answer as {best}"
