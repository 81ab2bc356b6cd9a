"""The command line. Each command parses, calls the function of its name, and prints."""

import gc
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from propter._support.errors import InputError
from propter.cli.printing import say

_FAILED = 1
_BAD_INPUT = 2
_INTERRUPTED = 130
_CLOSED_PIPE = 141
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def _with_flags(message: str) -> str:
    """Errors name a parameter as `samples=`, or with a value as `scene=first`.

    >>> _with_flags("`attention_check=` is empty. Try `scene=first`.")
    '--attention-check is empty. Try --scene first.'
    """

    def flag(parameter: re.Match[str]) -> str:
        return f"--{parameter[1].replace('_', '-')} {parameter[2]}".rstrip()

    return re.sub(r"`([a-z_]+)=([^`]*)`", flag, message)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    from cyclopts import CycloptsError

    from propter.cli.app import app

    try:
        status = app(
            arguments, exit_on_error=False, print_error=False, result_action="return_value"
        )
    except InputError as error:
        say(_with_flags(f"error: {error}").replace("\n", "\nerror: "), file=sys.stderr)
        return _BAD_INPUT
    except CycloptsError as error:
        print(f"error: {error} See --help.", file=sys.stderr)
        return _BAD_INPUT
    return int(status or 0)


def _show_warning(message: Warning | str, *_: object) -> None:
    say(f"warning: {message}", file=sys.stderr)


def main() -> NoReturn:
    if sys.stdout is None:  # it was closed, and -o may still be wanted
        sys.stdout = open(os.devnull, "w")  # noqa: PTH123, SIM115
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    warnings.showwarning = _show_warning  # type: ignore[assignment]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # After Ctrl-C, the pool's tracker frees the workers' locks. It need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
    # Start-up is most of a small job. These spare it a scan of every installed package, and
    # collections among the libraries' objects, which are never garbage.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        status = run()
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr, flush=True)
        from multiprocessing import active_children

        for worker in active_children():
            worker.terminate()
        os._exit(_INTERRUPTED)  # a normal exit would wait for the workers' current jobs
    except BrokenPipeError:
        os._exit(_CLOSED_PIPE)
    except OSError as error:  # files report their own, so this is standard output or the machine
        with suppress(OSError):
            say(f"error: could not finish ({error.strerror or error}).", file=sys.stderr)
        os._exit(_FAILED)  # a normal exit would try to write the rest
    gc.freeze()
    sys.exit(status)
