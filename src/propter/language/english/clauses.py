"""A clause, and the forms in which sentences need it."""

from dataclasses import dataclass

from propter.verbs.inflection import Tense, inflect, is_plural

_POSSESSIVES = {"i": "my", "we": "our", "you": "your", "he": "his", "she": "her", "it": "its"}
_POSSESSIVES["they"] = "their"
_OBJECTS = {"i": "me", "we": "us", "he": "him", "she": "her", "they": "them"}
HAPPEN = "happen"


@dataclass(frozen=True)
class Clause:
    """A subject, and a verb phrase as it stands after "to".

    `causative` is a verb that can take the subject as its object, as in "break the window".
    `alone` is the verb phrase to use when no cause is mentioned, if that differs.
    """

    subject: str
    predicate: str = HAPPEN
    causative: str | None = None
    alone: str | None = None

    def form(self, tense: Tense, predicate: str | None = None) -> str:
        verb, space, rest = (predicate or self.predicate).partition(" ")
        if (verb, tense) == ("be", "VBD") and is_plural(self.subject):
            return "were" + space + rest
        if rest.startswith("and "):
            rest = "and " + self.form(tense, rest.removeprefix("and "))
        return inflect(verb.lower(), tense) + space + rest

    @property
    def object(self) -> str:
        return _OBJECTS.get(self.subject.lower(), self.subject)

    @property
    def possessive(self) -> str:
        if self.subject.endswith('"'):  # a variable's name, as in '"load" being high'
            return self.subject
        mark = "'" if self.subject.endswith("s") and is_plural(self.subject) else "'s"
        return _POSSESSIVES.get(self.subject.lower(), self.subject + mark)

    def event(self, happened: bool = True) -> str:
        """As a noun phrase.

        >>> Clause("Suzy", "throw a rock").event(), Clause("the fire").event(happened=False)
        ("Suzy's throwing a rock", 'the absence of the fire')
        """
        if self.predicate == HAPPEN:
            return self.object if happened else f"the absence of {self.object}"
        if happened or self.predicate.startswith("be "):
            return f"{self.possessive} {'not ' * (not happened)}{self.form('VBG')}"
        return f"{self.possessive} failure to {self.predicate}"

    def statement(self, happened: bool = True) -> str:
        predicate = self.alone or self.predicate
        if happened:
            return f"{self.subject} {self.form('VBD', predicate)}"
        verb, _, rest = self.form("VBD", predicate).partition(" ")
        denial = f"{verb} not {rest}" if predicate.startswith("be ") else f"did not {predicate}"
        return f"{self.subject} {denial}"

    def otherwise(self, happened: bool = True) -> str:
        """The opposite of what was so, as a condition: "had Suzy not thrown a rock"."""
        if self.predicate == HAPPEN:
            return f"{'without' if happened else 'with'} {self.object}"
        return f"had {self.subject} {'not ' * happened}{self.form('VBN')}"


@dataclass(frozen=True)
class Mention:
    """How sentences speak of a candidate. `agent` is who acted, if anyone did."""

    phrase: str
    otherwise: str
    agent: str | None

    @classmethod
    def of_thing(cls, phrase: str) -> "Mention":
        return cls(phrase, f"without {phrase}", phrase)

    @classmethod
    def of_event(cls, clause: Clause, happened: bool) -> "Mention":
        is_deed = happened and not clause.predicate.startswith("be ")
        return cls(
            clause.event(happened), clause.otherwise(happened), clause.subject if is_deed else None
        )
