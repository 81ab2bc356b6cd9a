"""Every verb token of some trees: the form that it takes, or the reason to leave it out."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl

from propter.verbs.arguments import Clauses
from propter.verbs.corpus.cells import Cells, Flags, Rows
from propter.verbs.forms import ANTICAUSATIVE, CAUSATIVE, FORMS, PASSIVE, REFLEXIVE
from propter.verbs.language import Language
from propter.verbs.lemmas import verb_name
from propter.verbs.schemes import Role, Trait
from propter.verbs.trees import Trees

FORM = pl.Enum(FORMS)
OPTIONAL = ("clausal", "subjectless", "moved", "particle", "stative", "object_drop")
"""The kinds of use that `keep=` and `drop=` can name."""
REASONS = (
    *("unparsed", "auxiliary", "modifier", "copula", "no_lemma", "participle", "impersonal"),
    *("periphrastic", "unclear", *OPTIONAL, "not_listed", "untranslated", "corrected"),
)
REASON = pl.Enum(REASONS)
_ALSO_MAIN_VERBS = frozenset({"have", "do", "get"})
_COPULAS_IN_TIGER = frozenset({"sein", "werden"})
_SOURCE_VERB = re.compile(r"(?:^|\|)LDeriv=([^|\d-]+)")


@dataclass(frozen=True)
class Rules:
    """The paper reads each clause alone. Otherwise, arguments are followed to where they stand."""

    left_out: tuple[str, ...]
    follows_arguments: bool


RULES = {
    "default": Rules(("clausal",), follows_arguments=True),
    "paper": Rules(("subjectless", "moved"), follows_arguments=False),
}


def _causes_the_next(trees: Trees, rows: Rows, language: Language) -> Flags:
    """A parser hangs the "fait" of "fait fondre" on the infinitive, and finds no label for it."""
    if not trees.is_machine_made:
        return np.zeros(len(rows), bool)
    is_before = (trees.head[rows] == rows + 1) & trees.plays(rows, Role.OTHER)
    return np.asarray(is_before & trees.written(rows, language.causative_verbs, "lemma"))


def _verb_tokens(trees: Trees, language: Language) -> tuple[Rows, Flags]:
    """Every verb token, and which of them only help another verb."""
    is_verb = trees.traits & Trait.VERB != 0
    is_main = is_verb.copy()
    if trees.helpers_are_heads:  # there, the fine tag is the one that the parse agrees with
        is_main = trees.traits & Trait.FULL_VERB != 0
    if trees.is_machine_made or trees.helpers_are_heads:
        # What a tagger calls an auxiliary is a verb if it has an object.
        has_object = np.zeros(trees.none + 1, bool)
        has_object[trees.head[trees.having(Role.OBJECT)]] = True
        has_object[trees.head[trees.having(Role.CLAUSE, Role.OPEN_CLAUSE, Role.PREDICATE)]] = False
        rows = np.flatnonzero(has_object & (trees.traits & (Trait.AUXILIARY | Trait.HELPER) != 0))
        is_main[rows] |= trees.has(rows, Trait.HELPER) | trees.written(
            rows, _ALSO_MAIN_VERBS, "lemma"
        )
    if language.passives_are_adjectives:
        rows = trees.head[trees.having(Role.PASSIVE_AUXILIARY, Role.PASSIVE_SUBJECT)]
        rows = rows[trees.has(rows, Trait.ADJECTIVE)]
        trees.note_features(rows)
        is_main[rows[trees.has(rows, Trait.PARTICIPLE | Trait.PASSIVE)]] = True
    verbs = np.flatnonzero(is_verb | is_main)
    helps = trees.plays(verbs, Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.CAUSATIVE_AUXILIARY)
    helps |= _causes_the_next(trees, verbs, language)
    return verbs, helps | trees.has(verbs, Trait.MODAL) | ~is_main[verbs]


def _names(trees: Trees, verbs: Rows, particles: Rows, language: Language) -> tuple[Cells, Flags]:
    """Each verb's name, and whether a reflexive is written as part of it."""
    tokens = trees.tokens
    lemmas = tokens.cells("lemma", verbs)
    is_adjective = trees.has(verbs, Trait.ADJECTIVE) & language.passives_are_adjectives
    if is_adjective.any():
        notes = tokens.cells("misc", verbs[is_adjective])
        sources = [found[1] if (found := _SOURCE_VERB.search(each)) else "" for each in notes.texts]
        lemmas.codes[is_adjective] = len(lemmas.texts) + notes.codes
        lemmas = Cells([*lemmas.texts, *sources], lemmas.codes)
    is_doubted = lemmas.map(("_", "").__contains__, bool) | trees.is_machine_made
    forms = tokens.cells("form", np.where(is_doubted, verbs, trees.none))
    added = tokens.cells("form", particles)
    parts = (lemmas.codes, forms.codes, added.codes, trees.role[particles] == Role.PREFIX)
    shape = (len(lemmas.texts) + 1, len(forms.texts) + 1, len(added.texts) + 1, 2)
    keys, codes = np.unique(np.ravel_multi_index(parts, shape), return_inverse=True)
    names = [
        verb_name(lemmas.texts[lemma], forms.texts[form], added.texts[particle], prefix, language)
        for lemma, form, particle, prefix in np.column_stack(np.unravel_index(keys, shape)).tolist()
    ]
    joined = re.compile(language.joined_reflexive).search
    is_joined = lemmas.map(lambda lemma: bool(joined(lemma)), bool) | trees.has(verbs, Trait.MIDDLE)
    return Cells(names, codes), is_joined | forms.map(lambda form: bool(joined(form)), bool)


