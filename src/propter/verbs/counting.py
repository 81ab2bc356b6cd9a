"""`verbs count`: causative, anticausative and passive uses of each verb."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import polars as pl

from propter._io.files import Location
from propter._io.tables.reading import TableSource
from propter._support import progress
from propter._support.arguments import as_list, checked
from propter._support.errors import InputError, choose, some_of
from propter._support.workers import Workers, jobs_in_flight, local_processes, run_jobs
from propter.verbs.combining import combined, with_corrections
from propter.verbs.corpus.alignment import BETWEEN_SPACES, WORDS_AND_MARKS
from propter.verbs.corpus.checkpoints import checkpoints
from propter.verbs.corpus.parsing import default_model, require_model
from propter.verbs.corpus.pieces import CorpusFile, CorpusSource, corpus_files
from propter.verbs.corrections import read_corrections
from propter.verbs.counts import Counts
from propter.verbs.extraction import Found, Job, extract
from propter.verbs.identifying import generic_note, identified, require_language
from propter.verbs.language import language_code
from propter.verbs.names import VerbList, read_verbs
from propter.verbs.parallel import Text, aligned, parallel_jobs, require_equal_lengths
from propter.verbs.sides import Plan
from propter.verbs.uses import OPTIONAL, RULES, Rules

ByLanguage = str | Iterable[str] | Mapping[str, Location]
"""`LANGUAGE=VALUE` texts, or a mapping."""

_WORTH_WORKERS = 100_000  # bytes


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
    return Text(language, [CorpusFile(path) for path in corpus_files(corpus)[0]])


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


def _genres(corpus: CorpusSource) -> dict[str, str]:
    """Each file's genre, which is the name of the file or folder that was given."""
    genres: dict[str, str] = {}
    for given in map(Path, [corpus] if isinstance(corpus, str | os.PathLike) else corpus):
        name = given.resolve().name if given.is_dir() else given.name.split(".")[0]
        genres |= dict.fromkeys(map(str, corpus_files(given)[0]), name)
    if len(set(genres.values())) < 2:
        raise InputError(
            "`by_genre=` needs two genres. Give a file or folder for each, named apart."
        )
    return genres


def _rules(name: str, keep: str | Iterable[str], drop: str | Iterable[str]) -> Rules:
    rules = RULES[choose("set of rules", name, RULES)]
    kept = {choose("kind of use to keep", kind, OPTIONAL) for kind in as_list(keep)}
    dropped = {choose("kind of use to drop", kind, OPTIONAL) for kind in as_list(drop)}
    if kept & dropped:
        raise InputError(f"`keep=` and `drop=` both name {min(kept & dropped)}. Choose one.")
    return replace(rules, left_out=tuple(sorted({*rules.left_out, *dropped} - kept)))


def _skipped_note(skipped: Sequence[Path]) -> str | None:
    names = some_of([path.name for path in skipped])
    return f"Skipped {names}. Name a file to have it read." if skipped else None


def _run(
    jobs: Iterable[Job], reading: progress.Task, is_raw: bool, workers: Workers
) -> Iterator[Found]:
    """Reading runs ahead of the work, so progress is what has been read for finished jobs."""
    read_by: deque[int] = deque()

    def noted() -> Iterator[Job]:
        for job in jobs:
            read_by.append(reading.done)
            yield job

    # Parsing holds Python's lock and needs processes, which a short text is not worth. Threads
    # gain little on trees, for much more memory.
    local = local_processes if is_raw else ThreadPoolExecutor
    if workers is None and (not is_raw or (reading.total or 0) < _WORTH_WORKERS):
        workers = 1
    with progress.task(reading.description, reading.total) as task:
        in_flight = jobs_in_flight(workers)
        for found in run_jobs(extract, noted(), workers, None, local=local, in_flight=in_flight):
            task.done = read_by.popleft()
            yield found


