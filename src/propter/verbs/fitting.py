"""`verbs fit`: each verb's likelihood of external causation, from its counts."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from propter._io.results import ResultList, Row, format_rows
from propter._io.tables.reading import TableSource
from propter._support.arguments import as_list, checked
from propter._support.arrays import Array
from propter._support.defaults import PLOTTED_FORMATS
from propter._support.errors import InputError, choose, require_between
from propter.verbs.counts import Counts, read_counts
from propter.verbs.estimates import Verb, by_genres, by_mixture, estimated
from propter.verbs.estimators.genres import GenreModel
from propter.verbs.estimators.mixture import Mixture, Support, class_support
from propter.verbs.estimators.network import fit_network
from propter.verbs.evaluation import Evaluation, evaluate, read_scale
from propter.verbs.forms import ANTICAUSATIVE, FORMS, REFLEXIVE
from propter.verbs.names import VerbList

ESTIMATORS = ("default", "paper")

_SURE_ENOUGH = 0.6


@dataclass(frozen=True)
class VerbFit(ResultList[Verb]):
    """`supported` is how many classes held-out verbs support, by the default estimator."""

    formats = PLOTTED_FORMATS

    estimator: str
    supported: int | None
    support: tuple[Support, ...]
    evaluation: Evaluation | None

    def rows(self) -> list[Row]:
        rows = [each.row() for each in self]
        filled = [
            key
            for key in rows[0]
            if key in ("class", "external") or any(r[key] is not None for r in rows)
        ]
        return [{key: row[key] for key in filled} for row in rows]

    def document(self) -> Any:
        return {
            "estimator": self.estimator,
            "verbs": self.rows(),
            "classes_supported": self.supported,
            "class_support": [each._asdict() for each in self.support],
            "evaluation": asdict(self.evaluation) if self.evaluation else None,
        }

    def __str__(self) -> str:
        rows = self.rows()
        unsure = [row for row in rows if (row["class_probability"] or 1) < _SURE_ENOUGH]
        for row in unsure:
            row["class"] += "?"
        parts = [format_rows(rows)]
        if unsure:
            parts.append("A question mark says that the counts are too few to tell the class.")
        if self.supported:
            gains = ", ".join(
                f"{size}: {gain:+.3f} ±{error:.3f}" for size, gain, error in self.support[1:]
            )
            noun = "classes" if self.supported > 1 else "class"
            parts.append(
                f"Held-out verbs support {self.supported} {noun}. "
                f"Gain in log likelihood a verb over one class: {gains}."
            )
        if self.evaluation:
            parts.append(str(self.evaluation))
        return "\n\n".join(parts)


def _table(counts: Counts, monolingual: bool) -> tuple[Array, NDArray[np.intp]]:
    """Verb x cell counts, and each cell's forms. Reflexive is a form only in translations."""
    tally = counts.tally
    place = {verb: index for index, verb in enumerate(counts.verbs)}
    columns = ["form"]
    if not monolingual:
        columns += [f"{language}_form" for language in counts.languages]
    forms = tally.select(pl.col(columns).to_physical()).to_numpy().astype(np.intp)
    forms[forms[:, 0] == REFLEXIVE, 0] = ANTICAUSATIVE
    cells, cell = np.unique(forms, axis=0, return_inverse=True)
    table = np.zeros((len(place), len(cells)))
    verb = np.array([place[name] for name in tally["verb"]])
    np.add.at(table, (verb, cell.ravel()), tally["n"].to_numpy())
    return table, cells


@checked
def fit(
    counts: "TableSource | Counts",
    *,
    estimator: str = "default",
    classes: int = 2,
    monolingual: bool = False,
    scale: VerbList | None = None,
    cut: str | Iterable[str] = (),
    seed: int = 0,
) -> VerbFit:
    """Estimate each verb's class and likelihood of external causation.

    Parameters
    ----------
    counts : Counts, path, frame or list of dicts
        What `count` gives, or a table of verb, causative, anticausative and passive.
        With a `genre` column, the default estimator gives each verb's rate in an average genre.
    estimator : {"default", "paper"}
        A mixture in which each verb has one class, or the network of Samardžić and Merlo (2014),
        in which each use has.
    classes : {2, 3}
        Internal and external; 3 adds a cause-unspecified class between them.
    monolingual : bool
        Ignore the translations in counts from parallel text.
    scale : "haspelmath", path or iterable of str, optional
        Verbs from the most spontaneous on, to evaluate the classes against.
    cut : str or iterable of str
        The scale's last verb in each class but the last. By default, the paper's cuts for
        Haspelmath's scale, and even ones for any other.
    seed : int
        Seeds the paper estimator's starts and the evaluation's permutations.

    Returns
    -------
    VerbFit
        A sequence of verbs, each with its `event_class` and `external`, and from the default
        estimator a 95% interval. With a `scale`, it also has an `evaluation`.

    Examples
    --------
    >>> counts = [
    ...     {"verb": "melt", "causative": 5, "anticausative": 42, "passive": 2},
    ...     {"verb": "fill", "causative": 254, "anticausative": 17, "passive": 156},
    ... ]
    >>> [(each.verb, each.event_class) for each in fit(counts)]
    [('melt', 'internal'), ('fill', 'external')]
    """
    estimator = choose("estimator", estimator, ESTIMATORS)
    require_between("`classes=`", classes, 2, 3)
    ordered = [] if scale is None else read_scale(scale)
    counts = read_counts(counts).pooled(ordered)
    if not counts.tally["n"].sum():
        raise InputError("The counts hold no use of any verb. Count a larger corpus.")
    table, cells = _table(counts, monolingual)
    totals = table.sum(axis=1)
    supported = None
    support = list[Support]()
    if estimator == "paper":
        weights = np.array([counts.weights.get(verb, 1.0) for verb in counts.verbs])
        rng = np.random.default_rng(abs(seed))
        fitted = fit_network(table * weights[:, None], cells, classes, rng)
        means = fitted.classes @ np.linspace(0, 1, classes)
        rates = [(mean, None, None) for mean in means.tolist()]
        verbs = estimated(counts.verbs, fitted.classes, rates, totals.astype(int).tolist())
    elif len(counts.genres) > 1:
        by_genre = counts.genre_table()
        model = GenreModel.fit(by_genre)
        uses = model.balanced(by_genre).round(1)
        chances = (
            model.majorities(by_genre) if classes == 2 else Mixture.fit(uses, classes).classes(uses)
        )
        verbs = by_genres(model, counts.verbs, by_genre, chances)
        supported, support = class_support(uses)
    else:
        # Each language has an equal say in a use, which stays one use.
        uses = table @ np.eye(len(FORMS))[cells].mean(axis=1)
        if not uses[:, REFLEXIVE].any():
            uses = uses[:, :REFLEXIVE]
        mixture = Mixture.fit(uses, classes)
        verbs = by_mixture(mixture, counts.verbs, uses, mixture.classes(uses))
        supported, support = class_support(uses)
    if counts.alternating is not None:
        verbs = [replace(each, alternates=each.verb in counts.alternating) for each in verbs]
    verbs = [each if each.uses else Verb(each.verb) for each in verbs]
    evaluation = None if scale is None else evaluate(verbs, ordered, classes, as_list(cut), seed)
    return VerbFit(tuple(verbs), estimator, supported, tuple(support), evaluation)
