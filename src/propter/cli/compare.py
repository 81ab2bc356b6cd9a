from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import PLOTTED_FORMATS, SAMPLES
from propter.cli.options import PRINT, Output, Samples, Scenes, Seed, WorkerCount
from propter.cli.study_options import USUAL, Noises, Responses, StudyOptions


def compare(
    scenes: Scenes,
    responses: Responses,
    /,
    *,
    speaker: Annotated[
        list[str] | None, Parameter(help="Repeatable; every bundled model by default.")
    ] = None,
    nested: Annotated[bool, Parameter(help="Also score choosing the best on each split.")] = False,
    noise: Noises = (),
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    study: StudyOptions = USUAL,
    output: Output = PRINT,
) -> None:
    """Fit several models of word choice, and score them in one table."""
    output.deliver(
        lambda: propter.compare(
            scenes,
            responses,
            speaker=speaker or (),
            nested=nested,
            noise=noise,
            samples=samples,
            seed=seed,
            workers=workers,
            **study.keywords(),
        ),
        PLOTTED_FORMATS,
    )
