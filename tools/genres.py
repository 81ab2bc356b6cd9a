"""The lexicon's genres as plain text, one paragraph a line, from Europarl and NLTK's corpora."""

import lzma
import re
from itertools import chain, islice

EVERY_NTH_OF_EUROPARL = 6
BROWN = {
    "news": "abc",
    "essays": "defgh",
    "science": "j",
    "fiction": "klmnpr",
}
"""The letter that follows "c" in a Brown file's name is its category."""
BOOKS = (
    "austen-persuasion",
    "bryant-stories",
    "burgess-busterbrown",
    "carroll-alice",
    "chesterton-ball",
    "chesterton-brown",
    "chesterton-thursday",
    "edgeworth-parents",
    "melville-moby_dick",
)


def _read(path):
    return path.read_text(encoding="latin-1")


def _untagged(paths, mark):
    for path in paths:
        for line in _read(path).splitlines():
            text = " ".join(word.rpartition(mark)[0] for word in line.split())
            text = text.replace("`` ", '"').replace(" ''", '"')
            yield re.sub(r" (?=[,.;:!?)]|n't\b|'(s|re|ve|ll|d|m)\b)|(?<=\() ", "", text)


def _paragraphs(paths, between):
    for path in paths:
        yield from (" ".join(part.split()) for part in re.split(between, _read(path)))


def _europarl(folder):
    for path in sorted(folder.glob("*.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as file:
            yield from (line.rstrip("\n") for line in file)


def write_genres(europarl, corpora, folder):
    """`corpora` is the folder of that name in conda-forge's nltk_data."""
    brown = {
        genre: _untagged(sorted(corpora.glob(f"brown/c[{letters}][0-9][0-9]")), "/")
        for genre, letters in BROWN.items()
    }
    books = [corpora / f"gutenberg/{name}.txt" for name in BOOKS]
    wire = _paragraphs(sorted(corpora.glob("reuters/training/*")), r"\n {3,}")
    texts = {
        "parliament": islice(_europarl(europarl), 0, None, EVERY_NTH_OF_EUROPARL),
        "news": chain(brown["news"], _paragraphs([corpora / "abc/rural.txt"], "\n")),
        "business": (part for part in wire if part.endswith((".", '"'))),  # not its tables
        "science": chain(brown["science"], _paragraphs([corpora / "abc/science.txt"], "\n")),
        "essays": brown["essays"],
        "fiction": chain(brown["fiction"], _paragraphs(books, r"\n\s*\n")),
        "everyday": _untagged(sorted(corpora.glob("masc_tagged/*/*")), "_"),
    }
    for genre, lines in texts.items():
        (folder / f"{genre}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return {genre: folder / f"{genre}.txt" for genre in texts}
