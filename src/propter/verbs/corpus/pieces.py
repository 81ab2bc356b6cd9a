"""Streaming a corpus in pieces. The cuts depend on the files alone, never on the workers."""

import bz2
import codecs
import gzip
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

import numpy as np

from propter._io.files import Location, encoding_of
from propter._support import progress
from propter._support.errors import InputError

TREE_BYTES = 6_000_000  # smaller pieces save memory, but each costs a few milliseconds
TEXT_CHARACTERS = 400_000
MOST_LINE_BYTES = 10_000_000
COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_NEEDED = ("id", "form", "head", "deprel")
_PROBE_BYTES = 2**16
_SAMPLE_WORDS = 2000
_WIDEST_MARGIN = 120
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_TREES = (".conllu", ".conll", ".conllup", ".cupt")
_TEXTS = (".txt", ".tsv", ".text")
_TOKEN_LINE = re.compile(r"^1(-\d+)?(\t[^\t\n]*){7,}\n2(-\d+)?\t|^1(\t[^\t\n]*){9}$", re.MULTILINE)
_DECLARED = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]+(?:'(?=\w\w\w))?")
_ENDS_SENTENCE = re.compile(r"[.!?:]\W*$")
_HOLDS_AN_END = re.compile(r"[a-z][.!?]\W? +[A-Z]")
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}")

CorpusSource = Location | Iterable[Location]


class Segment(NamedTuple):
    """A line or paragraph of raw text, or lines of CoNLL-U, in UTF-8."""

    source: str
    line: int
    content: bytes

    @property
    def text(self) -> str:
        try:
            return self.content.decode()
        except UnicodeError:
            raise InputError(
                f"{self.source}, line {self.line}: not UTF-8 text. Save the file as that."
            ) from None

    def saying(self, text: str) -> "Segment":
        return self._replace(content=text.encode())


@dataclass(frozen=True)
class Piece:
    """Whole segments. For trees, one `Segment` may hold many sentences."""

    is_parsed: bool
    segments: Sequence[Segment]
    columns: Sequence[str] = COLUMNS


