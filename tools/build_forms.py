"""Rebuild the bundled table of English word forms, by asking LemmInflect about every word known.

python tools/build_forms.py NLTK-CORPORA

Importing LemmInflect takes a second where spaCy is installed, so propter does not do so as it runs.
"""

import gzip
import re
import sys
from pathlib import Path

from lemminflect import getAllInflections, getAllLemmas

from propter.language.english import word_classes as classes
from propter.verbs.inflection import FORMS, TENSES

KINDS = {"NOUN": "noun", "VERB": "verb", "ADJ": "adj", "ADV": "adv"}
# LemmInflect lists these as nouns.
PRONOUNS = classes.SUBJECT_PRONOUNS | classes.OTHER_PRONOUNS | classes.DETERMINERS
PRONOUNS |= classes.QUANTIFIERS | classes.CLAUSE_OPENERS - {"while", "till"}
SOURCES = ("wordnet/index.*", "wordnet/*.exc", "words/en", "brown/c???", "cmudict/cmudict")


def vocabulary(corpora):
    words = set()
    for path in (path for pattern in SOURCES for path in corpora.glob(pattern)):
        words.update(re.findall(r"[a-z]+(?:-[a-z]+)*", path.read_text(encoding="latin-1").lower()))
    words |= {word.replace("iz", "is") for word in words} | {
        word.replace("-", "") for word in words
    }
    splits = ((word[:i], word[i:]) for word in words for i in range(2, len(word) - 2))
    words |= {f"{head}-{tail}" for head, tail in splits if head in words and tail in words}
    words |= {lemma for word in words for own in getAllLemmas(word).values() for lemma in own}
    return words | {
        form for word in words for own in getAllInflections(word).values() for form in own
    }


def rows(word):
    for tag, lemmas in getAllLemmas(word).items():
        if tag in KINDS and not (tag == "NOUN" and word in PRONOUNS):
            yield word, KINDS[tag], "/".join(lemmas)
    if forms := getAllInflections(word, "VERB"):
        forms.setdefault("VBN", forms.get("VBD", ()))  # a regular verb's participle is its past
        if all(forms.get(tense) for tense in TENSES):
            yield word, "forms", *("/".join(forms[tense]) for tense in TENSES)


if __name__ == "__main__":
    lines = sorted(",".join(row) for word in vocabulary(Path(sys.argv[1])) for row in rows(word))
    FORMS.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))
