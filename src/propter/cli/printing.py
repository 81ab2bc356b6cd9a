"""Printing text that may hold a user's own."""

import re
from typing import TextIO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: object, file: TextIO | None = None) -> None:
    """Control characters are spelt out, so that a name cannot command the terminal."""
    print(_CONTROLS.sub(lambda found: ascii(found[0])[1:-1], str(text)), file=file, flush=True)
