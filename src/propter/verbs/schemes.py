"""What each parser's labels mean. No label has two meanings, so one table serves for any tree."""

from enum import IntEnum, auto


class Role(IntEnum):
    OTHER = 0
    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    DUMMY_SUBJECT = auto()
    OBJECT = auto()
    REFLEXIVE = auto()
    CLAUSE = auto()  # a clausal complement or, under an auxiliary, the verb that it helps
    PREDICATE = auto()
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    AGENT = auto()
    PARTICLE = auto()
    PREFIX = auto()  # a particle that is written as part of the infinitive
    RELATIVE = auto()
    MODIFIER = auto()


_UNIVERSAL = {
    Role.SUBJECT: "nsubj csubj",
    Role.PASSIVE_SUBJECT: "nsubj:pass csubj:pass",
    Role.DUMMY_SUBJECT: "expl",
    Role.OBJECT: "obj",
    Role.REFLEXIVE: "expl:pv expl:pass expl:impers",
    Role.CLAUSE: "ccomp xcomp",
    Role.AUXILIARY: "aux cop",
    Role.PASSIVE_AUXILIARY: "aux:pass",
    Role.AGENT: "obl:agent",
    Role.PARTICLE: "compound:prt",
    Role.RELATIVE: "acl:relcl advcl:relcl",
    Role.MODIFIER: "amod case compound",
    Role.OTHER: "nsubj:outer csubj:outer expl:comp",
}
_SPACY_ENGLISH = {
    Role.PASSIVE_SUBJECT: "nsubjpass csubjpass",
    Role.OBJECT: "dobj",
    Role.PASSIVE_AUXILIARY: "auxpass",
    Role.AGENT: "agent",
    Role.PARTICLE: "prt",
    Role.RELATIVE: "relcl",
    Role.MODIFIER: "prep",
}
_TIGER = {
    Role.SUBJECT: "sb",
    Role.DUMMY_SUBJECT: "ep",
    Role.OBJECT: "oa",
    Role.CLAUSE: "oc",
    Role.PREDICATE: "pd",
    Role.AGENT: "sbp",
    Role.PREFIX: "svp",
    Role.RELATIVE: "rc",
    Role.MODIFIER: "nk",
}
_ROLES = {
    label: role
    for scheme in (_UNIVERSAL, _SPACY_ENGLISH, _TIGER)
    for role, labels in scheme.items()
    for label in labels.split()
}

# Tags say what features do not, in trees that lack features.
MOVED_TAGS = ("WDT", "WP", "PRELS", "PWS")
HELPER_TAGS = r"^V[AM](FIN|INF|PP|IMP)$"  # auxiliaries and modals that head their verb
HELPERS_AS_HEADS = ("sb", "nk", "oc")  # labels that only such a scheme has
PASSIVE_HELPER = r"(?i)^(ge)?w[eiou\u00fc]r(d|st)"
PREFIXING_TAGS = r"^VV(FIN|IMP)$|^VBC$"
AGENT_MARKERS = ("by", "von", "durch", "par", "por")
COPULAS = (
    "be",
    "sein",
    "werden",
    *(mark + rest for mark in "'\u2019" for rest in ("s", "re", "m")),
)
ALSO_MAIN_VERBS = ("have", "do", "get")
REFLEXIVES = r"^(se|s['\u2019]|si|sich|zich|sig|seg|si\u0119|\w+sel(f|ves))$"
PEOPLE = (
    "i",
    "we",
    "you",
    "he",
    "she",
    "ich",
    "wir",
    "du",
    "ihr",
    "man",
    "je",
    "nous",
    "vous",
    "on",
)


def role_of(label: str) -> Role:
    """
    >>> role_of("nsubj:pass").name, role_of("aux:tense").name
    ('PASSIVE_SUBJECT', 'AUXILIARY')
    """
    label = label.lower()
    return _ROLES.get(label, _ROLES.get(label.partition(":")[0], Role.OTHER))
