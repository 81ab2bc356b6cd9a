import json
import subprocess
import sys

import polars as pl
import pytest


def test_json_shapes(cli):
    (run,) = cli("simulate", "launch", "--without", "A", "--json").json
    assert (run["scene"], run["outcome"], run["final"]) == ("launch", False, {"B": [440, 300]})
    assert cli("simulate", "launch", "--json").json[0]["events"][0]["objects"] == ["A", "B"]
    rows = cli("aspects", "chain", "--candidate", "D", "--noise", 0, "--noise", 2, "--json").json
    assert [(row["noise"], row["candidate"], row["moving"]) for row in rows] == [
        (0, "D", 1),
        (2, "D", 1),
    ]
    assert rows[0]["whether"] == 0 < rows[1]["whether"]
    causes = cli("explain", "bystander", "--json").json[0]["causes"]
    assert [cause["candidate"] for cause in causes] == ["A", "D"]
    assert list(causes[0]["words"]) == ["caused", "enabled", "affected", "no_difference"]


def test_explain_needs_no_file_and_leads_with_the_sentence(cli):
    assert cli("explain").out.startswith("A caused B to go through the exit.\n  Without A")


@pytest.mark.parametrize(
    ("name", "read"),
    [("out.csv", pl.read_csv), ("out.parquet", pl.read_parquet), ("out.json", pl.read_json)],
)
def test_output_files(cli, tmp_path, name, read):
    assert cli("aspects", "chain", "-o", tmp_path / name).status == 0
    assert read(tmp_path / name).to_dicts() == cli("aspects", "chain", "--json").json


def test_an_existing_file_is_kept_unless_forced(cli, write):
    path = write("out.json", "precious")
    assert cli("simulate", "launch", "-o", path).status == 2
    assert path.read_text() == "precious"
    assert cli("simulate", "launch", "-o", path, "--force").status == 0
    assert json.loads(path.read_text())[0]["outcome"]
    assert list(path.parent.iterdir()) == [path]


def test_names_stay_text_in_spreadsheets(cli, write, tmp_path):
    scene = write("s.yaml", "name: =1+1\ntarget: '@B'\nballs: {'@B': {position: [300, 300]}}")
    cli("simulate", scene, "-o", tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("'=1+1,false,'@B,")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "missing.yaml"], "missing.yaml: cannot be read"),
        (["explain", "lanch"], "Did you mean 'launch'?"),
        (["explain", "--speaker", "papr"], "Did you mean 'paper'?"),
        (["aspects", "launch", "--candidate", "B"], "is the target"),
        (["aspects", "launch", "--noise", "nan"], "--noise is nan"),
        (["aspects", "launch", "--samples", "0"], "--samples is 0"),
        (["aspects", "launch", "--workers", "0"], "--workers is 0"),
        (["aspects", "launch", "--samples", "many"], "many"),
        (["simulate", "launch", "--without", "Z"], "no scene has a solid part 'Z'"),
        (["simulate", "launch", "-o", "out.doc"], ".csv"),
        (["simulate"], "SCENES"),
        (["frobnicate"], "frobnicate"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, message):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert message in err


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from propter.cli import run; run(['--help']);"
        "print({'numpy', 'numba', 'polars', 'pydantic', 'scipy'} & set(sys.modules))"
    )
    out = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "explain" in out
    assert out.endswith("set()\n")


def test_a_name_cannot_command_the_terminal(cli, write):
    model = {"effect": "e", "variables": {"a": {"value": 1, "label": "Ann\x1b[2J left"}, "e": "a"}}
    assert "Ann\\x1b[2J" in cli("explain", write("model.json", json.dumps(model))).out
