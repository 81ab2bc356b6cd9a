"""A corpus and its translations, read in step."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from propter._support import progress
from propter._support.errors import InputError
from propter.verbs.corpus.alignment import WORDS_AND_MARKS, align, words_of
from propter.verbs.corpus.checkpoints import Checkpoints, digest
from propter.verbs.corpus.pieces import CorpusFile, Piece, Segment, batched
from propter.verbs.extraction import Job
from propter.verbs.sides import Plan
from propter.verbs.translations import Translated


@dataclass(frozen=True)
class Text:
    """One language's side of a corpus."""

    language: str
    files: Sequence[CorpusFile]

    @property
    def is_parsed(self) -> bool:
        return all(file.is_parsed for file in self.files)

    @property
    def identity(self) -> list[object]:
        stats = (
            (file.path.resolve(), file.size, file.path.stat().st_mtime_ns) for file in self.files
        )
        return [self.language, *stats]

    def segments(self, task: progress.Task | None = None) -> Iterator[Segment]:
        if not self.is_parsed and any(file.is_parsed for file in self.files):
            raise InputError(f"The {self.language} side mixes CoNLL-U and raw text. Use one kind.")
        return (segment for file in self.files for segment in file.segments(self.language, task))

    def words(self) -> Iterator[list[str]]:
        return (words_of(each.text, self.is_parsed, WORDS_AND_MARKS) for each in self.segments())


def require_equal_lengths(source: Text, others: Sequence[Text]) -> int:
    """Checked before any slow work. Empty lines at the very end do not count."""

    def extent(text: Text) -> tuple[int, int, Segment]:
        filled = 0
        total = 0
        last = Segment(str(text.files[-1].path), 0, b"")
        for total, segment in enumerate(text.segments(), 1):
            if segment.text.strip():
                filled = total
                last = segment
        return filled, total, last

    filled, total, last = extent(source)
    for other in others:
        other_filled, other_total, other_last = extent(other)
        if other_total < filled or other_filled > total:
            raise InputError(
                f"{last.source} ends at line {last.line} with {filled:,} segments, and "
                f"{other_last.source} at line {other_last.line} with {other_filled:,}. "
                "Parallel files need the same segments in the same order."
            )
    return filled


def aligned(source: Text, target: Text, saved: Checkpoints) -> Text:
    """eflomal cannot be seeded, so a resumed run takes the alignment that it began with."""
    path = Path(saved.folder, f"{digest([*source.identity, *target.identity])}.pharaoh")
    if not path.exists():
        align(source.words, target.words, path)
    return Text(target.language, [CorpusFile(path)])


def parallel_jobs(
    plan: Plan,
    source: Text,
    targets: Sequence[Text],
    alignments: Mapping[str, Text],
    length: int,
    task: progress.Task,
) -> Iterator[Job]:
    streams = [(text, text.segments(), alignments[text.language].segments()) for text in targets]
    for batch in batched(islice(source.segments(task), length)):
        translations = {
            text.language: Translated(
                Piece(text.is_parsed, list(islice(segments, len(batch)))),
                list(islice(links, len(batch))),
            )
            for text, segments, links in streams
        }
        yield Job(plan, Piece(source.is_parsed, batch), translations)
