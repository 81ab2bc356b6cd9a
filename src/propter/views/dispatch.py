"""Which view shows which result."""

from pathlib import Path
from typing import TYPE_CHECKING

from propter._io.results import Result, Views
from propter._support.errors import InputError, choose
from propter.explanation.results import Explanations

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class _Views:
    """Matplotlib and Jinja each load only when they are needed."""

    def plot(self, result: Result, kind: str | None) -> "Figure":
        from propter.views.figures import styled
        from propter.views.plots import PLOTS

        kinds = PLOTS.get(type(result))
        if not kinds:
            raise InputError("This result has no plot. Write it as a table.")
        with styled():
            return kinds[choose("plot", kind, kinds) if kind else next(iter(kinds))](result)

    def save_plot(self, result: Result, kind: str | None, path: Path) -> None:
        from propter.views.figures import save_figures

        save_figures([self.plot(result, kind)], path)

    def page(self, result: Result) -> str:
        from propter.views.report.writing import report

        if not isinstance(result, Explanations):
            raise InputError("This result has no page. Write it as a table.")
        return report(result)


VIEWS: Views = _Views()
