import bz2
import gzip
import lzma
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from importlib.util import find_spec

import pytest

import propter
from propter._support import extras
from propter.verbs.corpus import pieces

needs_models = pytest.mark.skipif(
    not (find_spec("en_core_web_sm") and find_spec("de_core_news_sm")),
    reason="spaCy's small English and German models are not installed",
)


def tree(text):
    """A sentence from `form/lemma/UPOS/head/label[/XPOS[/features]]` words."""
    lines = []
    for number, word in enumerate(text.split(), 1):
        form, lemma, upos, head, label, xpos, features = [*word.split("/"), "_", "_"][:7]
        lines.append(
            "\t".join([str(number), form, lemma, upos, xpos, features, head, label, "_", "_"])
        )
    return "\n".join(lines) + "\n\n"


BROKE_IT = tree("Ann/Ann/PROPN/2/nsubj broke/break/VERB/0/root/VBD/Mood=Ind it/it/PRON/2/obj")
IT_BROKE = tree("It/it/PRON/2/nsubj broke/break/VERB/0/root/VBD/Mood=Ind")
WAS_BROKEN = tree("It/it/PRON/3/nsubj:pass was/be/AUX/3/aux:pass broken/break/VERB/0/root")
CLEAN = "# text = Ann broke it\n" + BROKE_IT + IT_BROKE + IT_BROKE + WAS_BROKEN
SICH = tree("Es/es/PRON/2/sb öffnet/öffnen/VERB/0/ROOT/VVFIN sich/sich/PRON/2/oa/PRF")
WIRD = "Es/es/PRON/2/sb wird/werden/AUX/0/ROOT/VAFIN "


def counts(corpus, **options):
    rows = propter.verbs.count(corpus, **options).by_verb()
    return {row["verb"]: (row["causative"], row["anticausative"], row["passive"]) for row in rows}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        (CLEAN, {"break": (1, 2, 1)}),
        (
            tree("It/it/PRON/3/nsubjpass was/be/AUX/3/auxpass shut/shut/VERB/0/ROOT"),
            {"shut": (0, 0, 1)},
        ),
        (
            tree("He/he/PRON/2/nsubj woke/wake/VERB/0/root up/up/ADP/2/compound:prt"),
            {"wake up": (0, 1, 0)},
        ),
        (
            tree("He/he/PRON/2/nsubj learnt/learnt/VERB/0/ROOT it/it/PRON/2/dobj"),
            {"learn": (1, 0, 0)},
        ),
        (tree("It/it/PRON/2/nsubj stabilised/stabilise/VERB/0/root"), {"stabilize": (0, 1, 0)}),
        (tree("Break/break/VERB/0/root it/it/PRON/1/obj"), {"break": (1, 0, 0)}),
        (
            tree("cup/cup/NOUN/0/root Ann/Ann/PROPN/3/nsubj broke/break/VERB/1/acl:relcl"),
            {"break": (1, 0, 0)},
        ),
        (tree("What/what/PRON/2/nsubj/WP broke/break/VERB/0/root"), {"break": (0, 1, 0)}),
        (
            tree("Elle/il/PRON/3/nsubj s'/se/PRON/3/obj ouvre/ouvrir/VERB/0/root"),
            {"ouvrir": (0, 1, 0)},
        ),
        (SICH, {"öffnen": (0, 1, 0)}),
        (tree(WIRD + "geöffnet/öffnen/VERB/2/oc/VVPP"), {"öffnen": (0, 0, 1)}),
        (tree(WIRD + "sinken/sinken/VERB/2/oc/VVINF"), {"sinken": (0, 1, 0)}),
        (
            tree("Es/es/PRON/2/sb ist/sein/AUX/0/ROOT/VAFIN gesunken/sinken/VERB/2/oc/VVPP"),
            {"sinken": (0, 1, 0)},
        ),
        (
            tree(
                "Er/er/PRON/2/sb macht/machen/VERB/0/ROOT/VVFIN es/es/PRON/2/oa auf/auf/ADP/2/svp"
            ),
            {"aufmachen": (1, 0, 0)},
        ),
    ],
)
def test_rules_in_each_scheme(write, sentence, expected):
    assert counts(write("c.conllu", sentence)) == expected


