"""Matplotlib figures that need no display, and in which users' text stays text."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from propter.views.fonts import families_for

_STYLE: Any = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "propter",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_DPI = 200
_MOST_PIXELS = 6000


class Picture(Figure):
    def _repr_svg_(self) -> str:
        buffer = io.StringIO()
        with styled():
            _lettered(self, ".svg").savefig(buffer, format="svg")
        svg = buffer.getvalue()
        return svg[svg.index("<svg") :]


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # in an SVG, the viewer draws it
        yield


def _lettered(figure: Figure, extension: str) -> Figure:
    """With text that the format can hold, in fonts that have its letters."""
    texts = figure.findobj(Text)
    for text in texts:
        text.set_text(_CONTROL.sub("\ufffd", text.get_text()))
    letters = "".join(text.get_text() for text in texts)
    if extension != ".svg" and not letters.isascii():
        families = families_for(letters)
        for text in texts:
            text.set_fontfamily(families)
    return figure


def save_figures(figures: Iterable[Figure], path: Path) -> None:
    """A PDF takes a page for each figure, and an SVG or PNG the first."""
    with styled():
        if path.suffix.lower() == ".pdf":
            from matplotlib.backends.backend_pdf import PdfPages

            # If the disk fills, PdfPages fails again as it closes. So it writes to memory.
            content = io.BytesIO()
            with PdfPages(content, metadata={"CreationDate": None}) as pages:
                for figure in figures:
                    pages.savefig(_lettered(figure, ".pdf"))
            path.write_bytes(content.getbuffer())
        else:
            figure = _lettered(next(iter(figures)), path.suffix.lower())
            undated = {"Date": None} if path.suffix.lower() == ".svg" else None
            dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
            figure.savefig(path, dpi=dpi, metadata=undated)
