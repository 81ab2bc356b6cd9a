from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import COMPARISON_FORMATS, SAMPLES
from propter.cli.options import PRINT, Output, Samples, Scenes, Seed, WorkerCount, repeatable
from propter.cli.study_options import USUAL, ContextName, Fixed, Noises, Responses, StudyOptions


def compare(
    scenes: Scenes,
    responses: Responses,
    /,
    *,
    speaker: Annotated[
        list[str] | None, Parameter(help="Repeatable; every bundled model by default.")
    ] = None,
    predictors: Annotated[
        tuple[str, ...], repeatable('For ratings: one regression, as in "whether; how".')
    ] = (),
    fixed: Fixed = False,
    context: ContextName = None,
    nested: Annotated[bool, Parameter(help="Also score choosing the best on each split.")] = False,
    noise: Noises = (),
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    study: StudyOptions = USUAL,
    output: Output = PRINT,
) -> None:
    """Score several models on the same responses, held fixed and refitted."""
    output.deliver(
        lambda: propter.compare(
            scenes,
            responses,
            speaker=speaker or (),
            predictors=predictors,
            fixed=fixed,
            context=context,
            nested=nested,
            noise=noise,
            samples=samples,
            seed=seed,
            workers=workers,
            **study.keywords(),
        ),
        COMPARISON_FORMATS,
    )
