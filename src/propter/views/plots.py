"""Plots of results."""

import math
import textwrap
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from propter._io.results import Result, Row
from propter._support.arrays import correlation
from propter._support.errors import InputError
from propter.causation.rank import Ranking
from propter.explanation.predict import Predictions
from propter.explanation.results import Explanations
from propter.language.english.mentions import mention
from propter.language.english.numbers import number_text
from propter.studies.benchmarking.result import Benchmark
from propter.studies.compare import Comparison
from propter.studies.fit_result import Fit
from propter.studies.score import Scores
from propter.verbs.fitting import VerbFit
from propter.verbs.lexicon import Entries
from propter.views.figures import Picture
from propter.views.style import BLUE, INK, MUTED, ORANGE, SERIES
from propter.views.titles import short_titles

_MOST_PANELS = 120
_MOST_ROWS = 60
_MARKERS = "os^Dv<>p"


def _short(texts: Iterable[object], width: int = 28) -> list[str]:
    return short_titles(
        (str(own).replace("no_difference", "no difference") for own in texts), width
    )


def _panel_titles(titles: Iterable[str], width: int) -> list[str]:
    """On up to two lines of that width."""
    return [textwrap.fill(own, width) for own in _short(titles, 2 * width - 4)]


def _column(rows: Sequence[Row], key: str) -> np.ndarray:
    return np.array([math.nan if row.get(key) is None else row[key] for row in rows], float)


