"""Options that several commands share, and how a result reaches the user."""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Parameter

from propter._io.files import check_output
from propter._io.results import Result
from propter._support.defaults import TABLE_FORMATS
from propter._support.errors import InputError
from propter.cli.printing import say
from propter.cli.watching import showing_progress

Shown = TypeVar("Shown", bound=Result)
Scenes = Annotated[str, Parameter(help="A file of scenes or models, or a bundled example.")]
SceneNames = Annotated[list[str] | None, Parameter(help="Only this scene. Repeat for more.")]
Samples = Annotated[int, Parameter(help="Noisy simulations of each counterfactual.")]
NOISE_HELP = "The level that multiplies a scene's noise; by default 1, or 0.9 if it states none."
NoiseLevel = Annotated[float | None, Parameter(help=NOISE_HELP)]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
WorkerCount = Annotated[
    int | None, Parameter(help="Cores to use; all by default. It never changes a result.")
]
Cluster = Annotated[str | None, Parameter(help="Work on the Dask scheduler at this address.")]
SpeakerName = Annotated[str, Parameter(help="A bundled speaker, a speaker file or a lexicon file.")]


def repeatable(text: str) -> Parameter:
    return Parameter(help=f"{text} Repeatable.", show_default=False)


Colours = Annotated[tuple[str, ...], repeatable("PART=COLOUR, as in A=red.")]
PartNames = Annotated[tuple[str, ...], repeatable("PART=NAME: what it is called and marked.")]


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: Annotated[bool, Parameter(help="Print one JSON document.")] = False
    output: Annotated[
        Path | None,
        Parameter(name=["--output", "-o"], help="Write a file, in the format of its extension."),
    ] = None
    force: Annotated[bool, Parameter(help="Replace the file if it exists.")] = False
    plot: Annotated[str | None, Parameter(help="Which plot a picture shows, such as bars.")] = None

    def compute(self, work: Callable[[], Shown], formats: Collection[str]) -> Shown:
        if self.plot and not self.output:
            raise InputError("`plot=` picks a picture to write. Name one with -o.")
        if self.output:
            check_output(self.output, formats, self.force)  # before the work, not after it
        with showing_progress():
            return work()

    def show(self, result: Result) -> None:
        if self.output:
            with showing_progress():
                result.write(self.output, force=self.force, plot=self.plot)
            print(f"Wrote {self.output}", file=sys.stderr)
        if self.json:
            print(result.to_json())
        elif not self.output:
            say(result)

    def deliver(self, work: Callable[[], Result], formats: Collection[str] = TABLE_FORMATS) -> None:
        self.show(self.compute(work, formats))


PRINT = Output()
