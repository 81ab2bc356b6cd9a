"""The name of a use's verb: its lemma, mended where a parser slipped, with its particle."""

import re
from functools import lru_cache

from propter.verbs.inflection import base_form, is_base_verb, is_word, lemmas_of
from propter.verbs.language import Language
from propter.verbs.names import spelling

_WORD = re.compile(r"[^\W\d_][^\s|]*")  # a treebank writes an undecided lemma as a|b
_REMEMBERED = 2**16


def english_lemma(lemma: str, form: str) -> str:
    """
    >>> english_lemma("slimme", "slimmed"), english_lemma("singe", "singing")
    ('slim', 'sing')
    """
    listed = lemmas_of(form)
    if listed:
        return lemma if lemma in listed else listed[0]
    if is_base_verb(lemma) or lemma == form:
        return lemma
    stem = re.sub("(ed|ing|es|s)$", "", form)
    stems = (lemma, stem + "e", re.sub(r"(.)\1$", r"\1", stem), stem)
    known = (each for each in stems if any(is_word(each, kind) for kind in ("verb", "noun", "adj")))
    return next(known, re.sub(r"([bdgmnpr])\1e$", r"\1", lemma))


@lru_cache(_REMEMBERED)
def verb_name(lemma: str, form: str, particle: str, is_prefix: bool, language: Language) -> str:
    """`form` is empty where the lemma can be trusted. The name is empty if there is no word."""
    lemma = lemma.lower().partition(" ")[0]  # spaCy's lemma of abrirse is "abrir él"
    particle = particle.lower()
    if language.code == "en":
        if form:
            lemma = english_lemma(form.lower() if lemma in ("_", "") else lemma, form.lower())
        lemma = spelling(base_form(lemma))
    if not _WORD.fullmatch(lemma) or (form and not re.search(language.infinitive, lemma)):
        return ""
    if language.particle_mark:
        lemma = lemma.replace(language.particle_mark, "")
        # A parser guesses a particle from the word alone, as terugbellen for the "bel" of "bel op".
        if form and particle and not lemma.startswith((particle, form[0].lower())):
            return ""
    if lemma in language.copulas:
        return lemma
    if is_prefix or language.particles == "prefix":
        return lemma if lemma.startswith(particle) else particle + lemma
    return f"{lemma} {particle}" if particle and language.particles == "apart" else lemma
