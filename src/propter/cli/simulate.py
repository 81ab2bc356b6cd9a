from typing import Annotated

from cyclopts import Parameter

import propter
from propter.cli.options import PRINT, Output, SceneNames, Scenes


def simulate(
    scenes: Scenes,
    /,
    *,
    without: Annotated[list[str] | None, Parameter(help="Leave this out. Repeatable.")] = None,
    scene: SceneNames = None,
    output: Output = PRINT,
) -> None:
    """Run scenes without noise: their events, outcomes and final positions."""
    output.deliver(lambda: propter.simulate(scenes, without=without or (), scene=scene))
