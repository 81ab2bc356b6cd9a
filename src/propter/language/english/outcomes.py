"""An outcome given as a verb and its patient, worded as the corpus uses that verb."""

from typing import Annotated

from pydantic import Discriminator, Tag

from propter._io.documents.schema import Name, Schema
from propter.language.english.clauses import Clause
from propter.verbs.inflection import inflect

_RARELY_INTRANSITIVE = 0.1


class Change(Schema):
    """Such as `break` and `the window`. `alternates` overrules the bundled lexicon."""

    verb: Name
    patient: Name | None = None
    alternates: bool | None = None

    def clause(self, usual_patient: str) -> Clause:
        """
        >>> Change(verb="break", patient="the window").clause("it").causative
        'break'
        """
        from propter.verbs import lexicon

        verb = " ".join(self.verb.lower().split()).removeprefix("to ")
        head, space, particle = verb.partition(" ")
        passive = f"be {inflect(head, 'VBN')}{space}{particle}"
        patient = self.patient or usual_patient
        share = lexicon.intransitive_share(verb)
        alternates = lexicon.alternates(verb) if self.alternates is None else self.alternates
        if not alternates and share is not None and share < _RARELY_INTRANSITIVE:
            return Clause(patient, passive, verb)  # such as "destroy"
        return Clause(
            patient,
            verb,
            verb if alternates else None,
            passive if alternates and lexicon.is_external(verb) else None,
        )


Outcome = Annotated[
    Annotated[Name, Tag("[text]")] | Annotated[Change, Tag("[keys]")],
    Discriminator(lambda given: "[keys]" if isinstance(given, dict | Change) else "[text]"),
]
