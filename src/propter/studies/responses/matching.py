"""Telling which scene, or which button, a cell means."""

import hashlib
import json
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import PurePosixPath

from propter._io.tables.table import to_number
from propter._support.errors import InputError, quoted, suggest
from propter.studies.responses.privacy import cell_if_harmless, is_personal

_MEDIA = re.compile(r"[^\s\"'<>\[\],=]+\.(?:mp4|webm|mov|ogg|ogv|gif|png|jpe?g|svg)\b", re.I)
_NUMBERED = re.compile(r"(?:scene|trial|clip|vid(?:eo)?|stim(?:ulus)?|item)[\s_#:.-]*(\d+)", re.I)
_MOST_WORDS = 6  # of a scene's name within a heading


def media_in(cell: str) -> str | None:
    """The name, without folder or extension, of the first video or picture in a cell."""
    found = _MEDIA.search(cell[:2000].replace("\\", "/"))
    return PurePosixPath(found[0]).stem if found else None


def is_video(cell: str) -> bool:
    return bool(re.search(r"\.(mp4|webm|mov|ogg|ogv)\b", cell[:2000], re.IGNORECASE))


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"'?[+\u2212-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?\s*%?", cell))


def leading_number(cell: str) -> float | None:
    """Also of a point on a scale, such as "7 - very much"."""
    labelled = re.match(r"(\d{1,3})\s*(?:[-=:(\u2013]\s*)[^\W\d]", cell)
    try:
        return to_number(labelled[1] if labelled else cell)
    except InputError:
        return None


def is_numbered(text: str) -> bool:
    return bool(_NUMBERED.search(text))


def code_of(scene: str) -> str:
    """What a study's page calls a scene, since its name may tell the answer."""
    digest = hashlib.sha256(scene.encode()).digest()
    return "".join(chr(ord("a") + byte % 26) for byte in digest[:12])


def without_scene(text: str, scene: str) -> str:
    """A question's wording, less what tells one scene's from another's."""
    name = r"[\s_-]+".join(map(re.escape, _plain_name(scene).split()))
    return re.sub(rf"(?i)(?<![^\W_]){name}(?![^\W_])|\d+", "#", _MEDIA.sub("", text))


def _plain_name(name: str) -> str:
    number = re.fullmatch(r"'?0*(\d+)(?:[.,]0+)?", name)
    if number:
        return number[1]
    return re.sub(r"[\s_-]+", " ", name.casefold())


class Names:
    """Finds names as typed: in another letter case, as `03` or `3.0`, or in `clips/trial_3.mp4`."""

    def __init__(self, kind: str, names: Iterable[str], has_codes: bool = False) -> None:
        self.kind = kind
        self.exact = list(names)
        self._known = set(self.exact)
        self._plain: dict[str, str | None] = {}
        for name in self.exact:
            key = _plain_name(name)
            self._plain[key] = None if key in self._plain else name  # two names, one spelling
        if has_codes:
            self._plain = {code_of(name): name for name in self.exact} | self._plain
        self.find = cache(self._find)

    def _find(self, cell: str) -> str | None:
        if cell in self._known:
            return cell
        text = media_in(cell) or cell[:2000]
        unprefixed = re.sub(r"(?i)^(scene|trial|clip|video|ball)[\s_-]+", "", text)
        numbers = {number.lstrip("0") or "0" for number in _NUMBERED.findall(text)}
        spellings = [cell, text, unprefixed]
        if len(numbers) == 1:
            spellings += numbers
        for spelling in spellings:
            name = self._plain.get(_plain_name(spelling))
            if name:
                return name
        return None

    def within(self, text: str) -> str | None:
        """Also as whole words of a heading, such as `launch_rating`, if one name is the longest."""
        words = _plain_name(re.sub(r"[^\w-]+", " ", text[:300])).split()
        for length in range(min(len(words), _MOST_WORDS), 0, -1) if not self.find(text) else ():
            parts = (" ".join(words[start : start + length]) for start in range(len(words)))
            found = {
                self._plain.get(part) for part in parts if len(part) > 3 and not part.isdecimal()
            }
            if found - {None}:
                return (found - {None}).pop() if len(found - {None}) == 1 else None
        return self.find(text)

    def require(self, cell: str) -> str:
        name = self.find(cell)
        if name is None:
            file = media_in(cell)
            is_shown = (file or is_numbered(cell)) and len(file or cell) < 40
            shown = (
                quoted(file or cell)
                if is_shown and not is_personal(file or cell)
                else cell_if_harmless(cell, self.exact)
            )
            raise InputError(
                f"there is no {self.kind} {shown}. {suggest(file or cell, self.exact)}"
            )
        return name


def listed_in(cell: str) -> list[str]:
    """The labels in a JSON array, or between commas, semicolons or bars."""
    try:
        parsed = json.loads(cell)
    except (ValueError, RecursionError):
        parsed = None
    labels = map(str, parsed) if isinstance(parsed, list) else re.split("[,;|]", cell)
    return [label.strip() for label in labels if label.strip()]


def code_book(
    choices: Iterable[str], codes: Collection[str], first: int | None
) -> Mapping[str, str]:
    """What each number or key means. Unless the format fixes the first code, the data must."""
    labels = [label for given in choices for label in listed_in(given)]
    explicit = [re.fullmatch(r"(\w{1,12})\s*=\s*(.+)", label) for label in labels]
    if all(explicit):
        return {pair[1].lower(): pair[2] for pair in explicit if pair}
    if first is None and ("0" in codes) == (str(len(labels)) in codes):
        raise InputError(
            "`choices=`: the codes could start at 0 or at 1. Number the words, as in "
            f"`choices=1={labels[0]},2=...`"
        )
    if first is None:
        first = 0 if "0" in codes else 1
    return {str(code): label for code, label in enumerate(labels, first)}