def _lacks_a_subject(clauses: Clauses) -> Flags:
    trees = clauses.trees
    lacks = (clauses.subject == trees.none) & ~clauses.with_child(Role.EXPLETIVE)
    # In "made it break", "it" belongs to the clause above, wherever the parser hangs it.
    lacks |= clauses.is_embedded
    is_indicative = clauses.is_finite & ~trees.has(clauses.verbs, Trait.IMPERATIVE)
    if clauses.language.drops_subjects:
        lacks &= ~is_indicative
    elif trees.helpers_are_heads:  # such a language drops no main clause's subject: the parser did
        lacks &= ~(is_indicative & (trees.head[clauses.top] == trees.none))
    return np.asarray(lacks)


def _is_impersonal(clauses: Clauses, names: Cells, has_object: Flags) -> Flags:
    trees = clauses.trees
    language = clauses.language
    subject = clauses.subject
    expletive = trees.child(clauses.verbs, Role.EXPLETIVE)
    has_dummy = trees.written(expletive, language.dummy_subjects) & (subject == trees.none)
    if language.existentials:
        is_dummy = trees.written(subject, language.dummy_subjects)
        has_dummy |= is_dummy & names.among(language.existentials)
    is_impersonal = clauses.with_child(Role.IMPERSONAL) | (has_dummy & has_object)
    if language.drops_subjects:  # Portuguese trees make an impersonal "se" the subject
        is_impersonal |= trees.written(subject, language.reflexives)
    return np.asarray(is_impersonal)


def _is_periphrastic(clauses: Clauses, has_object: Flags) -> Flags:
    trees = clauses.trees
    above = trees.owner[trees.head[clauses.top]]
    is_caused = clauses.is_embedded & has_object & (clauses.subject == trees.none)
    is_caused &= trees.written(above, clauses.language.causative_verbs, "lemma")
    is_caused |= _causes_the_next(trees, np.maximum(clauses.verbs - 1, 0), clauses.language)
    return np.asarray(is_caused | clauses.with_child(Role.CAUSATIVE_AUXILIARY))


