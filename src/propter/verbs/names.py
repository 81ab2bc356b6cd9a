"""Which row of the counts a use belongs to, and the lists of verbs that users give."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from propter._io.files import Location, decode, read_bytes
from propter._io.tables.reading import MOST_BYTES, TEXT_FORMATS, read_table
from propter._io.tables.table import column_key
from propter._support.errors import InputError, quoted
from propter.verbs.inflection import forms_of, is_base_verb

VerbList = Location | Iterable[str]
VERB_COLUMNS = ("verb", "verbs", "lemma", "lemmas")
_NAME = re.compile(r"[^\W\d_][\w'-]*( [^\W\d_][\w'-]*)?")


@cache
def spelling(lemma: str) -> str:
    """One spelling for an English verb.

    >>> spelling("stabilise"), spelling("rise")
    ('stabilize', 'rise')
    """
    american = re.sub(r"(?<=\w{3})([iy])se$", r"\1ze", lemma)
    return american if american != lemma and (is_base_verb(american) or len(lemma) > 9) else lemma


def tidy_name(name: str) -> str:
    words = (" ".join(part.replace("_", " ").lower().split()) for part in name.split("/"))
    return "/".join(part.removeprefix("to ").rstrip(".") for part in words)


def members(name: str) -> list[str]:
    """The verbs that a name pools, each in its one spelling.

    >>> members("Learn / teach"), members("wake up")
    (['learn', 'teach'], ['wake up'])
    """
    parts = (part.partition(" ") for part in tidy_name(name).split("/"))
    return list(
        dict.fromkeys(spelling(lemma) + space + particle for lemma, space, particle in parts)
    )


class Listed:
    """A bare verb takes in its particle verbs, except those that the list names themselves."""

    def __init__(self, names: Sequence[str], without_reflexive: Callable[[str], str] = str) -> None:
        self.names = list(names)
        self._without_reflexive = without_reflexive
        self._rows: dict[str, list[str]] = {}
        for name in self.names:
            for member in members(name):
                self._rows.setdefault(member, []).append(name)

    def rows_for(self, use: str) -> list[str]:
        names = (use, use.partition(" ")[0], self._without_reflexive(use))
        return next((self._rows[name] for name in names if name in self._rows), [])

    def english_forms(self) -> frozenset[str]:
        """Every spelling under which a sentence could hold a listed verb."""
        lemmas = {member.partition(" ")[0] for member in self._rows}
        forms = {form for lemma in lemmas for form in forms_of(lemma)}
        return frozenset(
            forms | {re.sub(r"([iy])z(e|es|ed|ing)$", r"\1s\2", form) for form in forms}
        )


def _cells_of(path: Path) -> list[tuple[str, str]]:
    if path.suffix.lower() in (*TEXT_FORMATS, "", ".list", ".lst"):
        lines = decode(read_bytes(path, MOST_BYTES), path).splitlines()
        headings = (cell for line in lines[:10] for cell in re.split("[,;\t|]", line))
        if not any(column_key(heading) in VERB_COLUMNS for heading in headings):
            cells = (line.partition("#")[0].strip(' \t,;"') for line in lines)
            return [(f"{path}, line {number}", cell) for number, cell in enumerate(cells, 1)]
    table = read_table(path, VERB_COLUMNS)
    column = table.column(table.require(VERB_COLUMNS))
    return [(table.place(row), cell) for row, cell in enumerate(column)]


def read_verbs(source: VerbList) -> list[str]:
    """From a file with one verb a line or a `verb` column, or from a list."""
    if isinstance(source, str | os.PathLike):
        origin = str(source)
        cells = _cells_of(Path(source))
    else:
        origin = "verbs"
        cells = [(origin, name) for name in source]
    names = {tidy_name(cell): place for place, cell in reversed(cells) if cell.strip()}
    problems = [
        f"{place}: {quoted(name)} is not a verb. Write one a line, such as break, wake up or "
        "learn/teach; or head a table's column 'verb'."
        for name, place in reversed(names.items())
        if not all(map(_NAME.fullmatch, name.split("/")))
    ]
    if problems:
        raise InputError(*problems)
    if not names:
        raise InputError(f"{origin}: lists no verb. Add one.")
    return list(dict.fromkeys(tidy_name(cell) for _, cell in cells if cell.strip()))
