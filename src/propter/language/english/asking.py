"""What a study asks its participants."""

from collections.abc import Mapping

from propter._support.errors import InputError
from propter.core.candidates import Candidate
from propter.core.outcomes import Outcome
from propter.language.english.effects import effect_of
from propter.language.english.mentions import mention
from propter.language.english.sentences import Templates
from propter.language.english.templates import fill, template_problems


def choices_about(
    cause: Candidate, outcome: Outcome, words: Mapping[str, Templates]
) -> dict[str, str]:
    """By word, its plain sentence. A variant would give away what the candidate did."""
    effect = effect_of(outcome)
    templates = {
        name: own.says if effect.happened else own.says_if_not for name, own in words.items()
    }
    return {
        name: fill(own, mention(cause), effect) if own else name.replace("_", " ")
        for name, own in templates.items()
    }


def rating_question(template: str, cause: Candidate, outcome: Outcome) -> str:
    for problem in template_problems(template):
        raise InputError(f"`question=`: {problem}")
    return fill(template, mention(cause), effect_of(outcome), as_it_was=True)
