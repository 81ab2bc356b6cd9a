import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import App, Parameter

import propter
from propter._io.files import check_output
from propter._support.defaults import PLOTTED_FORMATS, TABLE_FORMATS
from propter._support.errors import InputError
from propter.cli.options import PRINT, Cluster, Output, Seed, WorkerCount, repeatable

if TYPE_CHECKING:
    from propter.verbs.counts import Counts

verbs = App(name="verbs", help="Learn from corpora which verbs describe externally caused events.")

Corpus = Annotated[
    list[Path], Parameter(help="CoNLL-U or text files, compressed or not, or folders.")
]


Models = Annotated[
    tuple[str, ...], repeatable("A spaCy model's name or folder, or LANGUAGE=MODEL.")
]


@verbs.command(sort_key=0)
def count(
    corpus: Corpus,
    /,
    *,
    verbs: Annotated[Path | None, Parameter(help="A list of verbs; every verb by default.")] = None,
    language: Annotated[
        str | None, Parameter(help="Such as de; told from the text by default.")
    ] = None,
    by_genre: Annotated[bool, Parameter(help="Each file or folder given is a genre.")] = False,
    model: Models = (),
    translation: Annotated[
        tuple[str, ...], repeatable("LANGUAGE=FILE, or a TSV corpus's column.")
    ] = (),
    alignment: Annotated[tuple[str, ...], repeatable("A Pharaoh file, or LANGUAGE=FILE.")] = (),
    rules: Annotated[Literal["default", "paper"], Parameter(help="Which uses count.")] = "default",
    verb_links_only: Annotated[
        bool | None, Parameter(help="The two verbs must align, as by the default rules.")
    ] = None,
    keep: Annotated[tuple[str, ...], repeatable("Also count a kind of use, such as clausal.")] = (),
    drop: Annotated[
        tuple[str, ...],
        repeatable("Leave out subjectless, moved, particle, stative or object-drop."),
    ] = (),
    concordance: Annotated[Path | None, Parameter(help="Write each use's sentence here.")] = None,
    all_tokens: Annotated[
        bool, Parameter(help="The concordance also has what is left out.")
    ] = False,
    corrections: Annotated[Path | None, Parameter(help="Corrected rows of a concordance.")] = None,
    cache: Annotated[Path | None, Parameter(help="Keep parses and alignments here.")] = None,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    output: Output = PRINT,
) -> None:
    """Count each verb's causative, anticausative and passive uses."""

    def compute() -> "Counts":
        counts = propter.verbs.count(
            corpus,
            verbs=verbs,
            language=language,
            by_genre=by_genre,
            rules=rules,
            all_tokens=all_tokens,
            corrections=corrections,
            model=model,
            translation=translation,
            alignment=alignment,
            verb_links_only=verb_links_only,
            keep=keep,
            drop=drop,
            concordance=bool(concordance),
            cache=cache,
            workers=cluster or workers,
        )
        if concordance:
            counts.write_concordance(concordance, force=output.force)
        return counts

    if concordance:
        check_output(concordance, TABLE_FORMATS, output.force)
    elif all_tokens:
        raise InputError("`all_tokens=` adds to a concordance. Name one with `concordance=`.")
    counts = output.compute(compute, TABLE_FORMATS)
    output.show(counts)
    if output.json or output.output:
        print(counts.account(), file=sys.stderr)


@verbs.command(sort_key=1)
def fit(
    counts: Annotated[Path, Parameter(help="A table from `verbs count`.")],
    /,
    *,
    estimator: Literal["default", "paper"] = "default",
    classes: Annotated[int, Parameter(help="2, or 3 with a cause-unspecified class.")] = 2,
    monolingual: Annotated[bool, Parameter(help="Ignore the translations.")] = False,
    scale: Annotated[str | None, Parameter(help="Evaluate against haspelmath, or a file.")] = None,
    cut: Annotated[tuple[str, ...], repeatable("The scale's last verb in a class.")] = (),
    seed: Seed = 0,
    output: Output = PRINT,
) -> None:
    """Estimate each verb's class and likelihood of external causation."""
    output.deliver(
        lambda: propter.verbs.fit(
            counts,
            estimator=estimator,
            classes=classes,
            monolingual=monolingual,
            scale=scale,
            cut=cut,
            seed=seed,
        ),
        PLOTTED_FORMATS,
    )


@verbs.command(sort_key=2)
def show(
    verb: Annotated[list[str], Parameter(help='Such as melt, "wake up" or learn/teach.')],
    /,
    *,
    output: Output = PRINT,
) -> None:
    """Look verbs up in the bundled English lexicon."""
    output.deliver(lambda: propter.verbs.show(verb), PLOTTED_FORMATS)


@verbs.command(sort_key=3)
def implicit(
    corpus: Corpus,
    /,
    *,
    threshold: Annotated[
        float, Parameter(help="The least likelihood of external causation.")
    ] = 0.5,
    model: Models = (),
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """List sentences that describe a probably caused event and name no causer."""
    output.deliver(
        lambda: propter.verbs.implicit(corpus, threshold=threshold, model=model, workers=workers)
    )