def _reasons(clauses: Clauses, names: Cells, form: Rows, has_marker: Flags) -> dict[str, Flags]:
    """Those that always leave a token out, in order of precedence."""
    trees = clauses.trees
    verbs = clauses.verbs
    copulas = clauses.language.copulas
    copulas |= _COPULAS_IN_TIGER if trees.helpers_are_heads else frozenset()
    is_alone = (clauses.subject == trees.none) & ~clauses.is_finite
    is_bare = is_alone & (clauses.auxiliary == trees.none) & ~has_marker
    is_state = clauses.with_child(Role.COPULA) & (form != PASSIVE)
    return {
        "modifier": trees.plays(verbs, Role.MODIFIER, Role.PREDICATE),
        "copula": names.among(copulas) | trees.plays(verbs, Role.COPULA),
        "no_lemma": names.map("".__eq__, bool),
        "participle": clauses.is_participle & (is_bare | is_state),
        "impersonal": _is_impersonal(clauses, names, form == CAUSATIVE),
        "periphrastic": _is_periphrastic(clauses, form == CAUSATIVE),
        # "A thing to break" may be what breaks, or what someone breaks.
        "unclear": trees.plays(clauses.top, Role.RELATIVE) & is_alone & (form == ANTICAUSATIVE),
    }


def find_uses(
    trees: Trees, language: Language, rules: Rules, with_agents: bool = False
) -> pl.DataFrame:
    """One row for each verb token: its `row`, `name` and `form`, and any `reason` to leave it out.

    `subject` and `object` are rows too, or `trees.none`.
    """
    verbs, only_helps = _verb_tokens(trees, language)
    clauses = Clauses(trees, verbs, language, rules.follows_arguments)
    subject = clauses.subject
    particles = np.setdiff1d(trees.having(Role.PARTICLE, Role.PREFIX), clauses.reflexives)
    names, is_joined = _names(trees, verbs, trees.attach(particles, verbs), language)
    direct, has_marker = clauses.objects()
    passive = clauses.is_passive(has_marker)
    has_clause = clauses.has_clause()
    moved = trees.plays(clauses.top, Role.RELATIVE)
    moved |= trees.has(subject, Trait.MOVED) | trees.has(direct, Trait.MOVED)
    if rules.follows_arguments:
        direct = np.where((direct == trees.none) & ~passive & ~has_clause, clauses.gaps(), direct)
    form = np.select(
        [passive, direct != trees.none, has_marker | is_joined],
        [PASSIVE, CAUSATIVE, REFLEXIVE],
        ANTICAUSATIVE,
    )

    is_intransitive = form == ANTICAUSATIVE
    has_clause |= is_intransitive & names.among(language.reporting_verbs)
    wants_agents = with_agents or "stative" in rules.left_out
    has_agent = passive & clauses.has_agent() if wants_agents else np.zeros_like(passive)
    reasons = {
        "unparsed": trees.is_unparsed[verbs],
        "auxiliary": only_helps,
        **_reasons(clauses, names, form, has_marker),
        "clausal": has_clause & (is_intransitive | (form == REFLEXIVE)),
        "subjectless": _lacks_a_subject(clauses),
        "moved": moved,
        "stative": passive & ~has_agent & trees.has(clauses.finite_word, Trait.PRESENT),
    }
    reasons["unclear"] |= is_intransitive & clauses.may_share_an_object(direct)
    if "particle" in rules.left_out:
        reasons["particle"] = names.map(lambda name: " " in name, bool)
    if "object_drop" in rules.left_out:
        is_person = trees.written(subject, language.people) | trees.has(subject, Trait.PROPER)
        reasons["object_drop"] = is_intransitive & is_person
    return pl.DataFrame(
        {
            "row": verbs,
            "name": pl.Series(names.texts, dtype=pl.String).gather(names.codes),
            "form": pl.Series(FORMS, dtype=FORM).gather(form),
            "reason": _first_reason(reasons, rules.left_out),
            "subject": subject,
            "object": direct,
            "finite": clauses.is_finite,
            "agent": has_agent,
            "clausal": reasons["clausal"],
        }
    )


def _first_reason(reasons: dict[str, Flags], left_out: Collection[str]) -> pl.Series:
    applied = [name for name in reasons if name in left_out or name not in OPTIONAL]
    first = np.select([reasons[name] for name in applied], range(len(applied)), len(applied))
    return pl.Series([*applied, None], dtype=REASON).gather(first)
