"""A source of scenes or models, and the entries that it holds."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from propter._io.documents.tree import Document, KeyPath, field_name, read_document
from propter._io.files import bundled_or_path

Report = Callable[[KeyPath, str], None]


def open_source(source: Any, kind: str, *galleries: Path) -> Document:
    """A file, the name of one in a gallery, or entries in memory."""
    if isinstance(source, str | os.PathLike):
        return read_document(bundled_or_path(source, galleries, kind))
    return Document(kind, source if isinstance(source, BaseModel | Mapping) else list(source))


def entries_in(document: Document, kind: str) -> list[tuple[KeyPath, Any, str]]:
    """Each entry with its place and its default name: the file's, or its number in a list."""
    content = document.content
    steps = list[str | int]()
    if isinstance(content, dict) and [field_name(str(key)) for key in content] == [f"{kind}s"]:
        content = next(iter(content.values()))
        steps = [f"{kind}s"]
    if not isinstance(content, list):
        return [(steps, content, Path(document.source).stem)]
    if not content:
        document.report((), f"holds no {kind}. Add one.")
    return [((*steps, index), entry, str(index + 1)) for index, entry in enumerate(content)]
