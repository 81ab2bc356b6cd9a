"""Word alignments between a corpus and its translation, in Pharaoh format."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from propter._io.files import replacing
from propter._support import progress
from propter._support.errors import InputError, quoted
from propter._support.extras import require_extra
from propter.verbs.corpus.pieces import Segment

WORDS_AND_MARKS = r"\w+|[^\w\s]"
BETWEEN_SPACES = r"\S+"
_LINK = re.compile(r"(\d{1,6})[-p?](\d{1,6})")
_TREE_FORM = re.compile(r"^\d+\t([^\t\n]*)", re.MULTILINE)


def read_links(segment: Segment, lengths: tuple[int, int]) -> set[tuple[int, int]]:
    links = set()
    for text in segment.text.split():
        link = _LINK.fullmatch(text)
        if not link or int(link[1]) >= lengths[0] or int(link[2]) >= lengths[1]:
            raise InputError(
                f"{segment.source}, line {segment.line}: {quoted(text)} is no link between "
                f"sentences of {lengths[0]} and {lengths[1]} words. Write i-j, counting from 0."
            )
        links.add((int(link[1]), int(link[2])))
    return links


def words_of(text: str, is_parsed: bool, pattern: str) -> list[str]:
    return _TREE_FORM.findall(text) if is_parsed else re.findall(pattern, text)


def _for_eflomal(sentences: Iterable[list[str]]) -> Iterator[str]:
    return (
        " ".join("_".join(word.lower().split()) or "_" for word in words) for words in sentences
    )


def align(
    source: Callable[[], Iterable[list[str]]], target: Callable[[], Iterable[list[str]]], path: Path
) -> None:
    """Write the links on which eflomal's two directions agree."""
    require_extra("align", "Aligning parallel text without `alignment=`", "eflomal")
    from eflomal import Aligner

    with tempfile.TemporaryDirectory() as folder, progress.task("Aligning words"):
        forward = Path(folder, "forward")
        backward = Path(folder, "backward")
        Aligner().align(_for_eflomal(source()), _for_eflomal(target()), str(forward), str(backward))
        with (
            replacing(path) as draft,
            draft.open("w") as file,
            forward.open() as forward_lines,
            backward.open() as backward_lines,
        ):
            for one, other in zip(forward_lines, backward_lines, strict=True):
                print(*sorted(set(one.split()).intersection(other.split())), file=file)
