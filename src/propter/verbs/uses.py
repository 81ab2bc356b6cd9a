"""Finding each use of a verb in a frame of tokens, and telling which form it takes."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from propter.verbs import schemes
from propter.verbs.forms import ANTICAUSATIVE, CAUSATIVE, FORMS, PASSIVE, REFLEXIVE
from propter.verbs.schemes import Role, role_of

FORM = pl.Enum(FORMS)
LEFT_OUT = ("subjectless", "moved")
"""The paper's rule: subject and object must stand in the verb's own clause."""
DOUBTFUL = ("clausal", "particle", "stative", "object_drop")

Indices = NDArray[np.intp]
_LONGEST_CHAIN = 4


class _Trees:
    """The row after the last token stands for "none", so that a missing part can be looked up."""

    def __init__(self, tokens: pl.DataFrame) -> None:
        self.tokens = tokens
        self.none = len(tokens)
        ids = tokens["id"].to_numpy()
        heads = tokens["head"].to_numpy()
        self.head = np.append(
            np.where(heads > 0, np.arange(self.none) - ids + heads, self.none), self.none
        )
        labels = tokens["deprel"].fill_null("").cast(pl.Categorical)
        known = labels.unique()
        roles = np.zeros(int(known.to_physical().to_numpy().max(initial=0)) + 1, np.uint8)
        roles[known.to_physical().to_numpy()] = [role_of(label) for label in known]
        self.role = np.append(roles[labels.to_physical().to_numpy()], np.uint8(Role.OTHER))
        self.helpers_are_heads = not set(schemes.HELPERS_AS_HEADS).isdisjoint(known)
        self.owner = np.arange(self.none + 1)

    def at(self, rows: Indices, *columns: str) -> pl.DataFrame:
        index = pl.Series(rows, dtype=pl.UInt32).set(pl.Series(rows == self.none), None)
        return self.tokens.select(pl.col(*columns).gather(index).fill_null(""))

    def test(self, rows: Indices, condition: pl.Expr) -> NDArray[np.bool_]:
        found = rows != self.none
        result = np.zeros(len(rows), bool)
        if found.any():
            columns = [self.tokens[name][rows[found]] for name in set(condition.meta.root_names())]
            result[found] = pl.DataFrame(columns).select(condition.fill_null(False)).to_series()
        return result

    @cached_property
    def _with_role(self) -> Indices:
        return np.flatnonzero(self.role)

    def having(self, *roles: Role) -> Indices:
        wanted = np.zeros(len(Role), bool)
        wanted[list(roles)] = True
        return self._with_role[wanted[self.role[self._with_role]]]

    def attach(self, dependents: Indices, verbs: Indices) -> Indices:
        """For each verb, its first of these dependents, anywhere along its chain of helpers."""
        slots = np.full(self.none + 1, self.none)
        slots[self.owner[self.head[dependents[::-1]]]] = dependents[::-1]
        return slots[verbs]

    def child(self, verbs: Indices, *roles: Role) -> Indices:
        return self.attach(self.having(*roles), verbs)

    def climb_helpers(self, verbs: Indices) -> tuple[Indices, Indices]:
        """Where auxiliaries head their verb: each verb's nearest helper, and its chain's top."""
        top = verbs.copy()
        nearest = np.full(len(verbs), self.none)
        climbing = np.arange(len(verbs))
        if not self.helpers_are_heads:
            return nearest, top
        for level in range(_LONGEST_CHAIN):
            climbing = climbing[self.role[top[climbing]] == Role.CLAUSE]
            heads = self.head[top[climbing]]
            helped = self.test(heads, pl.col("xpos").str.contains(schemes.HELPER_TAGS))
            if not helped.any():
                break
            climbing = climbing[helped]
            heads = heads[helped]
            self.role[top[climbing]] = Role.OTHER
            top[climbing] = heads
            self.owner[heads] = verbs[climbing]
            if level == 0:
                nearest[climbing] = heads
        return nearest, top


def _feature(*texts: str) -> pl.Expr:
    return pl.col("feats").str.contains_any(list(texts))


_IS_FINITE = _feature("VerbForm=Fin", "Mood=") | pl.col("xpos").str.ends_with("FIN")
_IS_MOVED = _feature("PronType=Rel", "PronType=Int") | pl.col("xpos").is_in(schemes.MOVED_TAGS)
_IS_PARTICIPLE = _feature("VerbForm=Part") & ~_feature("Tense=Pres")
_IS_REFLEXIVE = _feature("Reflex=Yes") | pl.col("form").str.contains(f"(?i){schemes.REFLEXIVES}")
_LEMMA = pl.when(pl.col("lemma") == "_").then("form").otherwise("lemma").str.to_lowercase()


def _main_verbs(trees: _Trees) -> Indices:
    """Verbs, and what a tagger calls an auxiliary although it has an object."""
    has_object = np.zeros(trees.none + 1, bool)
    has_object[trees.head[trees.having(Role.OBJECT)]] = True
    has_object[trees.head[trees.having(Role.CLAUSE, Role.PREDICATE)]] = False
    tags = trees.tokens["upos"].fill_null("")
    is_verb = (tags == "VERB").to_numpy().copy()
    is_helper = (tags == "AUX").to_numpy()
    helpers = np.flatnonzero(is_helper)
    is_verb[helpers] = trees.test(helpers, pl.col("lemma").is_in(schemes.ALSO_MAIN_VERBS))
    if trees.helpers_are_heads:  # there, the fine tag is the one that the parse agrees with
        tags = trees.tokens["xpos"].fill_null("")
        is_verb = tags.str.starts_with("VV").to_numpy()
        is_helper = tags.str.starts_with("VA").to_numpy()
    verbs = np.flatnonzero(is_verb | (is_helper & has_object[:-1]))
    role = trees.role[verbs]
    others = [Role.AUXILIARY, Role.PASSIVE_AUXILIARY, Role.MODIFIER, Role.PREDICATE]
    return np.asarray(verbs[~np.isin(role, others)])


def _agents(trees: _Trees, verbs: Indices) -> Indices:
    """Not every scheme labels the agent, so a phrase with "by" or its like counts too."""
    markers = np.flatnonzero(trees.tokens["form"].is_in(schemes.AGENT_MARKERS).fill_null(False))
    phrases = trees.head[markers[trees.role[markers] == Role.MODIFIER]]
    return trees.attach(np.concatenate([trees.having(Role.AGENT), markers, phrases]), verbs)


def find_uses(tokens: pl.DataFrame, asked: Collection[str] = ()) -> pl.DataFrame:
    """One row for each main verb: its token `row`, `lemma`, `particle` and `form`, and flags.

    `finite` and the flags in `LEFT_OUT` always come. `asked` may name `DOUBTFUL` ones and `agent`.
    """
    trees = _Trees(tokens)
    verbs = _main_verbs(trees)
    none = trees.none
    helper, top = trees.climb_helpers(verbs)
    traits = trees.at(verbs, "lemma", "form", "feats", "xpos").select(
        lemma=_LEMMA,
        participle=_IS_PARTICIPLE | (pl.col("xpos") == "VVPP"),
        imperative=_feature("Mood=Imp") | pl.col("xpos").str.ends_with("IMP"),
        voiced=_feature("Voice=Pass"),
        prefixing=pl.col("xpos").str.contains(schemes.PREFIXING_TAGS),
    )
    is_participle = traits["participle"].to_numpy()

    subject = trees.child(verbs, Role.SUBJECT, Role.PASSIVE_SUBJECT)
    subject = np.where(subject == none, trees.child(verbs, Role.DUMMY_SUBJECT), subject)
    objects = trees.having(Role.OBJECT)
    reflexive = trees.test(objects, _IS_REFLEXIVE)
    direct = trees.attach(objects[~reflexive], verbs)
    marker = trees.attach(np.append(objects[reflexive], trees.having(Role.REFLEXIVE)), verbs)
    passive_auxiliary = trees.child(verbs, Role.PASSIVE_AUXILIARY)
    auxiliary = trees.child(verbs, Role.AUXILIARY, Role.PASSIVE_AUXILIARY)
    helped = trees.test(helper, pl.col("form").str.contains(schemes.PASSIVE_HELPER))
    marked = (trees.role[subject] == Role.PASSIVE_SUBJECT) | traits["voiced"].to_numpy()
    passive = (passive_auxiliary != none) | (is_participle & helped) | (marked & (marker == none))
    form = np.select(
        [passive, direct != none, marker != none], [PASSIVE, CAUSATIVE, REFLEXIVE], ANTICAUSATIVE
    )

    particle = trees.child(verbs, Role.PARTICLE, Role.PREFIX)
    is_prefix = pl.Series(trees.role[particle] == Role.PREFIX) | traits["prefixing"]
    word = pl.lit(trees.at(particle, "form")["form"]).str.to_lowercase()
    lacks_prefix = is_prefix & ~pl.col("lemma").str.starts_with(word)
    auxiliaries = trees.having(Role.AUXILIARY, Role.PASSIVE_AUXILIARY)
    finite_auxiliary = trees.attach(auxiliaries[trees.test(auxiliaries, _IS_FINITE)], verbs)
    is_finite = (finite_auxiliary != none) | trees.test(top, _IS_FINITE)
    # In "made it break", "it" belongs to the clause above, wherever the parser hangs it.
    subjectless = (subject == none) | ((trees.role[top] == Role.CLAUSE) & ~is_finite)
    if trees.helpers_are_heads:  # such a language drops no main clause's subject: the parser did
        subjectless &= ~(is_finite & (trees.head[top] == none) & ~traits["imperative"].to_numpy())
    moved = (
        (trees.role[top] == Role.RELATIVE)
        | trees.test(subject, _IS_MOVED)
        | trees.test(direct, _IS_MOVED)
    )
    flags = {"subjectless": subjectless, "moved": moved, "finite": is_finite}
    if "agent" in asked or "stative" in asked:
        flags["agent"] = passive & (_agents(trees, verbs) != none)
        present = trees.test(passive_auxiliary, _IS_FINITE & _feature("Tense=Pres"))
        flags["stative"] = present & ~flags["agent"]
    flags["clausal"] = (form == ANTICAUSATIVE) & (trees.child(verbs, Role.CLAUSE) != none)
    if "object_drop" in asked:
        is_pronoun = pl.col("form").str.to_lowercase().is_in(schemes.PEOPLE)
        is_person = is_pronoun | (pl.col("upos") == "PROPN")
        flags["object_drop"] = (form == ANTICAUSATIVE) & trees.test(subject, is_person)

    # A participle on its own, as in "the window broken last night", is no clause.
    is_clause = ~(is_participle & (subject == none) & (auxiliary == none) & (helper == none))
    return traits.select(
        row=pl.Series(verbs),
        lemma=pl.when(lacks_prefix).then(word + pl.col("lemma")).otherwise("lemma"),
        particle=pl.when(is_prefix).then(pl.lit("")).otherwise(word),
        form=pl.Series(FORMS, dtype=FORM).gather(form),
        subject=pl.Series(np.where(subject == none, -1, subject)),
        object=pl.Series(np.where(direct == none, -1, direct)),
        **{name: pl.Series(flag) for name, flag in flags.items()},
    ).filter(pl.Series(is_clause) & ~pl.col("lemma").is_in(schemes.COPULAS))


def counted(uses: pl.DataFrame, left_out: Collection[str]) -> pl.DataFrame:
    tests = (pl.col(name) != "" if name == "particle" else pl.col(name) for name in left_out)
    return uses.filter(~pl.any_horizontal(*tests)) if left_out else uses
