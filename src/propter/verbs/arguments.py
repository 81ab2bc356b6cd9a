"""What stands around each verb: its subject, object, reflexive, helpers and particle."""

from functools import cached_property

import numpy as np

from propter.verbs.corpus.cells import Flags, Rows
from propter.verbs.language import Language
from propter.verbs.schemes import PASSIVE_HELPER, Role, Trait
from propter.verbs.trees import Trees

_AUXILIARIES = (Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.CAUSATIVE_AUXILIARY, Role.COPULA)
_LONGEST_COORDINATION = 4
_PERSON = Trait.FIRST_PERSON | Trait.SECOND_PERSON | Trait.PLURAL
_PERSONS = {
    "1s": Trait.FIRST_PERSON,
    "2s": Trait.SECOND_PERSON,
    "1p": Trait.FIRST_PERSON | Trait.PLURAL,
    "2p": Trait.SECOND_PERSON | Trait.PLURAL,
}


class Clauses:
    """Every array has an entry for each of `verbs`. A part that is missing is `trees.none`.

    With `shares`, an argument may stand elsewhere: with a coordinated verb, or in a complement.
    """

    def __init__(self, trees: Trees, verbs: Rows, language: Language, shares: bool) -> None:
        self.trees = trees
        self.verbs = verbs
        self.language = language
        self.none = trees.none
        self.shares = shares
        self.helper, self.top = trees.climb_helpers(verbs)
        self.conjunct = (
            trees.earlier_conjunct(self.top) if shares else np.full_like(verbs, self.none)
        )
        self.is_participle = trees.has(verbs, Trait.PARTICIPLE) & ~trees.has(
            verbs, Trait.PRESENT | Trait.ACTIVE
        )

        subjects = trees.slots(trees.having(Role.SUBJECT, Role.PASSIVE_SUBJECT))
        self.own_subject = subjects[verbs]
        self.subject = self._inherited(subjects, self.own_subject == self.none)
        auxiliaries = trees.slots(trees.having(*_AUXILIARIES))
        helped = self.helper != self.none
        auxiliaries[verbs[helped]] = self.helper[helped]
        self._is_bare = (auxiliaries[verbs] == self.none) & (self.own_subject == self.none)
        self._is_bare &= ~trees.has(verbs, Trait.FINITE)
        self.auxiliary = self._inherited(auxiliaries, self._is_bare)

    def _inherited(self, slots: Rows, may_inherit: Flags) -> Rows:
        """Each verb's entry in `slots`, or else that of the verb that it is coordinated with."""
        heirs = may_inherit & (self.conjunct != self.none) & (slots[self.verbs] == self.none)
        for _ in range(_LONGEST_COORDINATION):
            slots[self.verbs[heirs]] = slots[self.conjunct[heirs]]
        return slots[self.verbs]

    def with_child(self, *roles: Role) -> Flags:
        return np.asarray(self.trees.child(self.verbs, *roles) != self.none)

    @cached_property
    def finite_word(self) -> Rows:
        trees = self.trees
        auxiliaries = trees.having(*_AUXILIARIES)
        auxiliary = trees.attach(auxiliaries[trees.has(auxiliaries, Trait.FINITE)], self.verbs)
        # A Slavic past tense is an active participle, which needs no auxiliary.
        is_past = trees.has(self.top, Trait.PARTICIPLE) & trees.has(self.top, Trait.ACTIVE)
        is_finite = trees.has(self.top, Trait.FINITE) | (
            is_past & ~trees.has(self.top, Trait.PRESENT)
        )
        return np.where(auxiliary != self.none, auxiliary, np.where(is_finite, self.top, self.none))

    @property
    def is_finite(self) -> Flags:
        return np.asarray(self.finite_word != self.none)

    @property
    def is_embedded(self) -> Flags:
        """As an infinitive under another verb is."""
        return self.trees.plays(self.top, Role.CLAUSE, Role.OPEN_CLAUSE) & ~self.is_finite

    @cached_property
    def reflexives(self) -> Rows:
        """Every reflexive pronoun that depends on a verb, and is not a dative."""
        trees = self.trees
        language = self.language
        roles = [Role.OBJECT, Role.EXPLETIVE, Role.PARTICLE]
        roles += [Role.INDIRECT_OBJECT] if language.reflexive_may_be_indirect else []
        rows = trees.having(*roles)
        rows = rows[
            trees.has(rows, Trait.PRONOUN | Trait.REFLEXIVE) | (trees.role[rows] != Role.OBJECT)
        ]
        forms = trees.tokens.cells("form", rows)
        is_reflexive = trees.has(rows, Trait.REFLEXIVE) | forms.among(language.reflexives)
        is_reflexive |= forms.map(lambda form: form.endswith(("self", "selves")), bool)
        if language.personal_reflexives:
            personal = language.personal_reflexives
            person = forms.map(
                lambda form: _PERSONS.get(personal.get(form.lower(), ""), 0), np.int32
            )
            agreeing = np.zeros(self.none + 1, np.int32)
            agreeing[self.verbs] = trees.traits[self.finite_word] | trees.traits[self.subject]
            of_verb = agreeing[trees.owner[trees.head[rows]]] & _PERSON
            # Taggers mark these by their spelling, so the subject decides wherever it can.
            is_known = (person != 0) & (agreeing[trees.owner[trees.head[rows]]] & Trait.FINITE != 0)
            is_reflexive = np.where(is_known, person == of_verb, is_reflexive)
        if language.reflexives_by_lemma:
            subjects = np.full(self.none + 1, self.none)
            subjects[self.verbs] = self.subject
            of_subject = trees.tokens.hashes("lemma", subjects[trees.owner[trees.head[rows]]])
            is_same = trees.tokens.hashes("lemma", rows) == of_subject
            is_reflexive |= is_same & trees.written(rows, language.reflexives_by_lemma)
        rows = np.append(rows[is_reflexive], trees.having(Role.REFLEXIVE))
        return rows[~trees.written(rows, language.dative_reflexives)]

    @cached_property
    def _doubted_passives(self) -> Rows:
        """Reflexives that are labelled passive, and mark an anticausative all the same.

        A parser's label is a guess, and a reflexive passive's subject seldom comes first.
        """
        trees = self.trees
        rows = trees.having(Role.REFLEXIVE_PASSIVE)
        if not self.language.has_reflexive_passive:
            return rows
        if not trees.is_machine_made:
            return rows[:0]
        return rows[trees.child(trees.head[rows], Role.SUBJECT, Role.PASSIVE_SUBJECT) < rows]

    def may_share_an_object(self, objects: Rows) -> Flags:
        """A parser hangs "it" on the second verb of both "opened and shut it" and "smiled and
        ...".
        """
        may_share = np.zeros(self.none + 1, bool)
        if self.shares and self.trees.is_machine_made and not self.trees.helpers_are_heads:
            is_second = (self.verbs - self.conjunct == 2) & (objects != self.none)
            is_second &= (self.own_subject == self.none) & (objects > self.verbs)
            may_share[self.conjunct[is_second]] = True
        return may_share[self.verbs]

    def objects(self) -> tuple[Rows, Flags]:
        """Each verb's direct object, and whether a reflexive marks it."""
        trees = self.trees
        markers = self.reflexives
        if self.shares and self.language.reflexive_is_object:
            # A clitic such as "se" stays a marker, since a short text's language is a guess.
            is_clitic = trees.written(markers, self.language.reflexives)
            markers = markers[is_clitic | (trees.role[markers] != Role.OBJECT)]
        markers = np.append(markers, self._doubted_passives)
        objects = trees.having(Role.OBJECT)
        slots = trees.slots(objects[~np.isin(objects, markers, kind="table")])
        if self.shares and self.language.indirect_may_be_object:
            indirect = trees.slots(trees.having(Role.INDIRECT_OBJECT))
            slots = np.where(slots == self.none, indirect, slots)
        if self.shares and trees.is_machine_made and not trees.helpers_are_heads:
            slots = np.where(slots == self.none, self._raised_objects(), slots)
        self._share_objects(slots)
        return slots[self.verbs], trees.attach(markers, self.verbs) != self.none

    def _raised_objects(self) -> Rows:
        """In "let it melt" and "made it red", spaCy hangs "it" on the clause, where UD has an
        object.
        """
        trees = self.trees
        subjects = trees.having(Role.SUBJECT, Role.PASSIVE_SUBJECT)
        clauses = trees.head[subjects]
        auxiliaries = trees.having(*_AUXILIARIES)
        is_finite = (
            trees.attach(auxiliaries[trees.has(auxiliaries, Trait.FINITE)], clauses) != self.none
        )
        is_small = (
            trees.plays(clauses, Role.CLAUSE) & ~is_finite & ~trees.has(clauses, Trait.FINITE)
        )
        is_small &= trees.head[clauses] < subjects
        slots = np.full(self.none + 1, self.none)
        slots[trees.head[clauses[is_small]]] = subjects[is_small]
        slots[self.none] = self.none
        return slots

    def _share_objects(self, slots: Rows) -> None:
        """In "opened and closed the door", a tree gives the object to one of the two."""
        is_pair = (self.verbs - self.conjunct == 2) & self.trees.has(self.conjunct, Trait.VERB)
        first = self.conjunct[is_pair]
        second = self.verbs[is_pair]
        # In "melted and flooded the room", an object that hangs on the second is its own.
        is_shared = (slots[first] > second) & (slots[second] == self.none)
        slots[second[is_shared]] = slots[first[is_shared]]

    def is_passive(self, has_marker: Flags) -> Flags:
        trees = self.trees
        language = self.language
        auxiliaries = trees.having(*_AUXILIARIES)
        helping = auxiliaries[trees.written(auxiliaries, language.passive_helpers, "lemma")]
        helped = trees.attach(helping, self.verbs) != self.none
        if trees.helpers_are_heads:
            helpers = trees.tokens.cells("form", self.helper)
            helped |= helpers.map(lambda form: bool(PASSIVE_HELPER.match(form)), bool)
        is_voiced = trees.has(self.verbs, Trait.PASSIVE)
        if language.deponent_ending:
            lemmas = trees.tokens.cells("lemma", self.verbs)
            is_voiced &= ~lemmas.map(lambda lemma: lemma.endswith(language.deponent_ending), bool)
        is_marked = is_voiced | (trees.role[self.own_subject] == Role.PASSIVE_SUBJECT)
        passive = self.with_child(Role.PASSIVE_AUXILIARY) | (self.is_participle & helped)
        passive |= is_marked & ~has_marker
        reflexives = np.setdiff1d(trees.having(Role.REFLEXIVE_PASSIVE), self._doubted_passives)
        passive |= trees.attach(reflexives, self.verbs) != self.none
        if trees.is_machine_made and language.ambiguous_helpers:
            is_short = trees.written(self.auxiliary, language.ambiguous_helpers)
            passive &= ~(is_short & self.with_child(Role.OBJECT))
        slots = np.full(self.none + 1, self.none)
        slots[self.verbs[passive]] = self.verbs[passive]
        return np.asarray(self._inherited(slots, self._is_bare & self.is_participle) != self.none)

    def has_agent(self) -> Flags:
        """Not every scheme labels the agent, so a phrase with "by" or its like counts too."""
        trees = self.trees
        markers = np.flatnonzero(trees.traits & Trait.ADPOSITION)
        markers = markers[trees.written(markers, self.language.agent_markers)]
        phrases = trees.head[markers[trees.role[markers] == Role.MODIFIER]]
        agents = np.concatenate([trees.having(Role.AGENT), markers, phrases])
        return np.asarray(trees.attach(agents, self.verbs) != self.none)

    def has_clause(self) -> Flags:
        """A complement that is itself a clause, and not the "red" of "turned red"."""
        trees = self.trees
        open_ones = trees.having(Role.OPEN_CLAUSE)
        is_verbal = trees.has(open_ones, Trait.VERB | Trait.AUXILIARY)
        is_verbal |= trees.child(open_ones, *_AUXILIARIES) != self.none
        clauses = np.append(trees.having(Role.CLAUSE), open_ones[is_verbal])
        return np.asarray(trees.attach(clauses, self.verbs) != self.none)

    def gaps(self) -> Rows:
        """The noun that a relative clause with no pronoun lacks, as in "the cup Ann broke"."""
        trees = self.trees
        gaps = np.full_like(self.verbs, self.none)
        if not self.language.drops_relative_pronouns:
            return gaps
        among = np.flatnonzero(
            (trees.role[self.top] == Role.RELATIVE) & (self.own_subject != self.none)
        )
        verbs = self.verbs[among]
        nouns = trees.head[verbs]
        pronouns = np.flatnonzero(trees.traits & (Trait.MOVED | Trait.ASKS_HOW))
        has_pronoun = np.searchsorted(pronouns, nouns) < np.searchsorted(pronouns, verbs)
        # In "the house we live in", the noun belongs to the stranded preposition.
        is_head = np.zeros(self.none + 1, bool)
        is_head[trees.head] = True
        stranded = np.flatnonzero((trees.traits & Trait.ADPOSITION != 0) & ~is_head)
        stranded = stranded[
            (trees.role[stranded] != Role.PARTICLE) & (stranded > trees.head[stranded])
        ]
        is_adverbial = trees.written(nouns, self.language.adverbial_nouns, "lemma")
        is_gap = ~has_pronoun & ~is_adverbial & (trees.attach(stranded, verbs) == self.none)
        gaps[among[is_gap]] = nouns[is_gap]
        return gaps
