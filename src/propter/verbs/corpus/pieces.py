"""Streaming a corpus in pieces. The cuts depend on the files alone, never on the workers."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from propter._io.files import Location, encoding_of
from propter._support import progress
from propter._support.errors import InputError

TREE_CHARACTERS = 3_000_000  # smaller pieces save memory, but each costs 6 ms
TEXT_CHARACTERS = 400_000
MOST_LINE_CHARACTERS = 10_000_000
_PROBE_BYTES = 2**16
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_TREES = (".conllu", ".conll")
_TEXTS = (".txt", ".tsv", ".text")
_TOKEN_LINE = re.compile(r"^1(-\d+)?(\t[^\t\n]*){9}$", re.MULTILINE)
_ENDS_SENTENCE = re.compile(r"[.!?:]\W*$")
_HOLDS_AN_END = re.compile(r"[a-z][.!?]\W? +[A-Z]")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}")

CorpusSource = Location | Iterable[Location]


class Segment(NamedTuple):
    """A line or paragraph of raw text, or one sentence's lines of CoNLL-U."""

    source: str
    line: int
    text: str


@dataclass(frozen=True)
class Piece:
    """Whole segments. For trees, one `Segment` may hold many sentences."""

    is_parsed: bool
    segments: Sequence[Segment]


