"""Each language's rules, on sentences that were written and model-labelled for these tests."""

import gzip
import random
from pathlib import Path

import pytest
from test_verb_counts import BROKE_IT, CLEAN, IT_BROKE, counts, needs_models, tree

import propter
from propter import InputError
from propter._support import progress
from propter.verbs import combining
from propter.verbs.corpus import pieces
from propter.verbs.corpus.conllu import read_trees
from propter.verbs.corpus.mending import mended_lemma
from propter.verbs.language import language_for

CASES = Path(__file__).parent / "cases/corpora"
LABELLED = (CASES / "labelled.tsv").read_text(encoding="utf-8").splitlines()


def tokens_of(corpus, **options):
    lines = propter.verbs.count(corpus, all_tokens=True, **options).concordance
    rows = lines["verb", "form", "reason"].rows()
    return "; ".join(f"{verb} {reason or form}" for verb, form, reason in rows)


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [line.split("\t") for line in LABELLED if not line.startswith("#")],
    ids=lambda value: ascii(value)[:30],
)
def test_each_language(write, language, sentence, expected):
    assert tokens_of(write("c.conllu", tree(sentence)), language=language) == expected


def test_a_czech_passive_is_an_adjective_that_names_its_verb(write):
    text = tree("Bylo/být/AUX/2/aux:pass rozbito/rozbitý/ADJ/0/root/_/VerbForm=Part|Voice=Pass")
    assert tokens_of(write("c.conllu", text), language="cs") == " no_lemma"
    named = text.replace("root\t_\t_", "root\t_\tLDeriv=rozbít")
    assert tokens_of(write("c.conllu", named), language="cs") == "rozbít passive"


@pytest.mark.parametrize("is_named", [True, False])
@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("es_se.conllu", "es", "abrir causative; abrir reflexive"),
        ("es_expl_pass.conllu", "es", "vender passive"),
        ("es_prodrop.conllu", "es", "romper causative"),
        ("ru_sja.conllu", "ru", "открыть causative; открыть reflexive"),
        ("plus.cupt", "en", "break causative"),
        ("ptb_tags.conll", "en", "break causative"),
        pytest.param("en_slim.txt", "en", "slim causative; slim anticausative", marks=needs_models),
        pytest.param(
            "en_reflexive.txt",
            "en",
            "dry causative; rise anticausative; warm anticausative; melt anticausative",
            marks=needs_models,
        ),
    ],
)
def test_cases(name, language, expected, is_named):
    assert tokens_of(CASES / name, language=language if is_named else None) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ((CASES / "sud.conllu").read_text(), "in SUD"),
        ((CASES / "cycle.conllu").read_text(), "line 2: the heads form a cycle"),
        (tree("It/it/PRON/2/Sb broke/break/VERB/0/Pred"), "the Prague scheme"),
        (tree("It/it/PRON/2/k1 broke/break/VERB/0/main"), "an unknown scheme"),
        (tree("It/it/PRON/_/_ broke/break/VERB/_/_"), "is not parsed"),
        (tree("It/it/p/2/nsubj broke/break/v/0/root"), "parts of speech"),
        ("# global.columns = ID FORM\n1\tIt\n", "lack HEAD, DEPREL"),
    ],
)
def test_trees_that_cannot_be_read_are_refused(write, text, message):
    with pytest.raises(InputError, match=message):
        counts(write("c.conllu", text))


def test_plus_columns_may_come_in_any_order(write):
    text = (
        "# global.columns = ID DEPREL HEAD UPOS "
        "FORM\n1\tnsubj\t2\tPRON\tIt\n2\troot\t0\tVERB\tbroke\n"
    )
    assert counts(write("c.conllup", text)) == {"break": (0, 1, 0)}


