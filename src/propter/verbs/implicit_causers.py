"""`verbs implicit`: sentences that describe a probably caused event and name no causer."""

import re
from dataclasses import dataclass

from propter._io.results import ResultList, Row
from propter._support.arguments import checked
from propter._support.errors import require_between
from propter._support.workers import Workers
from propter.verbs.corpus.pieces import CorpusSource
from propter.verbs.counting import ByLanguage, count
from propter.verbs.lexicon import entry_for, show

_GIVES_A_CAUSE = re.compile(r"\b(because|(due|owing|thanks) to|as a result of)\b", re.IGNORECASE)


@dataclass(frozen=True)
class ImplicitCauser:
    verb: str
    form: str
    external: float
    file: str
    line: int
    sentence: str


class ImplicitCausers(ResultList[ImplicitCauser]):
    def rows(self) -> list[Row]:
        return [vars(each) for each in self]

    def __str__(self) -> str:
        lines = (
            f"{use.file}:{use.line}  {use.verb} ({use.external:.2f})  {use.sentence}"
            for use in self
        )
        return "\n".join(lines) or "No sentence leaves a likely causer unnamed."


@checked
def implicit(
    corpus: CorpusSource,
    *,
    threshold: float = 0.5,
    model: ByLanguage = (),
    workers: Workers = None,
) -> ImplicitCausers:
    """List, in English text, the agentless passives and the anticausatives of external verbs.

    A sentence that gives a cause, as with "because" or "due to", is left out.

    Parameters
    ----------
    corpus : path or iterable of paths
        English CoNLL-U or text files, compressed or not, or folders of them.
    threshold : float
        The least likelihood of external causation, from 0 to 1, in the bundled lexicon.
    model : str, optional
        The name or folder of the spaCy model for raw text. "en_core_web_sm" by default.
    workers : int, str or Executor, optional
        A number of local workers, a Dask scheduler's address or an executor. By default every
        core, or one for a short text.

    Returns
    -------
    ImplicitCausers
        A sequence of uses, each with its `verb`, `form`, `external`, `file`, `line` and `sentence`.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> tree = "1 Shops shop NOUN _ _ 2 nsubj _ _\\n2 closed close VERB _ _ 0 root _ _\\n"
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "shops.conllu")
    ...     _ = path.write_text(tree.replace(" ", "\\t"))
    ...     [use.verb for use in implicit(path)]
    ['close']
    """
    require_between("`threshold=`", threshold, 0, 1)
    uses = count(
        corpus, language="en", drop="subjectless", model=model, concordance=True, workers=workers
    ).concordance
    assert uses is not None
    names = uses["verb"].unique().to_list()
    looked_up = show((entry_for(name) or {"verb": name})["verb"] for name in names)
    lexicon = dict(zip(names, looked_up, strict=True))
    found = []
    for use in uses.iter_rows(named=True):
        entry = lexicon[use["verb"]]
        sentence = use["left"] + use["word"] + use["right"]
        # An intransitive hides a causer only if the verb alternates: "she ate" does not.
        is_bare = use["form"] != "causative" and entry.alternates
        hides = not use["agent"] if use["form"] == "passive" else is_bare
        is_external = entry.external is not None and entry.external >= threshold
        if hides and is_external and not _GIVES_A_CAUSE.search(sentence):
            place = (use["file"], use["line"], sentence.strip())
            found.append(ImplicitCauser(use["verb"], use["form"], entry.external or 0.0, *place))
    return ImplicitCausers(tuple(found))
