import runpy
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import propter
from propter._support.arguments import as_pairs
from propter._support.defaults import PLOTTED_FORMATS
from propter._support.errors import InputError, suggest
from propter.cli.model_options import Measures
from propter.cli.options import PRINT, Output, WorkerCount, repeatable


def _function(text: str) -> Callable[..., Any]:
    file, _, name = text.rpartition(":")
    if not (file.endswith(".py") and Path(file).is_file()):
        raise InputError(f"`theory=` is {text!r}. Name a function in a file, as in mine.py:blame.")
    functions = {key: own for key, own in runpy.run_path(file).items() if callable(own)}
    if name not in functions:
        raise InputError(f"{file}: there is no function {name!r}. {suggest(name, functions)}")
    function: Callable[..., Any] = functions[name]
    return function


def _values(name: str, text: str) -> list[float]:
    try:
        return [float(value) for value in text.split(",")]
    except ValueError:
        raise InputError(f"`grid=` gives {name} {text!r}. Write numbers between commas.") from None


def benchmark(
    *,
    study: Annotated[
        tuple[Path, ...], repeatable("A folder with models.yaml and ratings.csv.")
    ] = (),
    bundled: Annotated[
        bool, Parameter(negative="--no-bundled", help="Use the studies that come with propter.")
    ] = True,
    measure: Measures = None,
    speaker: Annotated[tuple[str, ...], repeatable("Only this speaker.")] = (),
    theory: Annotated[tuple[str, ...], repeatable("FILE.py:FUNCTION. The file is run.")] = (),
    grid: Annotated[
        tuple[str, ...], repeatable("NAME=1,2,3: values for a theory's parameter.")
    ] = (),
    design_keys: Annotated[
        bool, Parameter(negative="--no-design-keys", help="Heed models' goal, time and should.")
    ] = True,
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """Score every measure and speaker, and your own theories, against people's judgments."""
    speakers: dict[str, Any] = {"speaker": speaker} if speaker else {}

    def work() -> Any:
        with redirect_stdout(sys.stderr):  # what a theory prints is no part of the result
            return propter.benchmark(
                study=study,
                bundled=bundled,
                measure=measure or "all",
                theory=list(map(_function, theory)),
                grid={
                    name: _values(name, text) for name, text in as_pairs("`grid=`", grid).items()
                },
                design_keys=design_keys,
                workers=workers,
                **speakers,
            )

    output.deliver(work, PLOTTED_FORMATS)