@pytest.mark.parametrize(
    ("name", "language"),
    [
        ("english_ewt", "English"),
        ("english_pud", "English"),
        ("french_pud", "French"),
        ("german_gsd", "German"),
        ("german_pud", "German"),
    ],
)
def test_every_verb_token_is_accounted_for(data, name, language):
    path = data / f"treebanks/{name}.conllu.gz"
    rows = (line.split("\t") for line in gzip.decompress(path.read_bytes()).decode().split("\n"))
    tagged = sum(row[0].isdecimal() and row[3] == "VERB" for row in rows)
    for options in ({}, {"rules": "paper"}, {"verbs": ["open", "ouvrir", "öffnen"]}):
        found = propter.verbs.count(path, **options)
        assert found.tally["n"].sum() + sum(found.left_out.values()) == tagged
    assert f"Read as {language}" in str(found)


def test_cells_match_plain_splitting():
    rng = random.Random(0)
    words = [
        "".join(rng.choices("ab\u00e9\u4e2d #\x01", k=rng.randrange(20))) for _ in range(50_000)
    ]
    text = "".join(f"1\t{word}\t_\tX\t_\t_\t0\troot\t_\t_\n" for word in words)
    tokens = read_trees([pieces.Segment("c", 1, text.encode())])
    assert tokens.cells("form").tolist() == [*words, ""]


def test_the_wrong_language_and_skipped_files_are_said(write, tmp_path):
    german = write("de.txt", "Das Eis ist in der Sonne geschmolzen, und die Tür ist auf. " * 9)
    with pytest.raises(InputError, match="reads as German, and not as English"):
        counts(german, language="en")
    with pytest.raises(InputError, match="language is not plain"):
        counts(write("fi.txt", "Talo paloi eilen illalla, ikkunat hajosivat. " * 9))
    for name in ("bank/a.conllu", "bank/a.txt", "bank/stats.xml"):
        write(name, CLEAN)
    write("bank/b.txt", IT_BROKE)
    found = propter.verbs.count(tmp_path / "bank", language="fi")
    assert found.counted == 5
    assert "Skipped a.txt, stats.xml" in str(found)
    assert "generic rules" in str(found)


def test_corrected_rows_go_back_into_the_counts(cli, write, tmp_path):
    marked = "# newdoc id = d1\n# sent_id = s1\n# speaker = X\n" + BROKE_IT
    corpus = write(
        "c.conllu", marked + IT_BROKE * 2 + tree("broken/break/VERB/2/amod cup/cup/NOUN/0/root")
    )
    rows = propter.verbs.count(corpus, all_tokens=True).concordance.to_dicts()
    shown = [rows[0][key] for key in ("subject", "object", "sentence", "document", "metadata")]
    assert shown == ["Ann", "it", "s1", "d1", "speaker = X"]
    assert rows[1]["document"] == "d1"
    edits = [
        rows[1] | {"form": "Left out"},
        rows[2] | {"verb": "snap"},
        rows[3] | {"form": "passive"},
    ]
    found = propter.verbs.count(corpus, corrections=edits)
    assert counts(corpus, corrections=edits) == {"break": (1, 0, 1), "snap": (0, 1, 0)}
    assert (found.counted, found.left_out) == (3, {"corrected": 1})
    assert [each.uses for each in propter.verbs.fit([rows[0], *edits])] == [2, 1]
    with pytest.raises(InputError, match="no such verb there"):
        counts(corpus, corrections=[rows[0] | {"line": 4}])
    out = tmp_path / "uses.xlsx"
    first = cli("verbs", "count", corpus, "--concordance", out, "--all-tokens", "--json")
    assert cli("verbs", "count", corpus, "--corrections", out, "--json").json == first.json
    assert "Left out: 1 (modifier 1)" in first.err


def test_progress_counts_finished_work(write, monkeypatch):
    monkeypatch.setattr(pieces, "TREE_BYTES", 2000)
    seen = []
    add = combining._Sum.add
    monkeypatch.setattr(
        combining._Sum,
        "add",
        lambda *own: (seen.extend(t.done / t.total for t in progress.running()), add(*own)),
    )
    counts(write("c.conllu", CLEAN * 100), workers=3)
    assert seen == sorted(seen)
    assert seen[0] < 0.1 < 0.9 < seen[-3] < seen[-1] == 1


