"""Rebuild the bundled English lexicon, and print how well it predicts each genre left out.

python tools/build_lexicon.py DATA NLTK-CORPORA [FOLDER-TO-KEEP-PARSES-IN]

With --replication, rebuild the counts that `replicate verbs` reads instead.
"""

import json
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from genres import write_genres
from scipy.stats import spearmanr

import propter
from propter.studies.replications.verbs import BUNDLED, recount
from propter.verbs.estimates import CLASSES
from propter.verbs.estimators.genres import GenreModel
from propter.verbs.estimators.mixture import Mixture
from propter.verbs.evaluation import HASPELMATH
from propter.verbs.forms import ANTICAUSATIVE
from propter.verbs.lexicon import ABOUT, COUNTS, WELL_ATTESTED
from propter.verbs.names import read_verbs, spelling

LEAST_USES = 3
LEAST_USES_WITH_PARTICLE = 5
LEAST_USES_TO_SCORE = 20
# WordNet's sentence frames with a direct object, and with nothing after the verb.
OBJECT_FRAMES = {5, 8, 9, 10, 11, 14, 15, 16, 17, 18, 19, 20, 21, 24, 25, 30, 31}
BARE_FRAMES = {1, 2}
PARTICLES = """about across ahead along apart around aside away back behind by down forth forward in
off on out over round through together up"""


def alternating(data, corpora):
    cooking = (corpora / "verbnet/cooking-45.3.xml").read_text(encoding="utf-8")
    verbnet = read_verbs(data / "verb-lists" / "verbnet21_alternating.tsv")
    verbnet += re.findall(r'<MEMBER name="([a-z]+)"', cooking)
    names = {name.partition(" ")[0] for name in (*verbnet, *HASPELMATH) if "/" not in name}
    return " ".join(sorted(names))


def true_verbs(corpora):
    """Only what WordNet lists as a verb gets an entry, so that no parser's slip does."""
    lines = (corpora / "wordnet/index.verb").read_text(encoding="utf-8").splitlines()
    return {spelling(line.split()[0].partition("_")[0]) for line in lines if line[0] != " "}


def needing_an_object(corpora, names, uses):
    """Of the verbs that the corpus seldom shows, those whose first senses all take an object."""
    frames = {}
    for line in (corpora / "wordnet/data.verb").read_text(encoding="utf-8").splitlines():
        frames[line[:8]] = {int(own) for own in re.findall(r"\+ (\d\d) \w\w\b", line)}
    common = {name for name, own in zip(names, uses, strict=True) if own.sum() >= WELL_ATTESTED}
    found = []
    for line in (corpora / "wordnet/index.verb").read_text(encoding="utf-8").splitlines():
        if line[0] == " ":  # the licence
            continue
        verb, _, count, *rest = line.split()
        if verb.isalpha() and verb not in common:
            senses = [frames[offset] for offset in rest[-int(count) :][:2]]
            if senses[0] & OBJECT_FRAMES and not any(own & BARE_FRAMES for own in senses):
                found.append(verb)
    return " ".join(found)


def entries(counts, dictionary):
    """Names, and verb x genre x form. A bare verb takes in its particle verbs."""
    lemma = pl.col("verb").str.split(" ").list.first()
    particle = pl.col("verb").str.split(" ").list.get(1, null_on_oob=True)
    tally = counts.tally.filter(lemma.is_in(list(dictionary)))
    total = pl.sum("n").over("verb")
    bare = tally.with_columns(lemma).filter(total >= LEAST_USES)
    phrasal = tally.filter(particle.is_in(PARTICLES.split()), total >= LEAST_USES_WITH_PARTICLE)
    tally = pl.concat([bare, phrasal])
    names = sorted(tally["verb"].unique())
    return names, replace(counts, verbs=names, tally=tally).genre_table()


def caused_share(uses):
    return 1 - uses[..., ANTICAUSATIVE] / np.maximum(uses.sum(axis=-1), 1)


def pooled(uses):
    return Mixture.fit(uses.sum(axis=1), 2).rates(uses.sum(axis=1))[:, 0]


def equally_weighted(uses):
    sizes = uses.sum(axis=(0, 2), keepdims=True)
    return pooled((uses * sizes.min() / sizes).round(1))


def modelled(uses):
    return GenreModel.fit(uses).estimates(uses)[:, 0]


def leave_each_genre_out(genres, uses):
    models = (pooled, equally_weighted, modelled)
    print("genre", "verbs", *(model.__name__ for model in models), sep="\t")
    for place, genre in enumerate(genres):
        rest = np.delete(uses, place, axis=1)
        scored = (uses[:, place].sum(axis=-1) >= LEAST_USES_TO_SCORE) & rest.any(axis=(1, 2))
        seen = caused_share(uses[scored, place])
        rhos = (f"{spearmanr(model(rest)[scored], seen).statistic:.3f}" for model in models)
        print(genre, scored.sum(), *rhos, sep="\t")


def main(data, corpora, cache=None):
    with tempfile.TemporaryDirectory() as folder:
        files = write_genres(data / "europarl-en", corpora, Path(folder)).values()
        counts = propter.verbs.count(files, by_genre=True, language="en", cache=cache)
    names, uses = entries(counts, true_verbs(corpora))
    bare = uses[[" " not in name for name in names]]
    leave_each_genre_out(counts.genres, bare)

    model = GenreModel.fit(bare)
    classes = pl.Series(CLASSES[2]).gather(model.majorities(uses).argmax(axis=1))
    cells = {
        genre: [" ".join(map(str, own)) if any(own) else None for own in column.tolist()]
        for genre, column in zip(counts.genres, uses.astype(int).swapaxes(0, 1), strict=True)
    }
    pl.DataFrame({"verb": names, "class": classes, **cells}).write_csv(COUNTS)
    about = {
        "corpus": "seven genres of English: " + ", ".join(counts.genres),
        "source": "Europarl (Koehn 2005, by way of Laali and Kosseim 2017); and from NLTK's data, "
        "Brown (Francis and Kucera 1979), Project Gutenberg, ABC, Reuters-21578 and MASC (Ide et "
        "al. 2010). Parsed with en_core_web_sm 3.8.0. Entries are verbs in WordNet 3.0",
        "words": counts.words,
        "genres": counts.genres,
        "alternating_source": "VerbNet 2.1 (Kipper Schuler 2005) and Haspelmath (1993)",
        "alternating": alternating(data, corpora),
        "needing_an_object_source": "The sentence frames of WordNet 3.0 (Princeton University)",
        "needing_an_object": needing_an_object(corpora, names, uses),
        "genre_worth": round(model.worth, 2),
        "agreements": model.agreements.round(7).tolist(),
        "rates": model.rates.round(7).tolist(),
    }
    ABOUT.write_text(json.dumps(about, indent=2) + "\n")


if __name__ == "__main__":
    paths = [Path(each) for each in sys.argv[1:] if each != "--replication"]
    if "--replication" in sys.argv:
        for name, found in recount(paths[0], cache=next(iter(paths[2:]), None)).items():
            found.write(BUNDLED[name], force=True)
    else:
        main(*paths)
