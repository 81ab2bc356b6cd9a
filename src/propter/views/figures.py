"""Matplotlib figures that need no display, and in which users' text stays text."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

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
_DPI = 200
_MOST_PIXELS = 6000


class Picture(Figure):
    def _repr_svg_(self) -> str:
        buffer = io.StringIO()
        with styled():
            self.savefig(buffer, format="svg")
        svg = buffer.getvalue()
        return svg[svg.index("<svg") :]


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def save_figures(figures: Iterable[Figure], path: Path) -> None:
    """A PDF takes a page for each figure, and an SVG or PNG the first."""
    with styled():
        if path.suffix.lower() == ".pdf":
            from matplotlib.backends.backend_pdf import PdfPages

            with PdfPages(path, metadata={"CreationDate": None}) as pages:
                for figure in figures:
                    pages.savefig(figure)
        else:
            figure = next(iter(figures))
            undated = {"Date": None} if path.suffix.lower() == ".svg" else None
            dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
            figure.savefig(path, dpi=dpi, metadata=undated)
