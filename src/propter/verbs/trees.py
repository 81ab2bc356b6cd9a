"""Tokens as trees: each word's role and traits, and the ways from a verb to its dependents."""

from functools import cached_property

import numpy as np

from propter._support.errors import InputError, quoted
from propter.verbs import schemes
from propter.verbs.corpus.cells import Flags, Rows
from propter.verbs.corpus.tokens import NO_HEAD, Tokens
from propter.verbs.schemes import Role, Trait

_LONGEST_CHAIN = 4
_MOST_UNKNOWN = 0.3  # of labels


class Trees:
    """Arrays have a last row for "none", as `Tokens` have."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.none = len(tokens)
        self.head = tokens.head
        self.labels = tokens.cells("deprel")
        self.role = self.labels.map(lambda label: schemes.role_of(label) or 0, np.uint8)
        self.helpers_are_heads = not schemes.HELPERS_AS_HEADS.isdisjoint(
            map(str.lower, self.labels.texts)
        )
        self.is_machine_made = not schemes.MACHINE_MADE.isdisjoint(self.labels.texts)
        self.is_unparsed = np.append(tokens.heads == NO_HEAD, False)
        self.owner = np.arange(self.none + 1)

        coarse = tokens.cells("upos")
        fine = tokens.cells("xpos")
        self.traits = coarse.map(schemes.class_traits, np.int32)
        if not self.traits.any():
            self.traits = fine.map(schemes.class_traits, np.int32)
        self.traits |= fine.map(schemes.fine_traits, np.int32)
        if "_" in fine.texts or "xpos" not in tokens.text.columns:
            self.traits |= coarse.map(schemes.fine_traits, np.int32)
        idle = (self.role == Role.OTHER) | (self.role == Role.MODIFIER)
        featured = np.flatnonzero(~idle | (self.traits & (Trait.VERB | Trait.AUXILIARY) != 0))
        self.note_features(featured)

    def note_features(self, rows: Rows) -> None:
        self.traits[rows] |= self.tokens.cells("feats", rows).map(schemes.feature_traits, np.int32)

    def require_known_scheme(self) -> None:
        """Trees that the rules cannot read would otherwise give no uses, in silence."""
        source = self.tokens.text.source
        times = np.bincount(self.labels.codes[:-1], minlength=len(self.labels.texts)).tolist()
        labels = dict(zip(self.labels.texts, times, strict=True))
        blank = labels.pop("_", 0) + labels.pop("", 0)
        if 2 * max(blank, self.is_unparsed.sum()) > self.none:
            raise InputError(
                f"{source}: is not parsed: its words have no heads or no relations. Parse it, or "
                "give the raw text."
            )
        unknown = [label for label in labels if schemes.role_of(label) is None]
        named = [
            name
            for name, signs in schemes.OTHER_SCHEMES.items()
            if 50 * sum(labels.get(sign, 0) for sign in signs.split()) > self.none
        ]
        if named or sum(labels[label] for label in unknown) > _MOST_UNKNOWN * self.none:
            examples = ", ".join(map(quoted, sorted(unknown, key=labels.__getitem__)[::-1][:3]))
            raise InputError(
                f"{source}: its relations, such as {examples}, are in "
                f"{named[0] if named else 'an unknown scheme'}. Convert it to Universal "
                "Dependencies; spaCy's English and German labels are read too."
            )
        if 3 * np.count_nonzero(self.traits & Trait.TAGGED) < self.none:
            raise InputError(
                f"{source}: its parts of speech are missing, or in an unknown scheme. Use UD's "
                "tags, the Penn Treebank's or STTS."
            )

    def has(self, rows: Rows, traits: int) -> Flags:
        """Whether each has any of these traits."""
        return np.asarray(self.traits.take(rows) & traits != 0)

    def plays(self, rows: Rows, *roles: Role) -> Flags:
        played = self.role.take(rows)
        return np.asarray(np.any([played == role.value for role in roles], axis=0))

    def written(self, rows: Rows, words: frozenset[str], column: str = "form") -> Flags:
        if not words:
            return np.zeros(len(rows), bool)
        return self.tokens.cells(column, rows).among(words)

    @cached_property
    def _with_role(self) -> Rows:
        return np.flatnonzero((self.role != Role.OTHER) & (self.role != Role.MODIFIER))

    def having(self, *roles: Role) -> Rows:
        return self._with_role.compress(self.plays(self._with_role, *roles))

    def slots(self, dependents: Rows) -> Rows:
        """For each word, its first of these dependents, anywhere along its chain of helpers."""
        slots = np.full(self.none + 1, self.none)
        slots[self.owner[self.head[dependents[::-1]]]] = dependents[::-1]
        slots[self.none] = self.none
        return slots

    def attach(self, dependents: Rows, verbs: Rows) -> Rows:
        return self.slots(dependents)[verbs]

    def child(self, verbs: Rows, *roles: Role) -> Rows:
        return self.attach(self.having(*roles), verbs)

    def climb_helpers(self, verbs: Rows) -> tuple[Rows, Rows]:
        """Where auxiliaries head their verb: each verb's nearest helper, and its chain's top."""
        top = verbs.copy()
        nearest = np.full(len(verbs), self.none)
        climbing = np.arange(len(verbs))
        for level in range(_LONGEST_CHAIN if self.helpers_are_heads else 0):
            climbing = climbing[self.plays(top[climbing], Role.CLAUSE)]
            climbing = climbing[self.has(self.head[top[climbing]], Trait.HELPER | Trait.MODAL)]
            heads = self.head[top[climbing]]
            self.role[top[climbing]] = Role.OTHER
            top[climbing] = heads
            self.owner[heads] = verbs[climbing]
            if level == 0:
                nearest[climbing] = heads
        return nearest, top

    def earlier_conjunct(self, rows: Rows) -> Rows:
        head = self.head[rows]
        head = np.where(self.role[head] == Role.COORDINATOR, self.head[head], head)
        return np.where(self.role[rows] == Role.CONJUNCT, self.owner[head], self.none)
