from functools import partial
from typing import Annotated

from cyclopts import Parameter

import propter
from propter._support.defaults import CAUSE_LIMIT
from propter.cli.model_options import Definition, Effect, Entry, Evidence, ModelFile
from propter.cli.options import PRINT, Output
from propter.cli.printing import say


def causes(
    model: ModelFile,
    /,
    *,
    effect: Effect = None,
    method: Definition = "halpern",
    limit: Annotated[int, Parameter(help="Stop after this many; 0 for all.")] = CAUSE_LIMIT,
    roots: Annotated[bool, Parameter(help="Only roots, such as basic events.")] = False,
    evidence: Evidence = (),
    scene: Entry = None,
    output: Output = PRINT,
) -> None:
    """List the actual causes of an effect, each with its witness."""
    find = partial(
        propter.causes,
        model,
        effect=effect,
        method=method,
        limit=limit,
        roots=roots,
        evidence=evidence,
        scene=scene,
    )
    if output == PRINT:
        say(find(on_cause=say).summary)
    else:
        output.deliver(find)
