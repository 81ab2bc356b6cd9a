"""A speaker: a lexicon, a way to choose among its words, and a fixed context of scenes."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from propter._io.bundled import FOLDERS
from propter._io.documents.entries import open_source, require_kind
from propter._io.documents.schema import AnyCase, Name, Schema, validated
from propter._io.documents.tree import Document, KeyPath, field_name, write_yaml
from propter._io.files import Location, bundled
from propter._support import defaults
from propter._support.arguments import checked
from propter._support.arrays import Array
from propter._support.errors import InputError, suggest
from propter.core.measuring import MOST_NOISE, Aspects
from propter.language.lexicon import Lexicon, lexicon_problems
from propter.language.lexicon_files import lexicon_in, load_lexicon
from propter.language.rsa import Reasoning, Rule, reason

Method = Literal["grid", "likelihood"]
Total = Annotated[float, Field(ge=0)]


class Speaker(Schema):
    """`context[k][word]` is the sum, over the context's scenes, that listener k divides by."""

    version: Literal[1] = 1
    name: Name = "speaker"
    description: str | None = None
    rule: Annotated[Rule, AnyCase] = "power"
    depth: Annotated[int, Field(ge=0, le=100)] = 2
    optimality: Annotated[float, Field(gt=0, le=1e6)] = 1.5
    lapse: Annotated[float, Field(ge=0, le=1)] = 0.0
    noise: Annotated[float, Field(ge=0, le=MOST_NOISE)] = defaults.NOISE
    parameters: dict[Name, float] = Field(default_factory=dict)
    costs: dict[Name, float] = Field(default_factory=dict)
    context: tuple[dict[Name, Total], ...] = ()
    method: Annotated[Method, AnyCase] = Field(
        default="likelihood", description="How `fit` fits it."
    )
    free_noise: bool = Field(default=True, description="Whether `fit` fits the noise level.")
    context_of: Annotated[Literal["all", "rated"], AnyCase] = Field(
        default="all", description="Which of a study's scenes `fit` takes as the context."
    )
    for_models: Name | None = Field(
        default=None, description="A bundled speaker who speaks in its place about causal models."
    )
    lexicon: Lexicon

    @property
    def words(self) -> list[str]:
        return list(self.lexicon.words)

    def meanings(self, candidates: Sequence[Aspects]) -> Array:
        """Candidate x word, for all the candidates of one scene."""
        aspects = {
            name: np.array([each.findings[name].value for each in candidates], float)
            for name in self.lexicon.aspects
        }
        gaps = np.flatnonzero(np.isnan(list(aspects.values())).any(axis=0))
        if gaps.size:
            undecided = candidates[gaps[0]]
            raise InputError(
                f"In {undecided.scene}, the part of {undecided.candidate} is undecided, so "
                "a speaker has no word for it. Give more evidence, or use `explain`."
            )
        return self.meanings_of(aspects, len(candidates))

    def meanings_of(self, aspects: Mapping[str, Array], count: int) -> Array:
        """Candidate x word, for so many candidates."""
        return np.stack(self.lexicon.meanings(aspects, self.parameters, np.ones(count)), axis=-1)

    def reason(self, meanings: Array, prior: ArrayLike | None = None) -> Reasoning:
        """Reason about each row of meanings on its own, against the fixed context."""
        context = [[level[word] for word in self.words] for level in self.context] or None
        return self.reason_within(meanings, self.optimality, prior, context)

    def imagined(self, meanings: Array) -> Array:
        """P(word) from the speaker whom this speaker's listener has in mind: one level down."""
        return self.reason(meanings).speakers[max(self.depth - 2, 0)]

    def imagined_total(self, word: str) -> float:
        """The sum of `imagined` over the context's scenes."""
        return self.context[-1][word] if self.depth > 1 else 1.0

    def with_context(self, reasoning: Reasoning) -> "Speaker":
        sums = (level.ravel().tolist() for level in reasoning.context)
        context = tuple(dict(zip(self.words, level, strict=True)) for level in sums)
        return self.model_copy(update={"context": context})

    def dump(self, path: Path) -> None:
        """Write the speaker with its whole lexicon, so that the file stands alone."""
        lexicon = self.lexicon.model_dump(mode="json", exclude_defaults=True)
        write_yaml(self.model_dump(mode="json", exclude_none=True) | {"lexicon": lexicon}, path)

    def reason_within(
        self,
        meanings: Array,
        optimality: ArrayLike,
        prior: ArrayLike | None = None,
        context: Sequence[ArrayLike] | None = None,
        lapse: Array | None = None,
    ) -> Reasoning:
        """Reason with the rows of meanings as each other's context, unless one is given."""
        costs = [self.costs.get(word, 0.0) for word in self.words]
        reasoning = reason(
            meanings,
            optimality,
            depth=self.depth,
            rule=self.rule,
            costs=costs,
            prior=prior,
            context=context,
        )
        if lapse is not None or self.lapse:
            guess = self.lapse if lapse is None else lapse
            chosen = reasoning.speakers[-1]
            reasoning.speakers[-1] = chosen + guess * (1 / len(costs) - chosen)
        return reasoning


def _problems(speaker: Speaker) -> Iterator[tuple[KeyPath, str]]:
    for steps, message in lexicon_problems(speaker.lexicon):
        yield ("lexicon", *steps), message
    named: Mapping[str, tuple[Mapping[str, float], Sequence[str]]] = {
        "parameters": (speaker.parameters, list(speaker.lexicon.parameters)),
        "costs": (speaker.costs, speaker.words),
    }
    for key, (given, known) in named.items():
        for name in given.keys() - set(known):
            yield (key, name), f"the lexicon has no {name!r}. {suggest(name, known)}"
    known_speakers = bundled(FOLDERS["speaker"])
    if speaker.for_models and speaker.for_models not in known_speakers:
        hint = suggest(speaker.for_models, known_speakers)
        yield ("for_models",), f"there is no bundled speaker {speaker.for_models!r}. {hint}"
    levels = [set(level) for level in speaker.context]
    if levels and levels != [set(speaker.words)] * speaker.depth:
        wanted = f"{speaker.depth} level(s), each with a sum for every word"
        yield ("context",), f"the context needs {wanted}. Remove it, or fit the speaker again."


def _with_lexicon(document: Document, folder: Path) -> None:
    """Replace a lexicon's name by the lexicon. A file is looked for beside the speaker's."""
    for key, value in document.content.items():
        if field_name(key) == "lexicon" and isinstance(value, str):
            document.content[key] = load_lexicon(value, folder)


@checked
def load_speaker(source: Location | Speaker = defaults.SPEAKER) -> Speaker:
    """Read a speaker file or a lexicon file, or a bundled speaker by name.

    Parameters
    ----------
    source
        A path, a bundled name, or a speaker, which is returned as it is.

    Returns
    -------
    Speaker

    Examples
    --------
    >>> load_speaker("paper").parameters
    {'rho': 0.5, 'sigma': 0.4}
    """
    if isinstance(source, Speaker):
        return source
    document = open_source(source, "speaker", FOLDERS["speaker"])
    require_kind(document, "speaker", "lexicon")
    path = Path(document.source)
    if isinstance(document.content, dict):
        if "words" in map(field_name, document.content):
            return Speaker(name=path.stem, lexicon=lexicon_in(document, path.parent))
        _with_lexicon(document, path.parent)
    speaker = validated(Speaker, document)
    for steps, message in _problems(speaker):
        document.report(steps, message)
    document.raise_problems()
    return speaker
