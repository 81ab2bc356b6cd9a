"""A parser's lemmas, checked against a dictionary, since it invents some: aufgewecken."""

import re
from functools import lru_cache

import polars as pl

from propter.verbs.language import Language

NO_LEMMA = "_"
_REMEMBERED = 2**16


@lru_cache(_REMEMBERED)
def mended_lemma(lemma: str, form: str, language: Language) -> str:
    """The parser's if that is a true infinitive, or else the dictionary's for the form.

    >>> from propter.verbs.language import language_for
    >>> mended_lemma("aufgewecken", "aufgeweckt", language_for("de"))
    'aufwecken'
    """
    import simplemma

    def is_infinitive(word: str) -> bool:
        is_spelt_so = bool(word and re.search(language.infinitive, word))
        return is_spelt_so and simplemma.is_known(word, language.code)

    form = form.lower()
    lemma = lemma.lower().partition(" ")[0]
    if language.particle_mark:
        lemma = lemma.replace(language.particle_mark, "")
    for deponent in language.deponents if form.endswith(language.deponent_ending) else ():
        if lemma == deponent[:-1] or (lemma == form and form.startswith(deponent[:-2])):
            return deponent
    listed = simplemma.lemmatize(form, language.code).lower() if form.strip() else ""
    if not is_infinitive(lemma):
        return listed if is_infinitive(listed) else NO_LEMMA
    is_inflected = simplemma.lemmatize(lemma, language.code).lower() != lemma
    return listed if is_inflected and is_infinitive(listed) else lemma


def with_mended_lemmas(parse: pl.DataFrame, language: Language) -> pl.DataFrame:
    """English has a dictionary of its own, and a language with no table has no test of a lemma."""
    if not language.infinitive:
        return parse
    verbs = parse.filter(pl.col("upos") == "VERB").select("upos", "lemma", "form").unique()
    mended = [mended_lemma(lemma, form, language) for _, lemma, form in verbs.iter_rows()]
    verbs = verbs.with_columns(mended=pl.Series(mended, dtype=pl.String))
    parse = parse.join(verbs, on=["upos", "lemma", "form"], how="left", maintain_order="left")
    return parse.with_columns(lemma=pl.coalesce("mended", "lemma"))
