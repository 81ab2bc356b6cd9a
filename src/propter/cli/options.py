"""Options that several commands share, and how a result reaches the user."""

import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from propter.cli.watching import showing_progress
from propter.defaults import TABLE_FORMATS
from propter.files import check_output
from propter.results import Result

Scenes = Annotated[str, Parameter(help="A YAML file, a JSON trial list, or a bundled example.")]
SceneNames = Annotated[list[str] | None, Parameter(help="Only this scene. Repeat for more.")]
Samples = Annotated[int, Parameter(help="Noisy simulations of each counterfactual.")]
Seed = Annotated[int, Parameter(help="The same seed gives the same result.")]
WorkerCount = Annotated[
    int | None, Parameter(help="Cores to use; all by default. It never changes a result.")
]
SpeakerName = Annotated[str, Parameter(help="A bundled speaker, a speaker file or a lexicon file.")]


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    json: Annotated[bool, Parameter(help="Print one JSON document.")] = False
    output: Annotated[
        Path | None,
        Parameter(name=["--output", "-o"], help="Write a file, in the format of its extension."),
    ] = None
    force: Annotated[bool, Parameter(help="Replace the file if it exists.")] = False

    def deliver(
        self, compute: Callable[[], Result], formats: Collection[str] = TABLE_FORMATS
    ) -> None:
        if self.output:
            check_output(self.output, formats, self.force)  # before the work, not after it
        with showing_progress():
            result = compute()
            if self.output:
                result.write(self.output, force=self.force)
        if self.output:
            print(f"Wrote {self.output}", file=sys.stderr)
        if self.json:
            print(result.to_json())
        elif not self.output:
            print(result)


PRINT = Output()
