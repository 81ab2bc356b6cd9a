"""Finding installed fonts for letters that the usual one lacks."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager

from propter._support.errors import InputError, quoted

USUAL_FAMILY = "DejaVu Sans"


def _candidates() -> Iterator[str]:
    """Upright, regular, sans-serif faces come first."""

    def oddness(path: str) -> tuple[int, str]:
        name = path.lower()
        marks = ("bold", "italic", "oblique", "light", "thin", "black", "mono", "serif")
        return sum(mark in name for mark in marks), name

    yield font_manager.findfont(USUAL_FAMILY)
    yield from sorted(font_manager.findSystemFonts(), key=oddness)


@cache
def _letters_in(path: str) -> frozenset[str]:
    with suppress(RuntimeError, OSError):  # a damaged file, or one of bitmaps alone
        font = font_manager.get_font(path)
        return frozenset(map(chr, font.get_charmap()) if font.scalable else ())
    return frozenset()


def _to_draw(text: str) -> set[str]:
    return {letter for letter in text if unicodedata.category(letter)[0] not in "CZ"}


def fonts_for(text: str) -> list[str]:
    """The files of fonts that together have every letter, with the usual font first."""
    missing = _to_draw(text)
    found: list[str] = []
    for path in _candidates():
        if not found or missing & _letters_in(path):
            found.append(path)
            missing -= _letters_in(path)
        if not missing:
            return found
    raise InputError(
        f"No installed font can draw {quoted(''.join(sorted(missing)))}. "
        "Install one that can, such as a Noto font, "
        "or write an .svg, which leaves its text to the viewer."
    )


def font_for(text: str) -> str:
    """The file of one font that has every letter."""
    fonts_for(text)
    path = next((path for path in _candidates() if _to_draw(text) <= _letters_in(path)), None)
    if path is None:
        raise InputError(f"No one font can draw all of {quoted(text)}. Give it another `name=`.")
    return path


def families_for(text: str) -> list[str]:
    """As `fonts_for`, by the names under which Matplotlib then knows them."""
    further = fonts_for(text)[1:]
    for path in further:
        font_manager.fontManager.addfont(path)
    return [USUAL_FAMILY, *(font_manager.get_font(path).family_name for path in further)]