def _extension(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def corpus_files(corpus: CorpusSource) -> list[Path]:
    files = []
    for path in map(Path, [corpus] if isinstance(corpus, str | os.PathLike) else corpus):
        if not path.is_dir():
            files.append(path)
            continue
        inside = [
            each
            for each in sorted(path.rglob("*"))
            if _extension(each) in (*_TREES, *_TEXTS)
            and each.is_file()
            and not any(part.startswith(".") for part in each.relative_to(path).parts)
            and not each.name.lower().startswith(("readme", "license", "licence"))
        ]
        # A treebank's folder also holds its sentences as plain text, which would count twice.
        found = [each for each in inside if _extension(each) in _TREES] or inside
        if not found:
            raise InputError(f"{path}: holds no {', '.join(_TREES + _TEXTS)} file. Name the files.")
        files += found
    missing = [path for path in files if not path.is_file()]
    if missing:
        raise InputError(*(f"{path}: there is no such file. Check the path." for path in missing))
    if not files:
        raise InputError("No corpus is named. Give a file or a folder.")
    return list(dict.fromkeys(files))


class CorpusFile:
    """A text or CoNLL-U file, perhaps compressed. A TSV has a column for each language."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = path.stat().st_size
        with self._bytes() as (file, _):
            probe = file.read(_PROBE_BYTES)
        self.encoding = encoding_of(probe, path, is_whole=len(probe) < _PROBE_BYTES)
        self.start = probe.decode(self.encoding, errors="ignore").replace("\r\n", "\n")
        self.is_parsed = _extension(path) in _TREES or bool(_TOKEN_LINE.search(self.start))
        header = [cell.strip().lower() for cell in self.start.partition("\n")[0].split("\t")]
        is_table = not self.is_parsed and _extension(path) == ".tsv"
        self.columns = header if is_table else []

    @contextmanager
    def _bytes(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        try:
            with self.path.open("rb") as raw:
                opener = _OPENERS.get(self.path.suffix.lower())
                yield (opener(raw) if opener else raw), raw
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"{self.path}: cannot be read ({cause}). Check that it is whole."
            ) from None

    def blocks(self, size: int, boundary: str, task: progress.Task | None) -> Iterator[Segment]:
        """Runs of about `size` characters that end at a `boundary`."""
        line = 1
        rest = ""
        read = 0
        with self._bytes() as (file, raw):
            reader = io.TextIOWrapper(file, self.encoding)
            while more := self._read(reader, size, line):
                rest += more
                if task:
                    task.done = task.done + raw.tell() - read
                    read = raw.tell()
                if boundary != "\n" and boundary not in more:
                    rest = re.sub(r"(?m)^[ \t]+$", "", rest)  # blank lines that hold spaces
                cut = rest.rfind(boundary)
                if cut >= 0:
                    text = rest[: cut + len(boundary)]
                    rest = rest[cut + len(boundary) :]
                    yield Segment(str(self.path), line, text)
                    line += text.count("\n")
                if len(rest) > MOST_LINE_CHARACTERS:
                    raise InputError(
                        f"{self.path}, line {line}: a line or sentence passes the limit of "
                        f"{MOST_LINE_CHARACTERS:,} characters. Break it up."
                    )
        if rest:
            yield Segment(str(self.path), line, rest + "\n")

    def _read(self, reader: IO[str], size: int, line: int) -> str:
        try:
            return reader.read(size)
        except UnicodeError:
            raise InputError(
                f"{self.path}, after line {line}: not {self.encoding} text. Save the file as UTF-8."
            ) from None

    def segments(self, language: str, task: progress.Task | None = None) -> Iterator[Segment]:
        """Each sentence, line or table cell, empty lines included."""
        source = str(self.path)
        if self.is_parsed:
            for _, line, text in self.blocks(TREE_CHARACTERS, "\n\n", task):
                for sentence in re.split(r"(?<=\n)(?=[ \t]*\n)", text):
                    if re.search(r"(?m)^\s*[^#\s]", sentence):
                        yield Segment(source, line, sentence)
                    line += sentence.count("\n")
            return
        lines = (
            Segment(source, number, text)
            for block in self.blocks(TEXT_CHARACTERS, "\n", task)
            for number, text in enumerate(block.text.split("\n")[:-1], block.line)
        )
        yield from self._cells(lines, language) if self.columns else lines

    def _cells(self, rows: Iterator[Segment], language: str) -> Iterator[Segment]:
        column = next((c for c in (language, "text", "sentence") if c in self.columns), None)
        if column is None or (
            column != language and any(map(_LANGUAGE_CODE.fullmatch, set(self.columns) - {"id"}))
        ):
            raise InputError(
                f"{self.path}: no column is headed {language!r}. Head the text's column so."
            )
        for row in islice(rows, 1, None):
            cells = row.text.split("\t")
            if len(cells) == len(self.columns):
                yield row._replace(text=cells[self.columns.index(column)])
            elif row.text.strip():
                raise InputError(
                    f"{self.path}, line {row.line}: has {len(cells)} cells, and the header "
                    f"{len(self.columns)}. Fix its tabs."
                )

    def _is_wrapped(self) -> bool:
        """Whether lines break at a margin, as in an e-book, and not between sentences."""
        lines = [line for line in self.start.split("\n")[:-1] if line.strip()]
        unfinished = [line for line in lines if not _ENDS_SENTENCE.search(line)]
        is_narrow = not self.columns and max(map(len, lines), default=0) <= 120
        runs_on = sum(bool(_HOLDS_AN_END.search(line)) for line in unfinished)
        return is_narrow and 2 * len(unfinished) > len(lines) and 5 * runs_on > len(lines)

    def pieces(self, language: str, task: progress.Task) -> Iterator[Piece]:
        if self.is_parsed:
            yield from (Piece(True, [each]) for each in self.blocks(TREE_CHARACTERS, "\n\n", task))
            return
        lines = self.segments(language, task)
        for batch in batched(_paragraphs(lines) if self._is_wrapped() else lines):
            yield Piece(False, [segment for segment in batch if segment.text.strip()])


def _paragraphs(lines: Iterator[Segment]) -> Iterator[Segment]:
    held: list[Segment] = []
    for line in chain(lines, [Segment("", 0, "")]):
        is_blank = not line.text.strip()
        if not is_blank:
            held.append(line)
        is_long_enough = len(held) > 50 and _ENDS_SENTENCE.search(line.text)
        if held and (is_blank or is_long_enough):
            yield held[0]._replace(text=" ".join(each.text.strip() for each in held))
            held = []


def batched(segments: Iterable[Segment]) -> Iterator[list[Segment]]:
    batch = []
    size = 0
    for segment in segments:
        batch.append(segment)
        size += len(segment.text) + 1
        if size >= TEXT_CHARACTERS:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch
