"""The commands, in the order that `--help` lists them."""

from importlib import import_module

from cyclopts import App, Parameter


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
_COMMANDS = (
    *("explain", "aspects", "simulate", "predict", "causes", "check", "rank", "render", "design"),
    *("infer", "experiment", "respond", "power", "fit", "compare", "score", "benchmark", "verbs"),
    *("replicate", "examples", "schema"),
)
for _position, _name in enumerate(_COMMANDS):
    app.command(getattr(import_module(f"propter.cli.{_name}"), _name))
    app[_name].sort_key = _position
