"""One explanation as the page's data. `page/types.d.ts` describes it."""

import math
from typing import TYPE_CHECKING, Any, cast

from propter.causation.variable_world import VariableWorld
from propter.core.answers import Answer, Judgement
from propter.core.aspects import CORE
from propter.core.checking import CheckedWorld
from propter.core.measuring import Settings
from propter.explanation.results import Cause, Explanation, Explanations
from propter.explanation.suppositions import with_preemptor
from propter.explanation.word_choice import Vocabulary
from propter.explanation.word_grounds import WordInquiry, is_telling
from propter.language.english import narration
from propter.language.english.glossary import term_for
from propter.language.english.justifying import why_it_ranks, why_that_word
from propter.language.english.numbers import amount
from propter.language.english.sentences import name_of
from propter.language.speaker import Speaker

if TYPE_CHECKING:
    from propter.physics.world import SceneWorld

MOST_CANDIDATES = 50

Data = dict[str, Any]


def _number(value: float | None) -> float | None:
    """None is undecided."""
    return None if value is None or math.isnan(value) else float(f"{value:.4g}")


def summary_of(explanation: Explanation) -> Data:
    """What the overview shows and sorts by."""
    main = explanation.causes[0] if explanation.answer.main else None
    return {
        "title": explanation.title,
        "scene": explanation.scene,
        "sentence": explanation.sentence,
        "happened": explanation.outcome,
        "word": (main.verb or "undecided") if main else "no cause",
        "isTie": bool(main and main.judgement.close_words),
        "whether": _number(main.judgement.value("whether")) if main else 0,
        "named": explanation.named,
    }


def _tipping(judgement: Judgement) -> Data | None:
    """A number line: the value, the tipping point and the usual value, on a scale from 0 to 1."""
    findings = judgement.findings
    if "tipping_point" not in findings:
        return None
    quantity = judgement.candidate
    marks = {"actual": quantity.value or 0, "tipping point": findings["tipping_point"].value}
    if "extremity" in findings:
        marks["usual"] = float(f"{findings['extremity'].values[0]:.3g}")
    least, most = min(map(float, marks.values())), max(map(float, marks.values()))
    margin = (most - least or abs(most) or 1) / 6

    def place(value: Any) -> float:
        return round(min(max((value - least + margin) / (most - least + 2 * margin), 0), 1), 3)

    return {
        "caption": narration.tipping_caption(quantity),
        "range": [place(end) for end in findings["tipping_point"].values],
        "marks": [[name, amount(quantity, own), place(own)] for name, own in marks.items()],
    }


def _cause(
    cause: Cause, answer: Answer, inquiry: WordInquiry, names: dict[str, str], aspects: list[str]
) -> Data:
    judgement = cause.judgement
    candidate = judgement.candidate
    grounds = inquiry.grounds(cause.candidate)
    value = None
    if not candidate.is_thing:
        value = narration.value_text(candidate, candidate.value, candidate.belief)
    return {
        "name": cause.candidate,
        "title": narration.title_of(candidate),
        "value": value,
        "matters": cause.matters,
        "sentence": cause.sentence,
        "reasons": cause.reasons,
        "whyRank": why_it_ranks(answer, cause.candidate),
        "whyWord": list(why_that_word(answer, judgement, grounds, names, cause.sentence)),
        "word": cause.word and names[cause.word],
        "tiedWords": [names[word] for word in judgement.close_words],
        "chances": [_number(cause.words[word]) for word in names],
        "truths": [_number(own) for own in grounds.truths.values()],
        "aspects": [_number(judgement.value(aspect)) for aspect in aspects],
        "pertinence": _number(cause.pertinence),
        "tipping": _tipping(judgement),
    }


def _ranks(answer: Answer) -> dict[str, int]:
    """Only what played a part has one. Those that tie with the first share its rank."""
    places = enumerate((each.candidate.name for each in answer.judgements if each.matters), 1)
    return {name: 1 if name in answer.tied else place for place, name in places}


def _sampling(explanation: Explanation, speaker: Speaker, samples: int | None) -> str:
    world = explanation.world
    if not isinstance(world, VariableWorld):
        count = Settings(samples=samples).for_world(world).samples
        return f"{count:,} samples of each counterfactual, at noise {speaker.noise:g}"
    findings = (own for each in explanation.answer.judgements for own in each.findings.values())
    is_sampled = any(own.basis == "sampled" for own in findings)
    return "some figures are sampled" if is_sampled else "no samples: every figure is worked out"


def entry_of(explanation: Explanation, among: Explanations) -> Data:
    world = explanation.world
    speaker = among.speaker
    shown = [
        cause
        for place, cause in enumerate(explanation.causes)
        if place < MOST_CANDIDATES or cause.candidate == explanation.named
    ]
    answer = explanation.answer
    for cause in shown:
        answer = with_preemptor(world, answer, cause.candidate)
    is_thing = not isinstance(world, VariableWorld)
    inquiry = WordInquiry(answer, Vocabulary(speaker), is_of_a_model=not is_thing)
    words = speaker.lexicon.words
    names = {word: name_of(word, explanation.outcome, words) for word in words}
    used = [*CORE, *speaker.lexicon.aspects]
    aspects = [aspect for aspect in dict.fromkeys(used) if is_telling(aspect, answer)]
    ranks = _ranks(answer)
    entry: Data = {
        "notes": explanation.notes,
        "sampling": _sampling(explanation, speaker, among.samples),
        "words": [[names[word], own.gloss or f"Means: {own.means}"] for word, own in words.items()],
        "aspects": [[aspect, term_for(aspect, is_thing).asks] for aspect in aspects],
        "causes": [
            _cause(cause, answer, inquiry, names, aspects) | {"rank": ranks.get(cause.candidate)}
            for cause in shown
        ],
        "moreCauses": len(explanation.causes) - len(shown),
    }
    judgements = [answer.by_name[cause.candidate] for cause in shown]
    if isinstance(world, VariableWorld):
        from propter.views.report.graphs import graph_of

        entry["graph"] = graph_of(world, judgements, ranks, explanation.named, among.seed)
    elif not isinstance(world, CheckedWorld):
        from propter.views.report.replays import stage_of

        scene = cast("SceneWorld", world)
        entry["stage"] = stage_of(scene, judgements, explanation.named, speaker.noise, among.seed)
    return entry
