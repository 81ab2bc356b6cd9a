"""Telling which word of a lexicon a piece of text means."""

import html
import re
from functools import cache

from propter._support.errors import InputError, quoted, suggest
from propter.language.lexicon import Lexicon

_NEGATION = re.compile(r"\b(not|no|never|t)\b")


def _plain_words(text: str) -> str:
    untagged = html.unescape(re.sub(r"<[^<>]*>", " ", text[:2000]))
    return " ".join(re.findall(r"[^\W_]+", untagged.casefold()))


class Words:
    """Finds a lexicon's word in `Caused`, `made no difference` or a whole sentence."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.names = list(lexicon.words)
        self.spellings = {
            _plain_words(spelling): name
            for name, word in lexicon.words.items()
            for spelling in word.also
        } | {_plain_words(name): name for name in self.names}
        longest_first = sorted(filter(None, self.spellings), key=len, reverse=True)
        self._pattern = re.compile(rf"\b({'|'.join(map(re.escape, longest_first))})\b")
        self.find = cache(self._find)

    def exactly(self, cell: str) -> str | None:
        return self.spellings.get(_plain_words(cell))

    def are_among(self, text: str) -> bool:
        """Any of them, as in a list of buttons."""
        return bool(self._pattern.search(_plain_words(text)))

    def _find(self, cell: str) -> str | None:
        text = _plain_words(cell)
        found = {self.spellings[spelling] for spelling in self._pattern.findall(text)}
        before = self._pattern.split(text)[0]
        return found.pop() if len(found) == 1 and not _NEGATION.search(before) else None

    def require(self, cell: str) -> str:
        word = self.find(cell)
        if word is None:
            raise InputError(f"there is no word {quoted(cell)}. {suggest(cell, self.names)}")
        return word
