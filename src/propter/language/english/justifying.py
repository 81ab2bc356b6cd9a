"""Why a candidate ranks where it does, and why its word won."""

from collections.abc import Iterator, Mapping

from propter.core.answers import Answer, Judgement, Role, WordGrounds
from propter.core.measuring import DECISIVE
from propter.language.english.clauses import capitalised
from propter.language.english.glossary import term_for
from propter.language.english.mentions import listed, mention
from propter.language.english.summary import why_not

_MOST_TURNS = 2
_SURE = 0.95
_ABOUT_AS_TRUE = 0.05
_PARTS: dict[Role, str] = {
    "needed": "The outcome hung on it.",
    "part": "The outcome did not hang on it alone, but it is part of a cause.",
    "close": "It mattered only in simulations with noise, so this case is a close one.",
    "shaped": "It changed how things went, but not whether the outcome came about.",
}
_LIKELY_PARTS: dict[Role, str] = {
    "needed": "More likely than not, the outcome hung on it.",
    "part": "It is part of a cause, though the outcome probably did not hang on it alone.",
}


def why_it_ranks(answer: Answer, name: str) -> list[str]:
    judgement = answer.by_name[name]
    is_open = 0 < judgement.value("whether") < _SURE or not answer.is_certain
    parts = _PARTS | _LIKELY_PARTS if is_open else _PARTS
    part = [parts[judgement.role]] if judgement.role in parts else []
    if judgement is not answer.main or not judgement.matters:
        return [*part, why_not(answer, name)]
    rest = [each for each in answer.judgements[1:] if each.role != "none"]
    if answer.tied:
        equals = listed([mention(answer.subject(each)).noun for each in answer.tied])
        return [*part, f"It ties with {equals}, which would be as good an answer."]
    if not rest:
        return [*part, "No other candidate played a part."]
    return [*part, f"The runner-up: {why_not(answer, rest[0].candidate.name)}"]


def _quoted(word: str) -> str:
    return f"\u201c{word}\u201d"


def _why_it_won(judgement: Judgement, grounds: WordGrounds, said: Mapping[str, str]) -> str:
    assert judgement.word is not None
    word = said[judgement.word]
    if judgement.close_words:
        shares = (
            f"{said[each]} ({judgement.words[each]:.0%})"
            for each in (judgement.word, *judgement.close_words)
        )
        return f"It is a tie: people would be split between {listed(list(shares))}."
    if not grounds.truths:
        return f"It is no part of any cause, so only {word} is true of it."
    least = grounds.truths[judgement.word] - _ABOUT_AS_TRUE
    rivals = [each for each, own in grounds.truths.items() if own > least and said[each] != word]
    if not rivals and not grounds.is_overruled:
        return f"Of these words, {word} is the truest of it."
    if grounds.is_overruled or not all(judgement.words[each] for each in rivals):
        return f"Of the words that do not misstate its part, people would pick {word}."
    others = listed([said[each] for each in rivals])
    verb = "is" if len(rivals) == 1 else "are"
    return (
        f"Though {others} {verb} at least as true of it, {word} fits fewer other cases, and so "
        "tells a listener more."
    )


def why_that_word(
    answer: Answer,
    judgement: Judgement,
    grounds: WordGrounds,
    names: Mapping[str, str],
    sentence: str,
) -> Iterator[str]:
    """`names` gives what each word is called for this outcome."""
    if judgement.word is None:
        yield "Its part is undecided, so no word is chosen."
        return
    said = {word: _quoted(name) for word, name in names.items()}
    yield _why_it_won(judgement, grounds, said)
    if names[judgement.word] not in sentence:
        yield f"The sentence puts {said[judgement.word]} in words that suit this case."
    if grounds.alone:
        others = [each for each in answer.judgements if each.matters and each is not judgement]
        rivals = listed([mention(each.candidate).noun for each in others] or ["others"])
        yield f"It shares the credit with {rivals}. By itself, it would get {said[grounds.alone]}."
    likeliest = sorted(dict.fromkeys(grounds.turns.values()), key=lambda w: -judgement.words[w])
    for word in likeliest[:_MOST_TURNS]:
        conditions = []
        for aspect in [aspect for aspect, own in grounds.turns.items() if own == word]:
            term = term_for(aspect, judgement.candidate.is_thing)
            conditions.append(term.if_not if judgement.value(aspect) >= DECISIVE else term.if_so)
        either = ", or if ".join(list(dict.fromkeys(conditions))[:_MOST_TURNS])
        yield capitalised(f"if {either}, the word would be {said[word]}.")
