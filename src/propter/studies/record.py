"""What a paper needs to say of an analysis, and what would let anyone repeat it."""

import hashlib
import os
import platform
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from propter._io.bundled import FOLDERS
from propter._io.files import bundled_or_path
from propter._support.arguments import as_plain_tree
from propter.studies.responses.sources import files_of


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def checksum(source: Any) -> str | None:
    """A folder's is that of its files' sums, sorted and joined. Data in memory has none."""
    if not isinstance(source, str | os.PathLike):
        return None
    files = files_of(source)
    if files is not None:
        return hashlib.sha256("".join(sorted(map(_sha256, files))).encode()).hexdigest()
    folders = [FOLDERS[kind] for kind in ("speaker", "model", "scene")]
    path = bundled_or_path(source, folders, "file")
    return _sha256(path) if path.is_file() else None


def record_of(inputs: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """No path is kept, since a file may be named after a person."""
    given = {name: own for name, own in options.items() if name not in inputs}
    return {
        "propter": version("propter"),
        "python": platform.python_version(),
        "numpy": version("numpy"),
        "options": {name: as_plain_tree(own) for name, own in given.items() if _is_given(own)},
        "sha256": {name: checksum(own) for name, own in inputs.items() if own is not None},
    }


def _is_given(value: Any) -> bool:
    plain = as_plain_tree(value)
    return isinstance(plain, int | float) or (isinstance(plain, str | list | dict) and bool(plain))