def test_lists_pool_and_options_apply(write):
    down = tree("It/it/PRON/2/nsubj broke/break/VERB/0/root down/down/ADP/2/compound:prt")
    path = write("c.conllu", CLEAN + down + tree("Break/break/VERB/0/root it/it/PRON/1/obj"))
    assert counts(path, verbs=write("v.txt", "Break\n\n# rare\nmelt\n")) == {
        "break": (2, 3, 1),
        "melt": (0, 0, 0),
    }
    table = write("v.csv", "rank;Verb\n1;melt / break\n2;break down\n")
    assert counts(path, verbs=table) == {"melt/break": (2, 2, 1), "break down": (0, 1, 0)}
    assert counts(path, verbs=["break"], rules="paper", keep="subjectless", drop="particle") == {
        "break": (2, 2, 1)
    }


ODD = "1-2\tIts\t_\t_\t_\t_\t_\t_\t_\t_\n0.1\tx\tx\tVERB\t_\t_\t_\t_\t_\t_\n"
ODD += tree('#/#/SYM/_/dep "/"/PUNCT/0/root/_/odd,=|').replace(
    "\n\n", "\n2-2\tx" + "\t_" * 8 + "\n\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.conllu", CLEAN.encode("utf-8-sig")),
        ("wide.conllu", CLEAN.encode("utf-16")),
        ("crlf.conllu", CLEAN.replace("\n", "\r\n")),
        ("gaps.conllu", "\n\n" + CLEAN.replace("\n\n", "\n\n \n\t\n\n")),
        ("unended.conllu", CLEAN.rstrip()),
        ("odd.conllu", ODD + CLEAN + "# a\tcomment\n"),
        ("empty-cells.conllu", CLEAN.replace("\t_\n", "\t\n")),
        ("named.txt", CLEAN),
        ("c.conllu.gz", gzip.compress(CLEAN.encode())),
        ("c.conllu.xz", lzma.compress(CLEAN.encode())),
        ("c.conllu.bz2", bz2.compress(CLEAN.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_every_form_gives_the_clean_counts(write, name, content):
    assert counts(write(name, content)) == {"break": (1, 2, 1)}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tobj\t_\t_", "\tobj\t_", "line 4004: has 9 columns"),
        ("\tobj\t_\t_", "\tobj\t_\t_\t_", "line 4004: has 11 columns"),
        ("\t2\tobj", "\t7\tobj", "line 4004: the head is 7"),
        ("\t2\tobj", "\tx\tobj", "line 4004: the head is 'x'"),
        ("3\tit", "5\tit", "line 4004: the word's id is '5'"),
        ("3\tit", "oops\n3\tit", "line 4004: has 1 columns"),
    ],
)
def test_a_malformed_line_is_named(write, monkeypatch, old, new, message):
    monkeypatch.setattr(pieces, "TREE_BYTES", 5000)
    with pytest.raises(propter.InputError, match=message):
        counts(write("c.conllu", WAS_BROKEN * 1000 + CLEAN.replace(old, new)))


def test_pieces_and_workers_change_nothing(data, monkeypatch):
    path = data / "treebanks/french_pud.conllu.gz"
    whole = propter.verbs.count(path, language="fr", workers=1).rows()
    monkeypatch.setattr(pieces, "TREE_BYTES", 70_000)
    assert propter.verbs.count(path, language="fr", workers=3).rows() == whole
    assert (
        min(sum(row[form] for row in whole) for form in ("causative", "passive", "reflexive")) > 50
    )


def test_a_concordance_traces_every_count(cli, write, tmp_path):
    out = tmp_path / "uses.csv"
    cli("verbs", "count", write("c.conllu", CLEAN), "--concordance", out)
    assert out.read_text().splitlines()[1].endswith("c.conllu,3,Ann ,broke, it")
    assert cli("verbs", "fit", out, "--json").json["verbs"][0]["uses"] == 4


def test_parallel_trees_with_the_users_alignment(write):
    infinitive = tree("zu/zu/PART/2/pm brechen/brechen/VERB/0/ROOT/VVINF")
    english = write("en.conllu", IT_BROKE * 4)
    german = write("de.conllu", SICH * 3 + infinitive)
    options = {"translation": {"de": german}, "alignment": str(write("links", "1-1\n0-0\n\n1-1\n"))}
    assert propter.verbs.count(english, rules="paper", **options).rows() == [
        {"verb": "break", "form": "anticausative", "de_form": "reflexive", "n": 2}
    ]
    linked = propter.verbs.count(english, **options)
    assert [(row["de_form"], row["n"]) for row in linked.rows()] == [
        ("anticausative", 1),
        ("reflexive", 1),
    ]
    assert linked.left_out == {"untranslated": 2}
    write("links", "1-1\n0-9\n\n1-1\n")
    with pytest.raises(propter.InputError, match="links, line 2: '0-9'"):
        propter.verbs.count(english, **options)
    write("de.conllu", SICH * 3)
    with pytest.raises(
        propter.InputError, match=r"with 4 segments, and .*de.conllu at line \d+ with 3"
    ):
        propter.verbs.count(english, **options)


