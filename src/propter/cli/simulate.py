from typing import Annotated

from cyclopts import Parameter

import propter
from propter.cli.model_options import Effect, Evidence
from propter.cli.options import PRINT, Output, SceneNames, Scenes, Seed, repeatable


def simulate(
    scenes: Scenes,
    /,
    *,
    without: Annotated[list[str] | None, Parameter(help="Leave this out. Repeatable.")] = None,
    set: Annotated[tuple[str, ...], repeatable("NAME=VALUE, to force in a model.")] = (),
    effect: Effect = None,
    evidence: Evidence = (),
    scene: SceneNames = None,
    seed: Seed = 0,
    output: Output = PRINT,
) -> None:
    """Run scenes without noise; or a model, to see what would have happened."""
    output.deliver(
        lambda: propter.simulate(
            scenes,
            without=without or (),
            set=set,
            effect=effect,
            evidence=evidence,
            scene=scene,
            seed=seed,
        )
    )
