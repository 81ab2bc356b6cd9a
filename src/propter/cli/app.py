"""The commands, in the order that `--help` lists them."""

from collections.abc import Callable

from cyclopts import App, Parameter

from propter.cli import aspects, examples, explain, schema, simulate


def _version() -> str:
    from importlib.metadata import version

    return version("propter")


app = App(
    name="propter",
    help="Why did that happen? What made a difference, and the words that people would use.",
    help_format="plaintext",
    version=_version,
    default_parameter=Parameter(negative=()),
    suppress_keyboard_interrupt=False,
)
_COMMANDS: tuple[Callable[..., None], ...] = (
    explain.explain,
    aspects.aspects,
    simulate.simulate,
    examples.examples,
    schema.schema,
)
for _position, _command in enumerate(_COMMANDS):
    app.command(_command, sort_key=_position)