def _extension(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def _in_folder(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files to read, and those to skip."""
    inside = [
        each
        for each in sorted(folder.rglob("*"))
        if each.is_file()
        and not any(part.startswith(".") for part in each.relative_to(folder).parts)
    ]
    # A treebank's folder also holds its sentences as plain text, which would count twice.
    parsed = {
        each.parent / each.name.split(".")[0] for each in inside if _extension(each) in _TREES
    }

    def is_read(path: Path) -> bool:
        is_about = path.name.lower().startswith(("readme", "license", "licence"))
        is_twin = path.parent / path.name.split(".")[0] in parsed
        return _extension(path) in _TREES or (
            _extension(path) in _TEXTS and not (is_about or is_twin)
        )

    found = list(filter(is_read, inside))
    if not found:
        raise InputError(f"{folder}: holds no {', '.join(_TREES + _TEXTS)} file. Name the files.")
    return found, [each for each in inside if not is_read(each)]


def corpus_files(corpus: CorpusSource) -> tuple[list[Path], list[Path]]:
    """The files to read, and those that were skipped in folders."""
    files = []
    skipped = []
    for path in map(Path, [corpus] if isinstance(corpus, str | os.PathLike) else corpus):
        found, others = _in_folder(path) if path.is_dir() else ([path], [])
        files += found
        skipped += others
    missing = [path for path in files if not path.is_file()]
    if missing:
        raise InputError(*(f"{path}: there is no such file. Check the path." for path in missing))
    if not files:
        raise InputError("No corpus is named. Give a file or a folder.")
    wanted = dict.fromkeys(files)
    return list(wanted), [path for path in skipped if path not in wanted]


class CorpusFile:
    """A text or CoNLL-U file, perhaps compressed. A TSV has a column for each language."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = path.stat().st_size
        with self._bytes() as (file, _):
            probe = file.read(_PROBE_BYTES)
        self.encoding = encoding_of(probe, path)
        self.start = probe.decode(self.encoding, errors="ignore").replace("\r\n", "\n")
        declared = _DECLARED.search(self.start)
        self.is_parsed = _extension(path) in _TREES or bool(
            declared or _TOKEN_LINE.search(self.start)
        )
        self.tree_columns = tuple(declared[1].lower().split()) if declared else COLUMNS
        lacking = [name.upper() for name in _NEEDED if name not in self.tree_columns]
        if lacking:
            raise InputError(
                f"{path}: is not parsed: its columns lack {', '.join(lacking)}. Add them."
            )
        header = [cell.strip().lower() for cell in self.start.partition("\n")[0].split("\t")]
        is_table = not self.is_parsed and _extension(path) == ".tsv"
        self.columns = header if is_table else []

    @contextmanager
    def _bytes(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        try:
            with self.path.open("rb") as raw:
                opener = _OPENERS.get(self.path.suffix.lower())
                yield (opener(raw) if opener else raw), raw
        except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(
                f"{self.path}: cannot be read ({cause}). Check that it is whole."
            ) from None

    def sample(self, language: str) -> list[str]:
        """The first words, by which to tell the language."""
        lines = self.start.split("\n")
        if self.is_parsed or self.columns:
            names = self.tree_columns if self.is_parsed else self.columns
            place = next(
                (names.index(c) for c in ("form", language, "text", "sentence") if c in names), None
            )
            rows = (line.split("\t") for line in lines if not line.startswith("#"))
            cells = [row[place] for row in rows if place is not None and len(row) == len(names)]
            if self.is_parsed:
                return [cell for cell in cells if _WORD.match(cell)][:_SAMPLE_WORDS]
            lines = cells
        return _WORD.findall("\n".join(lines))[:_SAMPLE_WORDS]

    def blocks(self, size: int, boundary: bytes, task: progress.Task | None) -> Iterator[Segment]:
        """Runs of about `size` bytes that end at a `boundary`."""
        line = 1
        rest = b""
        read = 0
        with self._bytes() as (file, raw):
            is_utf8 = self.encoding == "utf-8-sig"
            stream: Any = file if is_utf8 else codecs.EncodedFile(file, "utf-8", self.encoding)
            while more := stream.read(size):
                if more.endswith(b"\r"):
                    more += stream.read(1)
                if b"\r" in more:
                    more = more.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                rest += more if read else more.removeprefix(codecs.BOM_UTF8)
                if task:
                    task.done += raw.tell() - read
                read = raw.tell()
                if boundary != b"\n" and boundary not in more:
                    rest = re.sub(rb"(?m)^[ \t]+$", b"", rest)  # blank lines that hold spaces
                cut = rest.rfind(boundary)
                if cut >= 0:
                    content = rest[: cut + len(boundary)]
                    rest = rest[cut + len(boundary) :]
                    yield Segment(str(self.path), line, content)
                    line += int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))
                if len(rest) > MOST_LINE_BYTES:
                    raise InputError(
                        f"{self.path}, line {line}: a line or sentence passes the limit of "
                        f"{MOST_LINE_BYTES:,} bytes. Break it up."
                    )
        if rest:
            yield Segment(str(self.path), line, rest + b"\n")

    def segments(self, language: str, task: progress.Task | None = None) -> Iterator[Segment]:
        """Each sentence, line or table cell, empty lines included."""
        source = str(self.path)
        if self.is_parsed:
            for _, line, content in self.blocks(TREE_BYTES, b"\n\n", task):
                for sentence in re.split(rb"(?<=\n)(?=[ \t]*\n)", content):
                    if re.search(rb"(?m)^\s*[^#\s]", sentence):
                        yield self._in_usual_columns(Segment(source, line, sentence))
                    line += sentence.count(b"\n")
            return
        lines = (
            Segment(source, number, content)
            for block in self.blocks(TEXT_CHARACTERS, b"\n", task)
            for number, content in enumerate(block.content.split(b"\n")[:-1], block.line)
        )
        yield from self._cells(lines, language) if self.columns else lines

    def _in_usual_columns(self, sentence: Segment) -> Segment:
        if self.tree_columns == COLUMNS:
            return sentence
        lines = sentence.text.split("\n")
        for number, cells in enumerate(line.split("\t") for line in lines):
            if len(cells) == len(self.tree_columns):
                named = dict(zip(self.tree_columns, cells, strict=True))
                lines[number] = "\t".join(named.get(name, "_") for name in COLUMNS)
        return sentence.saying("\n".join(lines))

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
                yield row.saying(cells[self.columns.index(column)])
            elif row.text.strip():
                raise InputError(
                    f"{self.path}, line {row.line}: has {len(cells)} cells, and the header "
                    f"{len(self.columns)}. Fix its tabs."
                )

    def _is_wrapped(self) -> bool:
        """Whether lines break at a margin, as in an e-book, and not between sentences."""
        lines = [line for line in self.start.split("\n")[:-1] if line.strip()]
        unfinished = [line for line in lines if not _ENDS_SENTENCE.search(line)]
        too_wide = sum(len(line) > _WIDEST_MARGIN for line in lines)  # a title, perhaps
        is_narrow = not self.columns and too_wide <= 1 + len(lines) // 50
        runs_on = sum(bool(_HOLDS_AN_END.search(line)) for line in unfinished)
        return is_narrow and 2 * len(unfinished) > len(lines) and 5 * runs_on > len(lines)

    def pieces(self, language: str, task: progress.Task) -> Iterator[Piece]:
        if self.is_parsed:
            blocks = self.blocks(TREE_BYTES, b"\n\n", task)
            yield from (Piece(True, [each], self.tree_columns) for each in blocks)
            return
        lines = self.segments(language, task)
        for batch in batched(_paragraphs(lines) if self._is_wrapped() else lines):
            yield Piece(False, [segment for segment in batch if segment.text.strip()])


def _paragraphs(lines: Iterator[Segment]) -> Iterator[Segment]:
    held: list[Segment] = []
    for line in chain(lines, [Segment("", 0, b"")]):
        is_blank = not line.text.strip()
        if not is_blank:
            held.append(line)
        is_long_enough = len(held) > 50 and _ENDS_SENTENCE.search(line.text)
        if held and (is_blank or is_long_enough):
            yield held[0].saying(" ".join(each.text.strip() for each in held))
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
