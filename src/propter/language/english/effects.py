"""How sentences speak of an outcome. Its label is inflected only where its grammar is certain."""

import re
from dataclasses import dataclass, replace

from propter.core.candidates import Candidate
from propter.core.outcomes import Change, Clause, Outcome
from propter.language.english import clauses
from propter.language.english.mentions import (
    as_worded,
    label_of,
    mention,
    quantity_name,
    setting,
    states_its_value,
    thing_name,
)
from propter.language.english.numbers import passing
from propter.language.english.parsing import (
    Parse,
    is_noun_phrase,
    mentions_whole,
    names_a_quantity,
    parse,
)
from propter.language.english.word_classes import (
    DETERMINERS,
    OBJECT_DROPPING,
    PEOPLE,
    SUBJECT_OUTCOMES,
)
from propter.verbs import lexicon
from propter.verbs.inflection import inflect

_AS_IT_DID = {
    "place": "where it did",
    "time": "when it did",
    "speed": "as fast as it did",
    "angle": "at the angle that it did",
}
_EVENTS = {
    "touches": "touch",
    "enters": "enter",
    "ends_in": "end up in",
    "not touches": "stay clear of",
    "not enters": "stay out of",
    "not ends_in": "end up outside",
    "not exits": "miss the exit",
    "number": "end up",
    "formula": "meet the condition",
}


@dataclass(frozen=True)
class Effect:
    """`clause` is what `happened`, or did not. If it has no verb, its subject names the outcome.

    The rest say what was actually so: as an `item` in a list, a `statement` and a `noun`, and that
    it `would_stay` or `would_fail`. `quoted` is a label that stands only as it was written.
    """

    clause: Clause
    happened: bool
    item: str
    statement: str
    noun: str
    would_stay: str
    would_fail: str
    quoted: str | None = None
    is_of_a_thing: bool = False
    kept: str | None = None
    is_at_rest: bool = False
    pronoun: str | None = None

    def after(self, cause: Candidate) -> "Effect":
        """With its pronoun, if the words for this cause have just named the same subject."""
        if not self.pronoun or cause.is_thing or (cause.agent and self.clause.causative):
            return self
        said = (label_of(cause), mention(cause).item)
        if not all(mentions_whole(each, self.clause.subject) for each in said):
            return self
        clause = replace(self.clause, subject=self.pronoun)
        noun = clauses.as_noun(clause, self.happened) or self.noun
        return replace(_of_clause(clause, self.happened), noun=noun)

    @property
    def would_happen(self) -> str:
        return f"{self.clause.subject} would have {clauses.verb_phrase(self.clause, 'VBN')}"

    @property
    def would_not_happen(self) -> str:
        return f"{self.clause.subject} would not have {clauses.verb_phrase(self.clause, 'VBN')}"

    @property
    def has_verb(self) -> bool:
        return self.clause.predicate != clauses.HAPPEN


def effect_of(outcome: Outcome) -> Effect:
    if outcome.foil:
        return _against(_worded(outcome), _worded(outcome.foil), outcome, outcome.foil)
    return replace(_worded(outcome), pronoun=outcome.about.pronoun)


def _against(fact: Effect, foil: Effect, outcome: Outcome, other: Outcome) -> Effect:
    """It would fail only by the foil's coming about."""
    is_told = fact.has_verb and foil.has_verb and fact.happened and foil.happened
    if is_told and fact.clause.subject == foil.clause.subject:
        verb, _, rest = foil.clause.predicate.partition(" ")
        is_same_verb = rest and fact.clause.predicate.startswith(f"{verb} ")
        instead = rest if is_same_verb else foil.clause.predicate
        predicate = f"{fact.clause.predicate} rather than {instead}"
        effect = _of_clause(Clause(fact.clause.subject, predicate), True)
    else:
        is_same_variable = outcome.about.name == other.about.name and not foil.has_verb
        instead = str(other.about.value) if is_same_variable else foil.item
        joiner = " rather than " if not (fact.has_verb or foil.has_verb) else ", and not: "
        said = f"{fact.item}{joiner}{instead}"
        effect = _of_quotation(said, True, said)
    if foil.has_verb:
        came, did_not = foil.would_happen, foil.would_not_happen
        came, did_not = (came, did_not) if foil.happened else (did_not, came)
    elif other.is_formula:
        came, did_not = (f'"{other.about.name}" would {own}have been true' for own in ("", "not "))
    else:
        about = other.about
        came, did_not = (f"{about.name} would {own}have been {about.value}" for own in ("", "not "))
    return replace(effect, would_fail=f"{came} instead", would_stay=did_not)


