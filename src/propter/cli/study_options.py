"""The options of commands that read people's responses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from propter.cli.options import repeatable

Responses = Annotated[Path, Parameter(help="A table of responses, or a folder of them.")]
Noises = Annotated[
    tuple[float, ...], Parameter(help="A noise level to try. Repeatable.", show_default=False)
]
Asked = Annotated[str | None, Parameter(help="Who responses are about; A by default.")]
Lapse = Annotated[float, Parameter(help="A further share of choices made at random.")]
Fixed = Annotated[bool, Parameter(help="Fit nothing: score the speaker as `explain` uses it.")]
ContextName = Annotated[
    Literal["study", "own"] | None,
    Parameter(
        help="A refitted speaker's context; the study's, unless its own fits clearly better."
    ),
]


@Parameter(name="*", group="Responses and splits")
@dataclass(frozen=True, kw_only=True)
class StudyOptions:
    splits: Annotated[Path | None, Parameter(help="A table of split, scene and role.")] = None
    folds: Annotated[int | None, Parameter(help="Use k-fold in place of half splits.")] = None
    attention_check: Annotated[
        tuple[str, ...], repeatable("SCENE=WORD: drop the scene, and those who chose otherwise.")
    ] = ()
    candidate: Asked = None
    question: Annotated[tuple[str, ...], repeatable("Some words of the question to fit.")] = ()
    repeats: Annotated[
        Literal["first", "all"] | None,
        Parameter(help="Which of a person's repeated answers count."),
    ] = None
    missing: Annotated[
        tuple[str, ...],
        Parameter(
            help="A code for no answer, or none. Repeatable.",
            allow_leading_hyphen=True,
            show_default=False,
        ),
    ] = ()
    column: Annotated[tuple[str, ...], repeatable("ROLE=NAME, as in scene=clip.")] = ()
    choices: Annotated[
        str, Parameter(help="The buttons' words in order, between commas.", show_default=False)
    ] = ""
    items: Annotated[Path | None, Parameter(help="A table that describes each item.")] = None
    where: Annotated[tuple[str, ...], repeatable("COLUMN=VALUE: use only these rows.")] = ()
    task: Annotated[
        Literal["choices", "listener", "ratings"] | None,
        Parameter(help="The kind of response, if the columns do not tell."),
    ] = None

    def keywords(self) -> dict[str, Any]:
        return vars(self)


USUAL = StudyOptions()
