"""Telling which scene, or which button, a cell means."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import PurePosixPath

from propter._support.errors import InputError, quoted, suggest

_MEDIA = re.compile(r"[^\s\"'<>\[\],=]+\.(?:mp4|webm|mov|ogg|ogv|gif|png|jpe?g|svg)\b", re.I)
_NUMBERED = re.compile(r"(?:scene|trial|clip|vid(?:eo)?|stim(?:ulus)?|item)[\s_#:.-]*(\d+)", re.I)


def media_in(cell: str) -> str | None:
    """The name, without folder or extension, of the first video or picture in a cell."""
    found = _MEDIA.search(cell[:2000].replace("\\", "/"))
    return PurePosixPath(found[0]).stem if found else None


def _plain_name(name: str) -> str:
    number = re.fullmatch(r"'?0*(\d+)(?:[.,]0+)?", name)
    if number:
        return number[1]
    return re.sub(r"[\s_-]+", " ", name.casefold())


class Names:
    """Finds names as typed: in another letter case, as `03` or `3.0`, or in `clips/trial_3.mp4`."""

    def __init__(self, kind: str, names: Iterable[str]) -> None:
        self.kind = kind
        self.exact = list(names)
        self._known = set(self.exact)
        self._plain: dict[str, str | None] = {}
        for name in self.exact:
            key = _plain_name(name)
            self._plain[key] = None if key in self._plain else name  # two names, one spelling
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

    def require(self, cell: str) -> str:
        name = self.find(cell)
        if name is None:
            shown = media_in(cell) or cell
            raise InputError(
                f"there is no {self.kind} {quoted(shown)}. {suggest(shown, self.exact)}"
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
    choices: Iterable[str], codes: Collection[int], first: int | None
) -> Mapping[int, str]:
    """What each numeric code means. Unless the format fixes the first code, the data must."""
    labels = [label for given in choices for label in listed_in(given)]
    explicit = [re.fullmatch(r"(\d{1,9})\s*=\s*(.+)", label) for label in labels]
    if all(explicit):
        return {int(pair[1]): pair[2] for pair in explicit if pair}
    if first is None and (0 in codes) == (len(labels) in codes):
        raise InputError(
            "`choices=`: the codes could start at 0 or at 1. Number the words, as in "
            f"`choices=1={labels[0]},2=...`"
        )
    if first is None:
        first = 0 if 0 in codes else 1
    return dict(enumerate(labels, first))
