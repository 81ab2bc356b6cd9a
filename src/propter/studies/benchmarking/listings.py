"""Which sets of judgments there are, and what `sets.csv` says of each."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from propter._io.files import Location
from propter._support.errors import InputError, choose, suggest
from propter.studies.benchmarking.tables import numbers_in, table_in

BUNDLED = Path(__file__).with_name("judgments")
Kind = Literal["rating", "choice", "verdict", "words"]


@dataclass(frozen=True)
class Listing:
    """Sets from one study share a source. `published` is the best r that a paper reports."""

    name: str
    folder: Path
    stated_source: str = ""
    kind: Kind | None = None
    published: float = math.nan
    ceiling: float = math.nan

    @property
    def source(self) -> str:
        return self.stated_source or self.name

    @property
    def is_bundled(self) -> bool:
        return self.folder.parent == BUNDLED


def _is_a_set(folder: Path) -> bool:
    return any(folder.glob("models.*")) or any(folder.glob("ratings.*"))


def _listed_in(folder: Path) -> dict[str, Listing]:
    table = table_in(folder, "sets")
    if table is None:
        return {}
    if _is_a_set(folder):
        raise InputError(f"{table.source}: it lists the folders beside it. Move it one folder up.")
    names = table.column(table.require(["set"]))
    sources, kinds = (
        [""] * len(names) if column is None else table.column(column)
        for column in (table.find(["source"]), table.find(["kind", "type"]))
    )
    published, ceilings = (
        numbers_in(table, table.find([key]), (-1, 1), optional=True)
        for key in ("published_r", "ceiling")
    )
    beside = [path.name for path in folder.iterdir() if path.is_dir()]
    found = {}
    for row, name in enumerate(names):
        if name not in beside:
            hint = suggest(name, beside)
            raise InputError(f"{table.place(row)}: there is no folder {name!r}. {hint}")
        if name in found:
            raise InputError(f"{table.place(row)}: {name} is listed twice. Keep one.")
        kind = choose("kind", kinds[row], get_args(Kind)) if kinds[row] else None
        found[name] = Listing(
            name, folder / name, sources[row], kind, published[row], ceilings[row]
        )
    return found


def _sets_in(folder: Path) -> list[Listing]:
    """The folder is one set, or holds several."""
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder. A study is one, with models and ratings.")
    inside = [path for path in sorted(folder.iterdir()) if path.is_dir() and _is_a_set(path)]
    listed = _listed_in(folder)
    if inside and not _is_a_set(folder):
        return [listed.get(path.name, Listing(path.name, path)) for path in inside]
    whole = folder.resolve()
    above = {} if _is_a_set(whole.parent) else _listed_in(whole.parent)
    return [above.get(whole.name, Listing(whole.name, folder))]


def listings(folders: Iterable[Location], bundled: bool) -> list[Listing]:
    """A user's set takes the place of a bundled one of its name."""
    own: dict[str, Listing] = {}
    for each in (listing for folder in folders for listing in _sets_in(Path(folder))):
        first = own.setdefault(each.name, each)
        if first.folder.resolve() != each.folder.resolve():
            raise InputError(f"{first.folder} and {each.folder} have one name. Rename either.")
    found = {each.name: each for each in (_sets_in(BUNDLED) if bundled else ())} | own
    shared = {each.source for each in found.values() if each.is_bundled}
    for each in own.values():
        if each.name in shared and not each.stated_source:
            raise InputError(f"{each.folder}: a bundled source has that name. Rename the folder.")
    return list(found.values())
