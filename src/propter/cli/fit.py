from typing import Annotated, Literal

from cyclopts import Parameter

import propter
from propter._support.defaults import BOOTSTRAP, FIT_FORMATS, SAMPLES, SPEAKER
from propter.cli.options import (
    PRINT,
    Output,
    Samples,
    Scenes,
    Seed,
    SpeakerName,
    WorkerCount,
    repeatable,
)
from propter.cli.study_options import USUAL, ContextName, Fixed, Noises, Responses, StudyOptions


def fit(
    scenes: Scenes,
    responses: Responses,
    /,
    *,
    speaker: SpeakerName = SPEAKER,
    fixed: Fixed = False,
    context: ContextName = None,
    by: Annotated[
        str | None, Parameter(help="Also fit each group of this column, or each person.")
    ] = None,
    method: Annotated[
        Literal["grid", "likelihood"] | None, Parameter(help="The speaker's own by default.")
    ] = None,
    predictor: Annotated[
        list[str] | None, Parameter(help="For ratings: a formula over aspects. Repeatable.")
    ] = None,
    noise: Noises = (),
    vary: Annotated[tuple[str, ...], repeatable("Fit a kind of noise, as in position=3,6,9.")] = (),
    bootstrap: Annotated[int, Parameter(help="Replicates for the intervals.")] = BOOTSTRAP,
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    study: StudyOptions = USUAL,
    output: Output = PRINT,
) -> None:
    """Fit a model to people's responses, and score it on held-out scenes.

    -o NAME.yaml saves the fitted speaker, .md a methods paragraph, and a table the residuals.
    """
    output.deliver(
        lambda: propter.fit(
            scenes,
            responses,
            speaker=speaker,
            fixed=fixed,
            context=context,
            by=by,
            method=method,
            predictor=predictor or (),
            noise=noise,
            vary=vary,
            bootstrap=bootstrap,
            samples=samples,
            seed=seed,
            workers=workers,
            **study.keywords(),
        ),
        FIT_FORMATS,
    )
