from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import PLOTTED_FORMATS, SAMPLES
from propter.cli.options import (
    PRINT,
    Cluster,
    NoiseLevel,
    Output,
    Samples,
    SceneNames,
    Scenes,
    Seed,
    WorkerCount,
)


def predict(
    scenes: Scenes,
    /,
    *,
    without: Annotated[list[str] | None, Parameter(help="Leave this out. Repeatable.")] = None,
    hypothetical: Annotated[
        bool, Parameter(help="Ask without knowing how chance events turn out.")
    ] = False,
    noise: NoiseLevel = None,
    samples: Samples = SAMPLES,
    scene: SceneNames = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    cluster: Cluster = None,
    output: Output = PRINT,
) -> None:
    """Run scenes under noise: each outcome's chance, or a number's distribution."""
    output.deliver(
        lambda: propter.predict(
            scenes,
            without=without or (),
            hypothetical=hypothetical,
            noise=noise,
            samples=samples,
            scene=scene,
            seed=seed,
            workers=cluster or workers,
        ),
        PLOTTED_FORMATS,
    )
