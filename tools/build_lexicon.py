"""Rebuild the bundled English lexicon, and the counts that `replicate verbs` reads.

python tools/build_lexicon.py DATA [FOLDER-TO-KEEP-PARSES-IN]
"""

import json
import sys
from pathlib import Path

import polars as pl

import propter
from propter.studies.replications.verbs import BUNDLED, recount
from propter.verbs.estimates import CLASSES
from propter.verbs.estimators.mixture import Mixture
from propter.verbs.evaluation import HASPELMATH
from propter.verbs.forms import FORMS
from propter.verbs.inflection import is_base_verb
from propter.verbs.lexicon import ABOUT, COUNTS
from propter.verbs.names import read_verbs

LEAST_USES = 5
LEAST_USES_IF_UNKNOWN = 20  # a word that the dictionary lacks is more often a parser's slip
KEEP = ("subjectless", "moved")


def alternating(data):
    verbnet = read_verbs(data / "verb-lists" / "verbnet21_alternating.tsv")
    names = {name.partition(" ")[0] for name in (*verbnet, *HASPELMATH) if "/" not in name}
    return " ".join(sorted(names))


def main(folder, cache=None):
    data = Path(folder)
    for name, counts in recount(data, cache=cache).items():
        counts.write(BUNDLED[name], force=True)

    counts = propter.verbs.count(data / "europarl-en", keep=KEEP, cache=cache)
    table, forms = counts.to_table(), FORMS[:3]
    lemma = pl.col("verb").str.split(" ").list.first()
    # As in a list of verbs, a bare verb takes in its particle verbs.
    bare = table.group_by(lemma).agg(pl.sum(*forms))
    phrasal = table.filter(pl.col("verb").str.contains(" ")).select(bare.columns)
    is_known = lemma.map_elements(is_base_verb, pl.Boolean)
    enough = pl.sum_horizontal(forms) >= pl.when(is_known).then(LEAST_USES).otherwise(
        LEAST_USES_IF_UNKNOWN
    )
    wanted = enough & pl.col("verb").str.contains(r"^[a-z][a-z-]+( [a-z]+)?$")
    bare, phrasal = (each.filter(wanted).sort("verb") for each in (bare, phrasal))

    mixture = Mixture.fit(bare.select(forms).to_numpy().astype(float), 2)
    rows = pl.concat([bare, phrasal]).sort("verb")
    likeliest = mixture.majorities(rows.select(forms).to_numpy().astype(float)).argmax(axis=1)
    rows.with_columns(pl.Series("class", CLASSES[2]).gather(likeliest)).write_csv(COUNTS)
    about = {
        "corpus": "English Europarl 1996-2011, which is parliamentary speech and not all English",
        "source": "Koehn 2005, by way of Laali and Kosseim 2017; parsed with en_core_web_sm 3.8.0",
        "words": counts.words,
        "kept": KEEP,
        "alternating_source": "VerbNet 2.1 (Kipper Schuler 2005) and Haspelmath (1993)",
        "alternating": alternating(data),
        "weights": mixture.weights.round(6).tolist(),
        "shapes": mixture.shapes.round(6).tolist(),
    }
    ABOUT.write_text(json.dumps(about, indent=2) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
