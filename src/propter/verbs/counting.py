"""`verbs count`: causative, anticausative and passive uses of each verb."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import polars as pl

from propter._io.files import Location
from propter._support import progress
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError, choose
from propter._support.workers import Workers, jobs_in_flight, local_processes, run_jobs
from propter.verbs.alternation import alternating_verbs
from propter.verbs.corpus.alignment import BETWEEN_SPACES, WORDS_AND_MARKS
from propter.verbs.corpus.checkpoints import checkpoints
from propter.verbs.corpus.parsing import default_model, require_model
from propter.verbs.corpus.pieces import CorpusFile, CorpusSource, Piece, corpus_files
from propter.verbs.counts import Counts
from propter.verbs.extraction import Found, Job, Plan, Translated, extract
from propter.verbs.lexicon import alternating
from propter.verbs.names import VerbList, read_verbs
from propter.verbs.parallel import Text, aligned, parallel_jobs, require_equal_lengths
from propter.verbs.uses import DOUBTFUL, LEFT_OUT

ByLanguage = str | Iterable[str] | Mapping[str, Location]
"""`LANGUAGE=VALUE` texts, or a mapping."""

_PIECES_BETWEEN_MERGES = 8


def _by_language(given: ByLanguage, usual: str | None) -> dict[str, str]:
    """A bare value is for the `usual` language or, with none, is itself a language."""
    if isinstance(given, Mapping):
        return {language: str(value) for language, value in given.items()}
    by_language = {}
    for text in map(str, as_list(given)):
        language, equals, value = text.partition("=")
        if usual and not equals:
            by_language[usual] = text
        else:
            by_language[language.lower()] = value
    return by_language


def _text(language: str, corpus: CorpusSource) -> Text:
    return Text(language, [CorpusFile(path) for path in corpus_files(corpus)])


def _translations(source: Text, given: ByLanguage) -> list[Text]:
    targets = []
    for language, path in _by_language(given, None).items():
        if not path and not all(language in file.columns for file in source.files):
            raise InputError(
                f"`translation={language}`: the corpus has no column of that name. "
                "Name the language and its file, as in `translation=de=FILE`."
            )
        if language == source.language or not language.isidentifier():
            raise InputError(
                f"`translation=`: {language!r} is no other language. Use a code such as de."
            )
        targets.append(_text(language, path) if path else Text(language, source.files))
    return targets


@checked
def count(
    corpus: CorpusSource,
    *,
    verbs: VerbList | None = None,
    language: str = "en",
    model: ByLanguage = (),
    translation: ByLanguage = (),
    alignment: ByLanguage = (),
    verb_links_only: bool = False,
    keep: str | Iterable[str] = (),
    drop: str | Iterable[str] = (),
    concordance: bool = False,
    cache: Location | None = None,
    workers: Workers = None,
) -> Counts:
    """Count the listed verbs, or every verb, in CoNLL-U or raw text.

    Parameters
    ----------
    corpus : path or iterable of paths
        CoNLL-U or text files, compressed or not, or folders of them.
    verbs : path or iterable of str, optional
        The verbs to count, such as "melt", "wake up" or "learn/teach", or a file that lists them.
    language : str
        The code of the corpus's language.
    model : str, "LANGUAGE=MODEL" texts or mapping
        The name or folder of the spaCy model for raw text. By default, the language's small one.
    translation : "LANGUAGE=FILE" texts or mapping
        The corpus in other languages, segment for segment. A bare language names a TSV's column.
    alignment : str, "LANGUAGE=FILE" texts or mapping
        Word links in Pharaoh format; a bare file is for the first translation. Else eflomal aligns.
    verb_links_only : bool
        Count a translated use only if the two verbs themselves are linked.
    keep : str or iterable of str
        Also count "subjectless" or "moved" uses, which the paper leaves out.
    drop : str or iterable of str
        Leave out "clausal", "particle", "stative" or "object_drop" uses.
    concordance : bool
        Also keep each counted use with its file, line and sentence.
    cache : path, optional
        A folder in which to keep parses and alignments for later runs.
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. By default every
        core, or one for a short text.

    Returns
    -------
    Counts
        Each verb's causative, anticausative and passive uses, and whether it alternates. With
        translations, a count for each combination of forms.
    """
    source = _text(language.lower(), corpus)
    targets = _translations(source, translation)
    given = _by_language(alignment, targets[0].language if targets else "?")
    strays = given.keys() - {target.language for target in targets}
    if strays:
        raise InputError(
            f"`alignment=`: there is no `translation=` for {', '.join(strays)}. Add one."
        )
    alignments = {name: _text(name, path) for name, path in given.items()}

    kept = {choose("kind of use to keep", name, LEFT_OUT) for name in as_list(keep)}
    dropped = [choose("kind of use to drop", name, DOUBTFUL) for name in as_list(drop)]
    named = _by_language(model, source.language)
    raw = [text.language for text in (source, *targets) if not text.is_parsed]
    splitting = {
        target.language: BETWEEN_SPACES if target.language in given else WORDS_AND_MARKS
        for target in targets
    }
    plan = Plan(
        source.language,
        {each: named.get(each, default_model(each)) for each in raw},
        None if verbs is None else tuple(read_verbs(verbs)),
        (*(name for name in LEFT_OUT if name not in kept), *dropped),
        concordance,
        splitting=splitting,
        verb_links_only=verb_links_only,
    )
    for name in plan.models.values():
        require_model(name)
    length = require_equal_lengths(source, [*targets, *alignments.values()]) if targets else 0

    run = [plan, *(part for text in (source, *targets) for part in text.identity)]
    is_slow = raw or len(alignments) < len(targets)
    size = sum(file.size for file in source.files)
    with checkpoints(run, cache) if is_slow else nullcontext() as saved:
        plan = replace(plan, checkpoints=saved)
        for target in targets:
            if saved and length and target.language not in alignments:
                alignments[target.language] = aligned(source, target, saved)
        with progress.task("Counting verbs", size) as task:
            pieces = (piece for file in source.files for piece in file.pieces(plan.language, task))
            jobs: Iterable[Job]
            if not targets:
                jobs = (Job(plan, piece, {}) for piece in pieces)
            elif length:
                jobs = parallel_jobs(plan, source, targets, alignments, length, task)
            else:
                jobs = ()
            # Parsing holds Python's lock and needs processes, which a short text is not worth.
            local = local_processes if raw else ThreadPoolExecutor
            if workers is None and size < 100_000:
                workers = 1
            found = run_jobs(
                extract, jobs, workers, None, local=local, in_flight=jobs_in_flight(workers)
            )
            return _combined(found, plan, [target.language for target in targets])


def _merged(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by(pl.exclude("n")).agg(pl.sum("n"))


def _combined(results: Iterator[Found], plan: Plan, languages: Sequence[str]) -> Counts:
    nothing = Piece(True, [])
    empty = extract(Job(plan, nothing, dict.fromkeys(languages, Translated(nothing, []))))
    words = 0
    tallies = [empty.tally]
    arguments = [empty.arguments]
    lines = [empty.concordance]
    for found in results:
        words += found.words
        tallies.append(found.tally)
        arguments.append(found.arguments)
        lines.append(found.concordance)
        if len(tallies) > _PIECES_BETWEEN_MERGES:
            tallies = [_merged(tallies)]
            arguments = [_merged(arguments)]
    tally = _merged(tallies).sort(pl.exclude("n"))
    totals = tally.group_by("verb").agg(pl.sum("n")).sort("n", "verb", descending=[True, False])
    concordance = None
    if plan.concordance:
        concordance = pl.concat(frame for frame in lines if frame is not None)
    return Counts(
        plan.verbs or totals["verb"].to_list(),
        tally,
        alternating_verbs(_merged(arguments), alternating() if plan.language == "en" else ()),
        words=words,
        concordance=concordance,
    )