def test_genres_are_counted_apart_and_widen_the_interval(cli, write, tmp_path):
    news = write("news.conllu", BROKE_IT * 400 + IT_BROKE * 20)
    tales = write("tales/a.conllu", BROKE_IT * 4 + IT_BROKE * 36).parent
    table = tmp_path / "counts.csv"
    cli("verbs", "count", news, tales, "--by-genre", "-o", table)
    assert [line[:18] for line in table.read_text().splitlines()[1:]] == [
        "break,news,400,20,",
        "break,tales,4,36,0",
    ]
    (modelled,) = propter.verbs.fit(table)
    (pooled,) = propter.verbs.fit(propter.verbs.count([news, tales]))
    assert modelled.low < 0.4 < modelled.external < 0.7 < 0.8 < pooled.low


def test_intervals_over_genres_cover_the_true_rates():
    rng = random.Random(1)
    rates = {f"v{chr(97 + n % 26)}{chr(97 + n // 26)}": rng.betavariate(2, 1) for n in range(400)}
    rows = []
    for verb, rate in rates.items():
        for genre, size in enumerate((2000, 60, 30, 10, 5)):
            own = rng.betavariate(15 * rate, 15 * (1 - rate))
            caused = sum(rng.random() < own for _ in range(size))
            rows.append(
                {
                    "verb": verb,
                    "genre": f"g{genre}",
                    "causative": caused,
                    "anticausative": size - caused,
                    "passive": 0,
                }
            )
    covered = [each.low <= rates[each.verb] <= each.high for each in propter.verbs.fit(rows)]
    assert 0.91 <= sum(covered) / len(covered) <= 0.98


def test_the_lexicon_knows_kitchens_and_no_slips():
    cook, *slips = propter.verbs.show(["cook", "slimme", "focusse", "rapporteur", "re"])
    assert cook.alternates
    assert [each.external for each in slips] == [None] * 4


@needs_models
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "It's broken the record.", "break causative"),
        ("en", "She opened and shut it.", "open unclear; shut causative"),
        ("de", "Sie hat ihn aufgeweckt.", "aufwecken causative"),
    ],
)
def test_a_parsers_slips_are_not_counted(write, language, text, expected):
    assert tokens_of(write("c.txt", text), language=language) == expected


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        (
            "es",
            "puerta/puerta/NOUN/3/nsubj se/él/PRON/3/expl:pass abrió/abrir/VERB/0/ROOT",
            "abrir reflexive",
        ),
        (
            "es",
            "Se/él/PRON/2/expl:pass venden/vender/VERB/0/ROOT casas/casa/NOUN/2/nsubj",
            "vender passive",
        ),
        (
            "fr",
            "Il/il/PRON/3/nsubj fait/faire/VERB/3/dep fondre/fondre/VERB/0/ROOT ça/ça/PRON/3/obj",
            "faire auxiliary; fondre periphrastic",
        ),
    ],
)
def test_a_parsers_labels_are_doubted(write, language, sentence, expected):
    assert tokens_of(write("c.conllu", tree(sentence)), language=language) == expected


@needs_models
def test_a_deponent_keeps_its_ending():
    assert mended_lemma("lycka", "lyckades", language_for("sv")) == "lyckas"
    assert mended_lemma("öppna", "öppnades", language_for("sv")) == "öppna"


def test_short_files_in_two_languages_are_not_pooled(write):
    def file(name, text):
        return write(name, "".join(tree(f"{own}/{own}/VERB/0/root") for own in text.split()))

    spanish = file("a.conllu", "la puerta se abrió y el niño rompió los vasos con una piedra")
    french = file("b.conllu", "la porte est dans le mur et il ne la voit pas")
    with pytest.raises(InputError, match="reads as"):
        propter.verbs.count([spanish, french])
