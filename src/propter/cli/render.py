import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import FAN
from propter.cli.options import Colours, NoiseLevel, PartNames, SceneNames, Scenes, Seed
from propter.cli.watching import showing_progress


def render(
    scenes: Scenes,
    /,
    *,
    output: Annotated[
        Path,
        Parameter(
            name=["--output", "-o"],
            help="An .svg, .pdf, .png, .mp4, .webm or .gif. {scene} in it gives a file a scene.",
        ),
    ],
    scene: SceneNames = None,
    without: Annotated[str | None, Parameter(help="Show the counterfactual without this.")] = None,
    plain: Annotated[bool, Parameter(help="A diagram with no caption or counterfactual.")] = False,
    trim: Annotated[bool, Parameter(help="Cut a video to the action.")] = False,
    colour: Colours = (),
    name: PartNames = (),
    noise: NoiseLevel = None,
    fan: Annotated[int, Parameter(help="Noisy samples to draw.")] = FAN,
    seed: Seed = 0,
    force: Annotated[bool, Parameter(help="Replace files that exist.")] = False,
) -> None:
    """Draw scenes as a diagram, or as video at true speed."""
    with showing_progress():
        files = propter.render(
            scenes,
            output,
            scene=scene,
            without=without,
            plain=plain,
            trim=trim,
            colour=colour,
            name=name,
            noise=noise,
            fan=fan,
            seed=seed,
            force=force,
        )
    print(f"Wrote {files[0]}" + f" and {len(files) - 1} more" * (len(files) > 1), file=sys.stderr)
