"""How each language marks its verbs. The tables in `languages/` follow UD's pages on each."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Literal

Words = frozenset[str]

_FOLDER = Path(__file__).with_name("languages")
_ENOUGH_WORDS = 40
_LEAST_LEAD = 3  # in common words, by which another language must lead in a short text
_LEAST_SHARE = 0.12  # a language's commonest words make up a quarter of its text or more


@dataclass(frozen=True, eq=False)
class Language:
    """The defaults are the generic rules, which rest on UD's labels and features alone."""

    code: str
    name: str = ""
    common_words: Words = frozenset()
    reflexives: Words = frozenset(
        {"se", "s'", "si", "sich", "zich", "sig", "seg", "si\u0119", "sa"}
    )
    personal_reflexives: Mapping[str, str] = field(default_factory=dict)
    """Pronouns that are reflexive where the subject has this person and number."""
    reflexives_by_lemma: Words = frozenset()
    """Pronouns that are reflexive where the subject has their lemma."""
    dative_reflexives: Words = frozenset()
    reflexive_is_object: bool = False
    reflexive_may_be_indirect: bool = False
    has_reflexive_passive: bool = True
    joined_reflexive: str = "(?<=\u0442[\u044c\u0438]|\u0447\u044c)\u0441[\u044f\u044c]$"
    """A reflexive that is written as part of the verb. By default, East Slavic -sja."""
    infinitive_ending: str = ""
    deponent_ending: str = ""
    deponents: Words = frozenset()
    """Verbs from whose lemma a parser may take that ending."""
    passive_helpers: Words = frozenset()
    ambiguous_helpers: Words = frozenset()
    """With an object these make a perfect, whatever a parser says: "it's broken the record"."""
    passives_are_adjectives: bool = False
    particles: Literal["apart", "prefix", "none"] = "apart"
    particle_mark: str = ""
    drops_subjects: bool = False
    drops_relative_pronouns: bool = False
    adverbial_nouns: Words = frozenset()
    reporting_verbs: Words = frozenset()
    """With no object, their clause is understood, as in "as I said"."""
    causative_verbs: Words = frozenset()
    """Under these, an infinitive's object may be its subject, as in "fa sciogliere il burro"."""
    infinitive: str = ""
    """What a true lemma looks like, by which to tell a parser's slip."""
    copulas: Words = frozenset()
    dummy_subjects: Words = frozenset()
    existentials: Words = frozenset()
    indirect_may_be_object: bool = False
    agent_markers: Words = frozenset()
    people: Words = frozenset()

    def without_reflexive(self, lemma: str) -> str:
        """
        >>> language_for("it").without_reflexive("aprirsi")
        'aprire'
        """
        return re.sub(self.joined_reflexive, self.infinitive_ending, lemma)


@cache
def known_languages() -> dict[str, Language]:
    lists = {each.name for each in fields(Language) if each.type == Words}
    languages = {}
    for path in sorted(_FOLDER.glob("*.toml"), key=lambda path: (path.stem != "en", path.stem)):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        table |= {key: frozenset(table[key].split()) for key in lists & table.keys()}
        languages[path.stem] = Language(path.stem, **table)
    return languages


def language_code(given: str) -> str:
    """
    >>> language_code("German"), language_code("pt-BR")
    ('de', 'pt')
    """
    names = {each.name.lower(): code for code, each in known_languages().items()}
    return names.get(given.lower(), re.split("[-_]", given.lower())[0])


@cache
def language_for(code: str) -> Language:
    return known_languages().get(code) or Language(code, passives_are_adjectives=True)


@dataclass(frozen=True)
class Evidence:
    """The share of a sample's words that are among each language's commonest."""

    shares: Mapping[str, float]
    words: int

    @property
    def is_enough(self) -> bool:
        return self.words >= _ENOUGH_WORDS

    @classmethod
    def of(cls, words: Sequence[str]) -> "Evidence":
        times = Counter(word.lower() for word in words)
        shares = {
            code: sum(times[word] for word in each.common_words) / max(len(words), 1)
            for code, each in known_languages().items()
        }
        return cls(shares, len(words))

    @property
    def likeliest(self) -> str | None:
        """None for a language that has no table. A tie, as in a few words, goes to English."""
        best = max(self.shares, key=self.shares.__getitem__)
        if self.is_enough:
            return best if self.shares[best] >= _LEAST_SHARE else None
        return best if list(self.shares.values()).count(self.shares[best]) == 1 else "en"

    def rules_out(self, code: str) -> bool:
        if code not in self.shares or self.likeliest is None:
            return False
        if not self.is_enough:
            own, best = (round(self.shares[each] * self.words) for each in (code, self.likeliest))
            return best - own >= _LEAST_LEAD + bool(own) and own < best * 2 / 3
        return self.shares[code] < self.shares[self.likeliest] / 2
