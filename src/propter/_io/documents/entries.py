"""A source of scenes or models, and the entries that it holds."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from propter._io.documents.tree import Document, KeyPath, field_name, read_document
from propter._io.files import bundled_or_path
from propter._support.arguments import as_plain_tree
from propter._support.errors import InputError, quoted

Report = Callable[[KeyPath, str], None]

NETWORK_FORMATS = (".bif", ".xdsl", ".net", ".bifxml", ".dsl", ".xml")
_TELLING_KEYS = {
    "model": {"variables", "actions", "network", "effect"},
    "scene": {"balls", "boxes", "target", "trial"},
    "speaker": {"lexicon"},
    "lexicon": {"words"},
}
_IN_MEMORY = {"scene or model": "example"}  # what an entry with no name and no file is called
_OTHER_FILES = {
    "a table": (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet"),
    "a picture or a page": (".png", ".svg", ".pdf", ".gif", ".mp4", ".webm", ".html"),
    "a corpus": (".conllu", ".conll"),
    "a program": (".py",),
    "a Bayesian network or a fault tree": NETWORK_FORMATS,
}


def extension_of(path: Path) -> str:
    """Under any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def kind_of(entry: Any) -> str | None:
    """Which format an entry is in, where its keys tell."""
    if isinstance(entry, BaseModel):
        keys = set(type(entry).model_fields)
    else:
        keys = {field_name(str(key)) for key in entry} if isinstance(entry, Mapping) else set()
    return next((kind for kind, telling in _TELLING_KEYS.items() if keys & telling), None)


def require_kind(document: Document, *kinds: str) -> None:
    """Name a file of the wrong kind as that, and not by its many unknown keys."""
    content = document.content
    first = content[0] if isinstance(content, list) and content else content
    found = kind_of(first)
    if found not in (None, *kinds):
        raise InputError(f"{document.source}: holds a {found}, not a {' or a '.join(kinds)}.")


def open_source(source: Any, kind: str, *galleries: Path) -> Document:
    """A file, the name of one in a gallery, or entries in memory."""
    if isinstance(source, str | os.PathLike):
        path = bundled_or_path(source, galleries, kind)
        try:
            document = read_document(path)
            if not isinstance(document.content, str):
                return document
        except InputError:
            if not (os.path.isfile(path) and _other_kind(path)):  # noqa: PTH113
                raise
        held = _other_kind(path) or "plain text"
        raise InputError(f"{path}: holds {held}, not a {kind}. Name a YAML or JSON file.")
    if isinstance(source, BaseModel | Mapping):
        return Document(_IN_MEMORY.get(kind, kind), as_plain_tree(source))
    if not isinstance(source, Iterable) or isinstance(source, bytes) or hasattr(source, "shape"):
        raise InputError(
            f"{quoted(source)} is not a {kind}. Give a path, a bundled name, or a dict of its keys."
        )
    return Document(_IN_MEMORY.get(kind, kind), as_plain_tree(list(source)))


def _other_kind(path: Path) -> str | None:
    extension = extension_of(path)
    return next((kind for kind, own in _OTHER_FILES.items() if extension in own), None)


def entries_in(document: Document, kind: str) -> list[tuple[KeyPath, Any, str]]:
    """Each entry with its place and its default name: the file's, or its number in a list."""
    content = document.content
    path: KeyPath = []
    if isinstance(content, dict) and [field_name(str(key)) for key in content] == [f"{kind}s"]:
        content = next(iter(content.values()))
        path = [f"{kind}s"]
    if not isinstance(content, list):
        return [(path, content, Path(document.source).stem)]
    if not content:
        document.report((), f"holds no {kind}. Add one.")
    return [((*path, index), entry, str(index + 1)) for index, entry in enumerate(content)]