def _grouped(rows: Sequence[Row], *keys: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(" ".join(str(row[key]) for key in keys if key in row), []).append(row)
    return groups


def _bars_about(middle: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.asarray(np.nan_to_num(np.maximum([middle - low, high - middle], 0)))


def _single(width: float, height: float) -> tuple[Picture, Axes]:
    figure = Picture(figsize=(width, height), layout="constrained")
    return figure, figure.subplots()


def _grid(
    count: int, width: float, height: float, across: int, **shared: Any
) -> tuple[Picture, list[Axes]]:
    if count > _MOST_PANELS:
        raise InputError(
            f"This plot would need {count} panels, and holds {_MOST_PANELS}. Plot fewer."
        )
    columns = min(count, across)
    rows = math.ceil(count / columns)
    figure = Picture(
        figsize=(max(4.2, columns * width + 0.5), rows * height + 0.5), layout="constrained"
    )
    panels = list(figure.subplots(rows, columns, squeeze=False, **shared).flat)
    for unused in panels[count:]:
        unused.set_visible(False)
    return figure, panels[:count]


def _listing(names: Sequence[str], label: str, total: int) -> tuple[Picture, Axes]:
    figure, axes = _single(5.6, 1.1 + 0.22 * len(names))
    axes.set_yticks(range(len(names)), _short(names, 40))
    cut = f" (first {len(names)} of {total})" * (total > len(names))
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=label + cut)
    return figure, axes


def against_people(fit: Fit) -> Picture:
    figure, axes = _single(4.2, 4.2)
    groups = _grouped(fit.rows(), "word")
    for (word, rows), colour, marker in zip(groups.items(), cycle(SERIES), cycle(_MARKERS)):
        people = _column(rows, "people")
        errors = _bars_about(people, _column(rows, "people_low"), _column(rows, "people_high"))
        look: Row = {"color": colour, "ms": 4, "elinewidth": 0.6, "alpha": 0.85}
        axes.errorbar(
            _column(rows, "model"), people, errors, fmt=marker, label=_short([word])[0], **look
        )
    limits = (
        min(axes.get_xlim()[0], axes.get_ylim()[0]),
        max(axes.get_xlim()[1], axes.get_ylim()[1]),
    )
    axes.plot(limits, limits, color=MUTED, lw=0.7, zorder=0)
    held = f"; held out r = {fit.held_out.r:.2f}" if fit.held_out else ""
    axes.set(xlim=limits, ylim=limits, aspect="equal", xlabel=f"Model: {_short([fit.model])[0]}")
    axes.set_ylabel("People, with 95% intervals")
    basis = ", held fixed" if fit.is_fixed else f" in sample{held}"
    axes.set_title(f"r = {fit.r:.2f}, RMSE = {fit.rmse:.2f}{basis}", size=9)
    if len(groups) > 1:
        axes.legend(loc="lower right", handletextpad=0.2)
    return figure


def _word_bars(groups: dict[str, dict[str, float]], ylabel: str) -> tuple[Picture, list[Axes]]:
    figure, panels = _grid(len(groups), 1.25, 1.25, 6, sharey=True)
    for axes, title, shares in zip(panels, _panel_titles(groups, 18), groups.values(), strict=True):
        colours = [colour for colour, _ in zip(cycle(SERIES), shares)]
        bars = axes.bar(range(len(shares)), list(shares.values()), color=colours)
        axes.set(xticks=[], ylim=(0, 1.04), yticks=[0, 0.5, 1])
        axes.set_title(title, size=8, pad=2)
        if np.isnan(list(shares.values())).any():
            axes.text(0.5, 0.5, "undecided", ha="center", size=8, transform=axes.transAxes)
    figure.supylabel(ylabel, size=9)
    # A word has another name in a miss, and one figure may show both hits and misses.
    names = (" / ".join(dict.fromkeys(own)) for own in zip(*groups.values(), strict=False))
    legend = _short(names, 30)
    figure.legend(list(bars), legend, loc="outside lower center", ncols=2, columnspacing=1)
    return figure, panels


def bars_by_scene(fit: Fit) -> Picture:
    if fit.responses.task != "choices":
        rows = fit.rows()[:_MOST_ROWS]
        names = [
            " ".join(row[key] for key in ("word", "scene", "other", "candidate") if key in row)
            for row in rows
        ]
        figure, axes = _listing(
            names, "People (bars, 95% intervals) and model (dots)", len(fit.predictions)
        )
        people = _column(rows, "people")
        errors = _bars_about(people, _column(rows, "people_low"), _column(rows, "people_high"))
        axes.barh(range(len(rows)), people, xerr=errors, color=SERIES[4], error_kw={"lw": 0.7})
        axes.plot(_column(rows, "model"), range(len(rows)), "o", color=INK, mfc="white", ms=4)
        return figure
    groups = _grouped(fit.rows(), "scene", "candidate")
    shares = {title: {row["word"]: row["people"] for row in rows} for title, rows in groups.items()}
    figure, panels = _word_bars(shares, "People (bars) and model (dots)")
    for axes, rows in zip(panels, groups.values(), strict=True):
        places = range(len(rows))
        axes.vlines(places, _column(rows, "people_low"), _column(rows, "people_high"), INK, lw=0.7)
        axes.plot(
            places, _column(rows, "model"), "o", color=INK, mfc="white", ms=3.5, clip_on=False
        )
    return figure


def words_by_candidate(explanations: Explanations) -> Picture:
    shares: dict[str, dict[str, float]] = {}
    for each in explanations:
        for cause in each.causes:
            scene = f", {each.title}" if len(explanations) > 1 else ""
            candidate = cause.judgement.candidate
            title = (mention(candidate).item if candidate.label else candidate.name) + scene
            shares[f"{cause.candidate}{scene}" if title in shares else title] = cause.said
    if not shares:
        raise InputError("There is no candidate to plot.")
    return _word_bars(shares, "Word choice")[0]


def distributions(predictions: Predictions) -> Picture:
    """Bars for outcomes that are true or false, and a histogram for each number."""
    if not len(predictions):
        raise InputError("There is no target to plot.")
    if all(each.values.dtype == bool for each in predictions):
        shown = predictions.items[:_MOST_ROWS]
        names = [f"{each.target}, {each.scene}" for each in shown]
        figure, axes = _listing(names, "Probability", len(predictions))
        axes.barh(range(len(shown)), [each.mean for each in shown], color=SERIES[0])
        axes.set_xlim(0, 1)
        return figure
    figure, panels = _grid(len(predictions), 2.6, 1.7, 3)
    titles = _panel_titles((f"{each.target}, {each.scene}" for each in predictions), 36)
    for axes, title, each in zip(panels, titles, predictions, strict=True):
        values = each.values[np.isfinite(each.values)].astype(float)
        axes.hist(
            values, bins=40, weights=np.full(len(values), 1 / len(each.values)), color=SERIES[0]
        )
        axes.set_title(title, size=8, pad=2)
    figure.supxlabel("The outcome's value", size=9)
    figure.supylabel("Share of samples", size=9)
    return figure


def held_out(comparison: Comparison) -> Picture:
    models = dict(list(comparison.models.items())[:_MOST_ROWS])
    label = "r: each held-out split (dots), their median (bar), in sample (diamond)"
    figure, axes = _listing(list(models), label, len(comparison.models))
    figure.set_size_inches(6.4, 1.1 + 0.4 * len(models))
    for place, each in enumerate(models.values()):
        if each.held_out:
            scores = each.held_out.scores[:, 0]
            jitter = (np.arange(len(scores)) * 0.618 % 1 - 0.5) * 0.45
            axes.plot(scores, place + jitter, ".", color=BLUE, alpha=0.35, ms=4, mew=0)
            axes.vlines(each.held_out.r, place - 0.33, place + 0.33, INK, lw=1.8, zorder=3)
        axes.plot(each.score.r, place, "D", color=ORANGE, mec=INK, mew=0.5, ms=5, zorder=4)
    if not math.isnan(comparison.ceiling.r):
        axes.axvline(comparison.ceiling.r, color=MUTED, ls="--", lw=0.8)
        axes.text(
            comparison.ceiling.r, -0.6, "ceiling", ha="center", va="bottom", color=INK, size=8
        )
    return figure


def against_ratings(scores: Scores) -> Picture:
    figure, panels = _grid(len(scores.measures), 2.3, 2.2, 3, sharey=True)
    rows = scores.answers
    people = _column(rows, "mean")
    errors = np.nan_to_num(1.96 * _column(rows, "sd") / np.sqrt(_column(rows, "n")))
    for axes, measure in zip(panels, (row["measure"] for row in scores.measures), strict=True):
        own = _column(rows, measure)
        finite = np.isfinite(own)
        axes.errorbar(
            own[finite],
            people[finite],
            errors[finite],
            fmt="o",
            color=BLUE,
            ms=3,
            elinewidth=0.5,
            alpha=0.8,
        )
        r = correlation(own[finite], people[finite])
        lost = np.count_nonzero(~finite)
        axes.set_xlabel(measure + f"\n({lost} not finite)" * bool(lost))
        axes.set_title("" if math.isnan(r) else f"r = {r:.2f}", size=9)
    figure.supylabel("Mean rating, with 95% intervals", size=9)
    return figure


def ranked(ranking: Ranking) -> Picture:
    rows = ranking.rows()[:_MOST_ROWS]
    shown = ranking.items[:_MOST_ROWS]
    is_known = all(each.probability is None and not each.is_undecided for each in shown)
    names = _short(
        (f"{each.label or each.candidate} = {number_text(each.value)}" for each in shown),
        40 if is_known else 22,
    )
    for place, each in enumerate(shown):
        if each.probability is not None:
            names[place] += f" (unobserved, {each.probability:.0%})"
        elif each.is_undecided:
            names[place] += " (undecided)"
    figure, axes = _listing(
        names,
        f"Pertinence: {ranking.measures[0]}",
        len(ranking),
    )
    scores = _column(rows, "score")
    axes.barh(range(len(rows)), np.where(np.isfinite(scores), scores, 0), color=BLUE)
    for place in np.flatnonzero(~np.isfinite(scores)).tolist():
        axes.text(
            0, place, " undefined" if np.isnan(scores[place]) else f" {scores[place]}", va="center"
        )
    return figure


def verbs_along_scale(result: Any) -> Picture:
    used = {each.verb: each for each in result if each.uses}
    evaluation = getattr(result, "evaluation", None)
    verbs = (
        [used[name] for name in evaluation.scale]
        if evaluation
        else sorted(used.values(), key=lambda v: -v.uses)
    )
    total = len(verbs)
    verbs = verbs[:_MOST_ROWS]
    if not evaluation:
        verbs.sort(key=lambda each: each.external)
    figure, axes = _listing(
        [each.verb for each in verbs], "Likelihood of external causation", total
    )
    for name, colour, marker in zip(
        ("internal", "unspecified", "external"), (ORANGE, MUTED, BLUE), "s^o", strict=True
    ):
        places = [place for place, each in enumerate(verbs) if each.event_class == name]
        if rows := [verbs[place].row() for place in places]:
            middle = _column(rows, "external")
            errors = _bars_about(middle, _column(rows, "low"), _column(rows, "high"))
            axes.errorbar(
                middle,
                places,
                xerr=errors,
                fmt=marker,
                color=colour,
                ms=4,
                elinewidth=0.9,
                label=name,
            )
    axes.set_xlim(-0.02, 1.02)
    axes.grid(axis="y", lw=0.3, alpha=0.5)
    figure.legend(loc="outside upper center", ncols=3)
    if evaluation:
        axes.set_ylabel(
            textwrap.fill(
                f"The scale, most spontaneous at the top (rho = {evaluation.rho:.2f})", 60
            )
        )
    return figure


def across_studies(result: Benchmark) -> Picture:
    if not result.ceiling.sources:
        raise InputError("The plot shows ratings, and these studies have none. Write a table.")
    shown = (result.ceiling, result.published, *result.measures)
    label = "r with people: each source (dots), their mean (bar), held out (diamond)"
    figure, axes = _listing([each.name for each in shown], label, len(shown))
    figure.set_size_inches(6.8, 1.1 + 0.32 * len(shown))
    for place, each in enumerate(shown):
        values = np.array(list(each.sources.values()))
        jitter = (np.arange(len(values)) * 0.618 % 1 - 0.5) * 0.45
        axes.plot(values, place + jitter, ".", color=MUTED if place < 2 else BLUE, alpha=0.6, mew=0)
        axes.vlines(each.mean, place - 0.35, place + 0.35, INK, lw=1.8, zorder=3)
        if each.variants:
            axes.plot(
                each.held_out_mean, place, "D", color=ORANGE, mec=INK, mew=0.5, ms=5, zorder=4
            )
    axes.grid(axis="x", lw=0.3, alpha=0.5)
    return figure


PLOTS: dict[type[Result], dict[str, Callable[[Any], Picture]]] = {
    Fit: {"scatter": against_people, "bars": bars_by_scene},
    Benchmark: {"sources": across_studies},
    Comparison: {"held-out": held_out},
    Scores: {"scatter": against_ratings},
    Ranking: {"bars": ranked},
    Predictions: {"distributions": distributions},
    Explanations: {"bars": words_by_candidate},
    VerbFit: {"scale": verbs_along_scale},
    Entries: {"scale": verbs_along_scale},
}