def _worded(outcome: Outcome) -> Effect:
    about = as_worded(outcome.about)
    wording = outcome.wording
    if outcome.event:
        kind, others, measure = outcome.event
        wording = wording or " ".join([_EVENTS[kind], *map(thing_name, others)])
        if measure and isinstance(wording, str) and not wording.endswith(" did"):
            wording = f"{wording} {_AS_IT_DID.get(measure, 'as it did')}"
    if outcome.bound and wording is None:
        wording = Clause(quantity_name(about), passing(outcome.about, outcome.bound))
    if isinstance(wording, str):
        wording = Clause(thing_name(about), wording)
    elif isinstance(wording, Change):
        wording = _clause_for(wording, _patient(about), parse(label_of(about)))
    if wording is not None:
        wording = replace(wording, predicate=clauses.infinitive(wording.predicate))
        effect = _of_clause(wording, outcome.happened, is_of_a_thing=about.is_thing)
        stays = re.sub(r" (where|when) it did$", r" about \1 it did", effect.would_stay)
        return replace(effect, kept=outcome.kept, is_at_rest=outcome.is_at_rest, would_stay=stays)

    label = label_of(about)
    if not outcome.happened and about.negation:
        return _of_label(about.negation.strip(), True, about)
    if outcome.is_formula:
        return _of_quotation(about.name, True, f'"{about.name}" was true')
    if about.is_boolean and label:
        return _of_label(label, outcome.happened, about)
    if names_a_quantity(label):
        return _of_clause(Clause(clauses.within(label), f"be {about.value}"), True)
    if states_its_value(about):
        return _of_label(label, True, about)
    return _of_setting(about, outcome.happened)


def _of_clause(
    clause: Clause, happened: bool, said: str | None = None, is_of_a_thing: bool = False
) -> Effect:
    """`said` is the statement in the user's own words."""
    said = said or clauses.statement(clause, happened, clause.alone)
    perfect = f"have {clauses.verb_phrase(clause, 'VBN')}"
    stays, fails = (
        (f"still {perfect}", f"not {perfect}") if happened else (f"still not {perfect}", perfect)
    )
    return Effect(
        clause,
        happened,
        said,
        clauses.capitalised(said) if is_of_a_thing else clauses.opening(said),
        clauses.as_noun(clause, happened) or f"the fact that {said}",
        f"{clause.subject} would {stays}",
        f"{clause.subject} would {fails}",
        is_of_a_thing=is_of_a_thing,
    )


def _of_label(label: str, is_true: bool, about: Candidate) -> Effect:
    parsed = parse(label)
    clause = parsed and clauses.clause_of(parsed)
    if parsed and clause:
        said = label.removesuffix(".") if is_true else parsed.opposite()
        said = clause.subject + said[len(clause.subject) :]
        return _of_clause(clause, is_true != parsed.is_negated, said)
    if is_noun_phrase(label):
        return _of_clause(Clause(clauses.within(label)), is_true)
    return _of_quotation(label, is_true, mention(about).item)


def _of_quotation(label: str, is_true: bool, said: str) -> Effect:
    return Effect(
        Clause(f'"{label}"'),
        is_true,
        said,
        clauses.opening(said),
        f'the outcome "{label}"' if is_true else f'"{label}" not being so',
        "the outcome would have been the same",
        "the outcome would have been different",
        quoted=label,
    )


def _of_setting(about: Candidate, happened: bool) -> Effect:
    name = about.name
    actual = setting(name, about.value)
    return Effect(
        Clause(actual if happened else setting(name, about.contrasts[0])),
        happened,
        actual,
        actual,
        actual,
        f"{name} would still have been {about.value}",
        f"{name} would not have been {about.value}",
    )


def _patient(about: Candidate) -> str:
    """For an outcome whose verb names none."""
    if about.is_thing:
        return thing_name(about)
    label = label_of(about)
    parsed = parse(label)
    if parsed or is_noun_phrase(label):
        return clauses.within(parsed.subject if parsed else label)
    return f'"{about.name}"'


def _is_done_to(change: Change, verb: str, patient: str, label: Parse | None) -> bool:
    """Whether a verb that does not alternate has its patient as object: "kill", and not "die"."""
    if change.passive is not None:
        return change.passive
    if label and change.patient in (None, label.subject, clauses.within(label.subject)):
        said = f"{label.predicate} "
        if said.startswith((f"{verb} ", f"{_passive(verb)} ")):  # "Ann won", "the cake was eaten"
            return said.startswith("be ")
    if verb in OBJECT_DROPPING:
        words = patient.lower().split()
        is_named = patient[0].isupper() and words[0] not in DETERMINERS
        return not (is_named or {words[-1], words[-1].removesuffix("s")} & PEOPLE)
    return verb not in SUBJECT_OUTCOMES and lexicon.takes_an_object(verb)


def _passive(verb: str) -> str:
    head, space, particle = verb.partition(" ")
    return f"be {inflect(head, 'VBN')}{space}{particle}"


def _clause_for(change: Change, usual_patient: str, label: Parse | None = None) -> Clause:
    """Worded as the corpus uses the verb.

    >>> _clause_for(Change(verb="break", patient="the window"), "it").causative
    'break'
    """
    verb = clauses.infinitive(" ".join(change.verb.lower().split()))
    passive = _passive(verb)
    patient = change.patient or usual_patient
    alternates = lexicon.alternates(verb) if change.alternates is None else change.alternates
    if change.passive or (not alternates and _is_done_to(change, verb, patient, label)):
        return Clause(patient, passive, verb)
    return Clause(
        patient,
        verb,
        causative=verb if alternates else None,
        alone=passive if alternates and lexicon.is_external(verb) else None,
    )
