"""`examples`: the files that come with propter."""

from dataclasses import dataclass
from pathlib import Path

from propter._io.bundled import FOLDERS
from propter._io.documents.tree import read_document
from propter._io.files import bundled
from propter._io.results import ResultList, Row
from propter._support.errors import choose


@dataclass(frozen=True)
class Example:
    kind: str
    name: str
    path: Path


class Examples(ResultList[Example]):
    def rows(self) -> list[Row]:
        return [
            {"kind": each.kind, "name": each.name}
            | {"description": read_document(each.path).content["description"]}
            for each in self
        ]

    def text(self, name: str) -> str:
        """An example's file. Where kinds share a name, write `lexicon/paper`."""
        paths = {f"{each.kind}/{each.name}": each.path for each in self}
        paths |= {each.name: each.path for each in reversed(self.items)}
        return paths[choose("example", name, paths)].read_text(encoding="utf-8")


def examples() -> Examples:
    """The bundled files. Any command takes their names in place of a path.

    Returns
    -------
    Examples
        Each has a `kind`, a `name` and a `path`.

    Examples
    --------
    >>> "launch" in [example.name for example in examples()]
    True
    """
    return Examples(
        tuple(
            Example(kind, name, path)
            for kind, folder in FOLDERS.items()
            for name, path in bundled(folder).items()
        )
    )
