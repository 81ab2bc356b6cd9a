"""The page itself: its data, its style, and its scripts as modules that need no server."""

from base64 import b64encode
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader

from propter._support import progress
from propter.explanation.results import Explanations
from propter.views.report.entries import entry_of, summary_of

PAGE = Path(__file__).with_name("page")


def _import_map() -> dict[str, Any]:
    """Each script stands at a data address, under the name by which the others import it."""
    encoded = {path.name: b64encode(path.read_bytes()).decode() for path in PAGE.glob("*.js")}
    return {
        "imports": {
            f"report/{name}": f"data:text/javascript;base64,{encoded[name]}"
            for name in sorted(encoded)
        }
    }


def report(explanations: Explanations) -> str:
    entries = []
    with progress.task("Writing the report", len(explanations)) as task:
        for each in explanations:
            entries.append(entry_of(each, explanations))
            task.done += 1
    templates = Environment(loader=FileSystemLoader(PAGE), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates.get_template("report.html").render(
        summaries=[summary_of(each) for each in explanations],
        entries=entries,
        imports=_import_map(),
        version=version("propter"),
        source=explanations.source,
        seed=explanations.seed,
        speaker=explanations.speaker.name,
    )
