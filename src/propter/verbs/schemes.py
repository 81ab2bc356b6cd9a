"""What each parser's labels and tags mean. None has two meanings, so one table serves any tree."""

import re
from enum import IntEnum, auto
from functools import cache


class Role(IntEnum):
    OTHER = 0
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    EXPLETIVE = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    REFLEXIVE = auto()
    REFLEXIVE_PASSIVE = auto()
    IMPERSONAL = auto()
    CLAUSE = auto()  # a clausal complement or, under an auxiliary, the verb that it helps
    OPEN_CLAUSE = auto()
    PREDICATE = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    CAUSATIVE_AUXILIARY = auto()
    COPULA = auto()
    AGENT = auto()
    PARTICLE = auto()
    PREFIX = auto()  # a particle that is written as part of the infinitive
    RELATIVE = auto()
    MODIFIER = auto()
    CONJUNCT = auto()
    COORDINATOR = auto()  # where "and" heads the second conjunct


_UNIVERSAL = {
    Role.SUBJECT: "nsubj csubj",
    Role.PASSIVE_SUBJECT: "nsubj:pass csubj:pass",
    Role.EXPLETIVE: "expl",
    Role.OBJECT: "obj",
    Role.INDIRECT_OBJECT: "iobj",
    Role.REFLEXIVE: "expl:pv",
    Role.REFLEXIVE_PASSIVE: "expl:pass",
    Role.IMPERSONAL: "expl:impers",
    Role.CLAUSE: "ccomp",
    Role.OPEN_CLAUSE: "xcomp",
    Role.AUXILIARY: "aux",
    Role.PASSIVE_AUXILIARY: "aux:pass",
    Role.CAUSATIVE_AUXILIARY: "aux:caus",
    Role.COPULA: "cop",
    Role.AGENT: "obl:agent",
    Role.PARTICLE: "compound:prt",
    Role.RELATIVE: "acl:relcl advcl:relcl",
    Role.MODIFIER: "amod case compound fixed flat mark",
    Role.CONJUNCT: "conj",
    Role.OTHER: "nsubj:outer csubj:outer expl:comp acl advcl advmod appos cc clf dep det discourse "
    "dislocated goeswith list nmod nummod obl orphan parataxis punct reparandum root vocative",
}
_STANFORD = {  # spaCy's English, and the first version of UD
    Role.PASSIVE_SUBJECT: "nsubjpass csubjpass",
    Role.OBJECT: "dobj",
    Role.PASSIVE_AUXILIARY: "auxpass",
    Role.AGENT: "agent",
    Role.PARTICLE: "prt",
    Role.RELATIVE: "relcl rcmod",
    Role.MODIFIER: "prep adpmod mwe",
    Role.OTHER: "acomp adpobj attr compmod dative intj meta name neg nn npadvmod num oprd p pcomp "
    "pobj poss possessive preconj predet quantmod tmod",
}
_TIGER = {
    Role.SUBJECT: "sb",
    Role.EXPLETIVE: "ep",
    Role.OBJECT: "oa",
    Role.CLAUSE: "oc",
    Role.PREDICATE: "pd",
    Role.AGENT: "sbp",
    Role.PREFIX: "svp",
    Role.RELATIVE: "rc",
    Role.MODIFIER: "nk",
    Role.CONJUNCT: "cj",
    Role.COORDINATOR: "cd",
    Role.OTHER: "-- ag ams app cm cp cvc da dm ju mnr mo ng nmc og op par pg ph pm pnc re rs uc",
}
_ROLES = {
    label: role
    for scheme in (_UNIVERSAL, _STANFORD, _TIGER)
    for role, labels in scheme.items()
    for label in labels.split()
}
HELPERS_AS_HEADS = frozenset({"sb", "nk", "oc"})
"""Labels that only a scheme has in which auxiliaries head their verb."""
MACHINE_MADE = frozenset({"ROOT"})
"""spaCy's label. Its lemmas and tags need a second look."""
OTHER_SCHEMES = {
    "SUD": "subj comp:obj comp:aux udep",
    "the Prague scheme": "Pred Atr AuxP AuxK",
    "the CoNLL 2008 scheme": "SBJ PMOD VC",
    "Alpino's scheme": "su obj1",
}
PASSIVE_HELPER = re.compile(r"(?i)(ge)?w[eiou\u00fc]r(d|st)")


