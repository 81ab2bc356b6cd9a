"""English verb forms, from LemmInflect."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

Tense = Literal["VBD", "VBN", "VBG", "VBZ"]
_COLUMNS: tuple[Tense, ...] = ("VBD", "VBN", "VBG", "VBZ")
_BE: dict[Tense, str] = {"VBD": "was", "VBN": "been", "VBG": "being", "VBZ": "is"}


@cache
def _table(name: str) -> str:
    # Importing LemmInflect imports spaCy if that is installed, which takes a second.
    # Its tables answer for nearly every word without that.
    spec = find_spec("lemminflect")
    assert spec and spec.origin
    content = (Path(spec.origin).parent / "resources" / name).read_bytes()
    return "\n" + (gzip.decompress(content) if name.endswith(".gz") else content).decode()


def look_up(table: str, *key: str) -> list[str] | None:
    """The other cells of the row that starts with `key`."""
    text, prefix = _table(table), "\n" + ",".join(key) + ","
    start = text.find(prefix)
    return None if start < 0 else text[start + len(prefix) : text.find("\n", start + 1)].split(",")


@cache
def inflect(verb: str, tense: Tense) -> str:
    """A form of a verb, by its Penn Treebank tag.

    >>> inflect("break", "VBD"), inflect("go", "VBG"), inflect("melt", "VBN")
    ('broke', 'going', 'melted')
    """
    if verb == "be":
        return _BE[tense]
    if preferred := look_up("infl_overrides.csv", verb, tense):
        return preferred[0]
    if forms := look_up("infl_lu.csv.gz", verb, "verb"):
        # A regular verb's participle is left blank, being its past.
        return (forms[_COLUMNS.index(tense)] or forms[0]).split("/")[0]
    from lemminflect import getInflection

    return str(next(iter(getInflection(verb, tense)), verb))