@checked
def count(
    corpus: CorpusSource,
    *,
    verbs: VerbList | None = None,
    language: str | None = None,
    by_genre: bool = False,
    model: ByLanguage = (),
    translation: ByLanguage = (),
    alignment: ByLanguage = (),
    rules: str = "default",
    verb_links_only: bool | None = None,
    keep: str | Iterable[str] = (),
    drop: str | Iterable[str] = (),
    concordance: bool = False,
    all_tokens: bool = False,
    corrections: "TableSource | None" = None,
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
    language : str, optional
        The code of the corpus's language. By default, its commonest words tell.
    by_genre : bool
        Count each file or folder in `corpus` as a genre of its own, which `fit` then models.
    model : str, "LANGUAGE=MODEL" texts or mapping
        The name or folder of the spaCy model for raw text. By default, the language's small one.
    translation : "LANGUAGE=FILE" texts or mapping
        The corpus in other languages, segment for segment. A bare language names a TSV's column.
    alignment : str, "LANGUAGE=FILE" texts or mapping
        Word links in Pharaoh format; a bare file is for the first translation. Else eflomal aligns.
    rules : {"default", "paper"}
        The paper's take only uses whose subject and object stand in the verb's own clause.
    verb_links_only : bool, optional
        Count a translated use only if the two verbs are linked. True but for the paper's rules.
    keep, drop : str or iterable of str
        Count, or leave out, "clausal", "subjectless", "moved", "particle", "stative" or
        "object_drop" uses.
    concordance : bool
        Also keep each counted use with its arguments, sentence and place.
    all_tokens : bool
        Keep the tokens that are left out in the concordance too, each with its reason.
    corrections : path, frame or list of dicts, optional
        Rows of a concordance of this corpus, whose `verb` and `form` replace those found.
    cache : path, optional
        A folder in which to keep parses and alignments for later runs.
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. By default every
        core for raw text, and one for trees.

    Returns
    -------
    Counts
        Each verb's causative, anticausative and passive uses, and whether it alternates. With
        translations, a count for each combination of forms. `left_out` has the other verb
        tokens by reason, and `notes` says how the corpus was read.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> tree = "1 Ice ice NOUN _ _ 2 nsubj _ _\\n2 melted melt VERB _ _ 0 root _ _\\n"
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "ice.conllu")
    ...     _ = path.write_text(tree.replace(" ", "\\t"))
    ...     count(path, language="en").rows()[0]["anticausative"]
    1
    """
    corpus = corpus if isinstance(corpus, str | os.PathLike) else list(corpus)
    paths, skipped = corpus_files(corpus)
    files = [CorpusFile(path) for path in paths]
    code, note = (language_code(language), None) if language else identified(files)
    source = Text(code, files)
    genres = _genres(corpus) if by_genre else {}
    targets = _translations(source, translation)
    if genres and targets:
        raise InputError("`by_genre=` is for one language. Leave it or `translation=` out.")
    for text in (source, *targets):
        require_language(text.files, text.language)
    given = _by_language(alignment, targets[0].language if targets else "?")
    strays = given.keys() - {target.language for target in targets}
    if strays:
        raise InputError(
            f"`alignment=`: there is no `translation=` for {', '.join(strays)}. Add one."
        )
    alignments = {name: _text(name, path) for name, path in given.items()}
    edits = None if corrections is None else read_corrections(corrections, list(map(str, paths)))

    named = _by_language(model, source.language)
    raw = [text.language for text in (source, *targets) if not text.is_parsed]
    chosen = _rules(rules, keep, drop)
    plan = Plan(
        source.language,
        {each: named.get(each, default_model(each)) for each in raw},
        None if verbs is None else tuple(read_verbs(verbs)),
        chosen,
        concordance=concordance or all_tokens or edits is not None,
        all_tokens=all_tokens or edits is not None,
        splitting={
            target.language: BETWEEN_SPACES if target.language in given else WORDS_AND_MARKS
            for target in targets
        },
        verb_links_only=chosen.follows_arguments if verb_links_only is None else verb_links_only,
    )
    for each, name in plan.models.items():
        require_model(name, each)
    length = require_equal_lengths(source, [*targets, *alignments.values()]) if targets else 0

    run = [plan, *(part for text in (source, *targets) for part in text.identity)]
    is_slow = raw or len(alignments) < len(targets)
    reading = progress.Task("Counting verbs", sum(file.size for file in files))
    with checkpoints(run, cache) if is_slow else nullcontext() as saved:
        plan = replace(plan, checkpoints=saved)
        for target in targets:
            if saved and length and target.language not in alignments:
                alignments[target.language] = aligned(source, target, saved)
        jobs: Iterable[Job] = ()
        if not targets:
            pieces = (piece for file in files for piece in file.pieces(plan.language, reading))
            jobs = (Job(plan, piece, {}) for piece in pieces)
        elif length:
            jobs = parallel_jobs(plan, source, targets, alignments, length, reading)
        found = _run(jobs, reading, bool(raw), workers)
        counts = combined(found, plan, [target.language for target in targets], genres)

    if edits is not None:
        counts = with_corrections(counts, edits, plan)
    lines = counts.concordance
    if lines is not None and not all_tokens:
        lines = lines.filter(pl.col("reason").is_null()).drop("reason")
    is_filtered = plan.verbs and plan.language == "en" and not source.is_parsed
    notes = (
        note,
        *(generic_note(text.language) for text in (source, *targets)),
        _skipped_note(skipped),
        None if edits is None else "A deleted row corrects nothing: write 'left out' as its form.",
        "Only lines that may hold a listed verb were parsed." if is_filtered else None,
    )
    return replace(counts, concordance=lines, notes=tuple(filter(None, notes)))
