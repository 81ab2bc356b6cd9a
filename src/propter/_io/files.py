"""Reading input within limits, and writing output whole or not at all."""

import codecs
import gzip
import io
import os
import warnings
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from propter._support.errors import InputError, choose

Location = str | os.PathLike[str]
# Those that editors and spreadsheets save.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030"),
)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if len(content) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 2**20} MB. Split the file.")
    return content


def read_unpacked(path: Path, limit: int) -> bytes:
    """As `read_bytes`, but a `.gz` file is unpacked."""
    content = read_bytes(path, limit)
    if path.suffix.lower() != ".gz":
        return content
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{path}: not a whole gzip file. Fetch or save it again.") from None
    if len(content) > limit:
        raise InputError(f"{path}: unpacks past the limit of {limit // 2**20} MB. Split the file.")
    return content


def encoding_of(content: bytes, path: Path) -> str:
    """A code page can only be inferred from the letters, so the user is told which it was."""
    import chardet

    found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(f"{path}: not text in a known encoding. Save it as UTF-8.")
    encoding = codecs.lookup(found["encoding"]).name
    if encoding in ("ascii", "utf-8"):
        return "utf-8-sig"
    if not encoding.startswith("utf"):
        message = (
            f"A file was read as {found['encoding']}. If letters look wrong, save it as UTF-8."
        )
        warnings.warn(message, UnicodeWarning, stacklevel=2)
    return encoding


def decode(content: bytes, path: Path) -> str:
    try:
        return content.decode(encoding_of(content, path))
    except UnicodeError:
        raise InputError(f"{path}: not whole text in one encoding. Save it as UTF-8.") from None


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("PROPTER_CACHE") or user_cache_path("propter"))


def bundled(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def bundled_or_path(source: Location, folders: Iterable[Path], kind: str) -> Path:
    """The file that a user means: their own if it exists, else the bundled one of that name."""
    path = Path(source)
    # `Path.is_file` would raise for a name that is too long.
    if os.path.isfile(path) or path.suffix or len(path.parts) != 1:  # noqa: PTH113
        return path
    known = {name: path for folder in folders for name, path in bundled(folder).items()}
    return known[choose(f"file or bundled {kind}", path.name, known)]


def check_output(path: Path, formats: Collection[str], force: bool) -> str:
    """Refuse an output that cannot or should not be written. Return its extension."""
    extension = path.suffix.lower()
    if extension not in formats:
        raise InputError(
            f"{path}: cannot write this result as {extension or 'a file with no extension'}. "
            f"End the name in one of: {', '.join(formats)}."
        )
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}. Create it first.")
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name a file.")
    if not force and path.exists() and path.stat().st_size:
        raise InputError(f"{path}: already exists. Choose another name, or pass `force=`.")
    return extension


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a hidden draft beside `path`, which takes its place only once it is complete."""
    suffix = path.suffix
    path = path.resolve()
    draft = path.with_name(f".{os.urandom(6).hex()}.partial{suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Free some space, or choose another folder."
        ) from None
    finally:
        if draft.exists():
            draft.unlink()