def role_of(label: str) -> Role | None:
    """
    >>> role_of("nsubj:pass").name, role_of("aux:tense").name, role_of("comp:obj")
    ('PASSIVE_SUBJECT', 'AUXILIARY', None)
    """
    label = label.lower()
    return _ROLES.get(label, _ROLES.get(label.partition(":")[0]))


class Trait:
    """Bits for what a word's tags and features say of it."""

    (
        TAGGED,
        VERB,
        AUXILIARY,
        ADJECTIVE,
        ADPOSITION,
        PRONOUN,
        PROPER,
        FULL_VERB,
        HELPER,
        MODAL,
        FINITE,
        PARTICIPLE,
        IMPERATIVE,
        PRESENT,
        ACTIVE,
        PASSIVE,
        MIDDLE,
        MOVED,
        ASKS_HOW,
        REFLEXIVE,
        FIRST_PERSON,
        SECOND_PERSON,
        PLURAL,
    ) = (1 << bit for bit in range(23))


# A word's class, by UD's tags, the Penn Treebank's and the German STTS.
_CLASSES = {
    Trait.TAGGED: "VERB|AUX|NOUN|PROPN|PRON|ADJ|ADV|ADP|DET|PUNCT|NUM|[CS]?CONJ|PART|SYM|INTJ|X"
    "|NNP?S?|NE|VB.?|V[VAM][A-Z]+|DT|IN|JJ|PRP|RB|ART|APPR|ADJA|[.,]",
    Trait.VERB: "VERB|VB[DGNPZ]?|VV[A-Z]+",
    Trait.AUXILIARY: "AUX|MD|V[AM][A-Z]+",
    Trait.ADJECTIVE: "ADJ",
    Trait.ADPOSITION: "ADP|IN",
    Trait.PRONOUN: "PRON|PRP|PRF|PPER",
    Trait.PROPER: "PROPN|NNPS?|NE",
}
# Fine tags say what features do not, in trees that lack features.
_FINE_TAGS = {
    Trait.FULL_VERB: "VV[A-Z]+",
    Trait.HELPER: "VA(FIN|INF|PP|IMP)",
    Trait.MODAL: "VM(FIN|INF|PP|IMP)",
    Trait.FINITE: "V[VAM]FIN|VB[DPZ]|MD",
    Trait.PARTICIPLE: "VVPP|VBN",
    Trait.IMPERATIVE: "V[VAM]IMP",
    Trait.MOVED: "WDT|WP|PRELS|PWS",
    Trait.ASKS_HOW: r"WRB|WP\$",
    Trait.REFLEXIVE: "PRF",
}
_FEATURES = {
    Trait.FINITE: "VerbForm=Fin|Mood=",
    Trait.PARTICIPLE: "VerbForm=Part",
    Trait.IMPERATIVE: "Mood=Imp",
    Trait.PRESENT: "Tense=Pres",
    Trait.ACTIVE: "Voice=Act",
    Trait.PASSIVE: "Voice=Pass",
    Trait.MIDDLE: "Voice=Mid",
    Trait.MOVED: r"PronType=[\w,]*(Rel|Int)",
    Trait.REFLEXIVE: "Reflex=Yes",
    Trait.FIRST_PERSON: "Person=1",
    Trait.SECOND_PERSON: "Person=2",
    Trait.PLURAL: "Number=Plur",
}


@cache
def class_traits(tag: str) -> int:
    return sum(trait for trait, tags in _CLASSES.items() if re.fullmatch(tags, tag))


@cache
def fine_traits(tag: str) -> int:
    return sum(trait for trait, tags in _FINE_TAGS.items() if re.fullmatch(tags, tag))


@cache
def feature_traits(features: str) -> int:
    return sum(trait for trait, wanted in _FEATURES.items() if re.search(wanted, features))
