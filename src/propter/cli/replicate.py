from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import propter
from propter.cli.options import PRINT, Output, Seed, WorkerCount


def replicate(
    paper: Literal["language", "pertinence", "verbs"],
    /,
    *,
    data: Annotated[Path | None, Parameter(help="A folder that holds the paper's inputs.")] = None,
    seed: Seed = 0,
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """Print a paper's published figures beside propter's."""
    output.deliver(lambda: propter.replicate(paper, data=data, seed=seed, workers=workers))