def test_a_missing_extra_or_model_gives_the_install_command(cli, write, monkeypatch):
    text = write("a.txt", "The ice melted.")
    assert (
        "python -m spacy download xx_none" in cli("verbs", "count", text, "--model", "xx_none").err
    )
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert "pip install '.[text]'" in cli("verbs", "count", text).err


@pytest.fixture
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PROPTER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@needs_models
@pytest.mark.parametrize(
    ("treebank", "language", "least"), [("english_pud", "en", 0.91), ("german_pud", "de", 0.86)]
)
def test_parsed_uses_match_gold_trees(data, write, private_cache, treebank, language, least):
    path = data / f"treebanks/{treebank}.conllu.gz"
    lines = gzip.decompress(path.read_bytes()).decode().split("\n")
    texts = []
    sentence_at = []
    for line in lines:
        texts += re.findall("^# text = (.*)", line)
        sentence_at.append(len(texts))

    def uses(corpus, sentence):
        found = propter.verbs.count(
            corpus, language=language, concordance=True, workers=1
        ).concordance
        return Counter(
            (sentence(n), word, form) for n, word, form in found["line", "word", "form"].rows()
        )

    gold = uses(path, lambda n: sentence_at[n - 1])
    parsed = uses(write("raw.txt", "\n".join(texts)), int)
    assert (gold & parsed).total() / max(gold.total(), parsed.total()) >= least


@needs_models
def test_wrapped_prose_is_read_as_paragraphs(write, private_cache):
    import textwrap

    prose = "All the ice has melted now. Later that day the boy broke the kitchen window. " * 12
    wrapped = counts(write("book.txt", textwrap.fill(prose, 50)))
    assert wrapped == counts(write("flat.txt", prose)) == {"break": (12, 0, 0), "melt": (0, 12, 0)}


@needs_models
def test_raw_parallel_text_is_aligned(data, write, private_cache):
    pytest.importorskip("eflomal")
    lines = gzip.decompress((data / "parallel-en-de/tatoeba.tsv.gz").read_bytes()).splitlines(True)
    found = propter.verbs.count(
        write("pairs.tsv", b"".join(lines[:4000])), translation="de", verbs=["open", "buy"]
    )
    cells = {(row["verb"], row["form"], row["de_form"]): row["n"] for row in found.rows()}
    assert (
        cells["buy", "causative", "causative"]
        > 0.7 * sum(n for key, n in cells.items() if "buy" in key)
        > 5
    )
    assert len(propter.verbs.fit(found, estimator="paper")) == 2


@needs_models
def test_a_killed_run_resumes_to_the_same_counts(data, write, private_cache):
    with lzma.open(data / "europarl-en/2005.txt.xz") as file:
        corpus = write("part.txt", b"".join(file.readlines(3_000_000)))
    listed = write("verbs.txt", "open\nclose\nchange\nbegin\nimprove\n")
    command = [
        sys.executable,
        "-m",
        "propter",
        "verbs",
        "count",
        corpus,
        "--verbs",
        listed,
        "--json",
    ]
    run = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not list(private_cache.rglob("[0-9a-f]*.parquet")) and run.poll() is None:
        time.sleep(0.01)
    os.kill(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL
    assert list(private_cache.rglob("[0-9a-f]*.parquet"))
    resumed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert not list(private_cache.rglob("*.parquet"))
    assert resumed.strip() == propter.verbs.count(corpus, verbs=listed, workers=1).to_json()


@needs_models
def test_implicit_causers(write, private_cache):
    text = (
        "The factory was closed last year.\nThe factory was closed by its owners.\n"
        "They closed the factory.\nThe roses bloomed.\nThe road was closed because of snow.\n"
    )
    assert [each.sentence for each in propter.verbs.implicit(write("t.txt", text))] == [
        "The factory was closed last year."
    ]
