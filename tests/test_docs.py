"""Runs each page's examples in order, in one empty folder.

A block whose first line is `# name.ext` (or whose fence says `title=name.ext`) is saved as that
file. A `console` block's commands must print what it shows, where `...` stands for anything.
"""

import doctest
import inspect
import re
import shlex
from pathlib import Path

import pytest

import propter

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page.name == "tutorial-corpus.md":
        pytest.importorskip("en_core_web_sm")
    names = {}
    for language, title, body in BLOCK.findall(page.read_text()):
        if named := title or "".join(re.findall(r"\A# (\S+\.\w+)\n", body)):
            Path(named).parent.mkdir(exist_ok=True)
            Path(named).write_text(body)
        elif language == "console":
            for entry in re.split(r"^\$ propter ", body, flags=re.MULTILINE)[1:]:
                command, _, shown = entry.partition("\n")
                status, out, err = cli(*shlex.split(command))
                assert status == (2 if shown.startswith("error") else 0), err
                printed = out or err
                matches = doctest.OutputChecker().check_output(shown, printed, LOOSE)
                assert not shown or matches, f"propter {command}\n{printed}"
        elif language == "python":
            exec(body, names)
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSE).run(examples, clear_globs=False).failed
            )
            names = examples.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("package", [propter, propter.verbs], ids=lambda own: own.__name__)
def test_every_public_function_is_in_the_reference_with_its_parts(package):
    reference = (ROOT / "docs/api.md").read_text()
    for name in set(package.__all__) - {"verbs"}:
        assert f":: {package.__name__}.{name}\n" in reference
        if inspect.isfunction(function := getattr(package, name)):
            parameters = inspect.signature(function).parameters.values()
            named = [own.name for own in parameters if own.kind is not own.VAR_KEYWORD]
            parts = ["Returns\n", "Examples\n", *named]
            assert [part for part in parts if part not in function.__doc__] == [], name
