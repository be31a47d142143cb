import csv
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulekit
from rulekit.graph import Evidence, Link, Span

learn = partial(rulekit.learn, preset="rules")  # so that no test hangs on a model's readings
CORPUS = [
    *["The gasket is sturdy.", "The gasket is sleek and angular.", "It has an angular flange."] * 3,
    *["The gasket is sturdy but boxy.", "The gasket is not boxy, and the lid is great."] * 2,
    *["The rubber gasket is flimsy.", "My husband is happy."] * 3,
    "The sprocket is great.",
]


def rows(file):
    return {
        row["term"]: row
        for row in csv.DictReader(file.read_text("utf-8-sig").splitlines(), delimiter="\t")
    }


@pytest.fixture
def corpus(write):
    return write("in.txt", "\n".join(CORPUS))


def test_terms_come_with_polarity_and_their_chain_to_a_seed(corpus, tmp_path):
    learn(corpus, tmp_path / "out")
    aspects, opinions = rows(tmp_path / "out/aspects.tsv"), rows(tmp_path / "out/opinions.tsv")
    assert set(aspects) == {"gasket", "flange", "rubber gasket"}
    assert {term: row["polarity"] for term, row in opinions.items()} == {
        "angular": "positive",
        "boxy": "negative",
    }
    assert aspects["flange"]["chain"] == "flange <R11 angular <R41 sleek"
    assert (aspects["gasket"]["rank"], aspects["flange"]["count"]) == ("1", "3")
    assert aspects["flange"]["example"] == "It has an angular flange."


def test_a_sign_that_depends_on_the_aspect_is_learned_for_each(write, tmp_path):
    texts = [
        "The mortar is great. The mortar is chalky.",
        "The custard is awful. The custard is chalky.",
    ]
    learned = learn(write("in.txt", "\n".join(texts * 4)), tmp_path / "out")["opinions"]
    assert {(row["aspect"], row["polarity"]) for row in learned} == {
        ("mortar", "positive"),
        ("custard", "negative"),
    }


def test_edits_in_a_spreadsheet_load_and_outlast_a_rerun(corpus, tmp_path, triplets):
    out = tmp_path / "out"
    learn(corpus, out)
    edited = (
        (out / "opinions.tsv").read_text("utf-8-sig").replace("boxy\tnegative", "boxy\tpositive")
    )
    (out / "opinions.tsv").write_bytes(
        (edited + "zappy\tnegative\n").replace("\n", "\r\n").encode("utf-16")
    )
    kept = [
        line
        for line in (out / "aspects.tsv").read_text().split("\n")
        if not line.startswith("flange")
    ]
    (out / "aspects.tsv").write_text("\n".join(kept))
    for _ in range(2):
        (opinion,) = rulekit.load(lexicon=out)("The lid is boxy.").opinions
        assert (opinion.polarity, opinion.confidence) == ("positive", 1)
        learn(corpus, out)
        assert set(rows(out / "opinions.tsv")) == {"boxy", "zappy", "angular"}
        assert set(rows(out / "aspects.tsv")) == {"gasket", "rubber gasket"}
    assert (
        rulekit.load(lexicon=out, preset="rules")("The lid is angular.").opinions[0].confidence < 1
    )


def test_nothing_to_learn(cli, write, tmp_path):
    done = cli("learn", write("in.txt", "It is Tuesday."), "-o", "out", "--preset", "rules")
    assert done.err.splitlines() == ["Nothing was learned: no new term recurs."]
    assert rows(tmp_path / "out/aspects.tsv") == rows(tmp_path / "out/opinions.tsv") == {}


@settings(max_examples=4)
@given(st.permutations(CORPUS))
def test_the_order_of_rows_makes_no_difference(tmp_path_factory, shuffled):
    learned = []
    for texts in (CORPUS, shuffled):
        folder = tmp_path_factory.mktemp("learn")
        (folder / "in.txt").write_text("\n".join(texts))
        learned.append(learn(folder / "in.txt", folder / "out"))
    assert learned[0] == learned[1]


def test_extract_learn_parses_once_and_equals_the_two_steps(corpus, tmp_path, counting):
    parsed = counting.parsed
    rulekit.extract(
        corpus,
        tmp_path / "one.jsonl",
        learn=True,
        preset="rules",
        parser="counting",
        plugins=[counting],
    )
    assert parsed == CORPUS
    learn(corpus, tmp_path / "out")
    rulekit.extract(corpus, tmp_path / "two.jsonl", preset="rules", lexicon=tmp_path / "out")
    assert (tmp_path / "one.jsonl").read_text() == (tmp_path / "two.jsonl").read_text()
    assert "opinions.tsv:angular" in (tmp_path / "one.jsonl").read_text()


@pytest.mark.parametrize(
    ("lang", "written", "expected"),
    [
        (
            "hi",
            "बैटरी/NOUN/2/nsubj अच्छी/ADJ/0/root नहीं/PART/2/advmod है/AUX/2/cop",
            ("बैटरी", "अच्छी", "negative"),
        ),
        (
            "vi",
            "Pin/NOUN/3/nsubj không/ADV/3/advmod:neg tốt/ADJ/0/root",
            ("Pin", "không tốt", "negative"),
        ),
    ],
)
def test_the_universal_rules_hold_in_other_languages(tree, triplets, lang, written, expected):
    assert triplets(rulekit.load(lang=lang, preset="rules")(tree(written))) == [expected]


def test_a_rerun_keeps_comments_and_notes_in_their_places(corpus, tmp_path):
    learn(corpus, tmp_path / "out")
    file = tmp_path / "out/opinions.tsv"
    header, first, second = file.read_text("utf-8-sig").splitlines()
    typed = [
        "# For the shop",
        f"{header}\tMy Notes",
        f"{first}\tfine\tstray",
        "# ask Sales",
        f"{second}\t",
        "# the end",
    ]
    file.write_text("\n".join(typed))
    for _ in range(2):
        learn(corpus, tmp_path / "out")
        assert file.read_text("utf-8-sig").splitlines() == [
            *typed[:2],
            "# stray",
            f"{first}\tfine",
            *typed[3:],
        ]


def test_learning_replaces_no_seeds_no_foreign_table_and_nothing_with_nothing(corpus, write):
    file = write("out/opinions.tsv", "boxy\tnegative\n")
    with pytest.raises(rulekit.RulekitError, match="through --lexicon"):
        learn(corpus, file.parent, lexicon=file.parent)
    with pytest.raises(rulekit.RulekitError, match="no rows"):
        learn(write("empty.csv", "text\n"), file.parent)
    assert file.read_text() == "boxy\tnegative\n"
    file.write_text(table := "id\taspect\topinion\tpolarity\n1\tlid\tflimsy\tnegative\n")
    with pytest.raises(rulekit.RulekitError, match="another folder"):
        learn(corpus, file.parent)
    assert file.read_text() == table


def signs(learned):
    return {row["term"]: row["polarity"] for row in learned["opinions"] if not row["aspect"]}


RATED = [
    *[("The screen is zappy.", 10), ("The screen is grotty.", 1)] * 3,
    *[("The screen is chalky.", 10), ("The screen is chalky.", 1)] * 3,
    *[("The screen is not swish.", 2), ("The screen is great.", 9)] * 3,
]


@pytest.mark.parametrize(("header", "option"), [("Rating", None), ("how it went", "How it went")])
def test_stars_give_a_new_word_its_sign(write, tmp_path, header, option):
    file = write("in.csv", f"text,{header}\n" + "".join(f"{t},{n}\n" for t, n in RATED))
    assert signs(learn(file, tmp_path / "out", stars_column=option)) == {
        "zappy": "positive",
        "grotty": "negative",
        "swish": "positive",
    }


def test_extract_learn_reads_stars_that_it_does_not_keep(write, tmp_path, records):
    file = write("in.csv", "text,stars\n" + "".join(f"{t},{n}\n" for t, n in RATED))
    rulekit.extract(file, tmp_path / "out.jsonl", learn=True, preset="rules")
    record = records((tmp_path / "out.jsonl").read_text())[1]
    assert ([o["polarity"] for o in record["opinions"]], record["fields"]) == (["negative"], {})


def test_a_word_that_only_describes_is_not_learned(write, tmp_path):
    texts = [
        "The phone is black and awful.",
        "The story is gay and awful.",
        "The front camera is terrible.",
        "The sidelong camera is terrible.",
        "The case is white. The battery is awful.",
    ]
    file = write("in.csv", "text,stars\n" + "".join(f"{text},1\n" for text in texts * 6))
    assert learn(file, tmp_path / "out")["opinions"] == []


class Scorer(rulekit.Stage):
    """Takes "sputters" for a bad event and "ticks" for a good one, where a gasket does it."""

    name, learned = "mine", True
    needs, provides = frozenset({"syntax"}), frozenset({"mine.candidates"})

    def run(self, graphs):
        verbs, by = {"sputters": "negative", "ticks": "positive"}, (Evidence("model", "mine"),)
        for graph in graphs:
            graph.links["mine.candidates"] = [
                Link(Span(n - 1, n, n - 1), Span(n, n + 1, n), by, verbs[form], kind="event")
                for n, form in enumerate(graph.form)
                if form in verbs and graph.form[n - 1] == "gasket"
            ]

    @rulekit.hookimpl
    def rulekit_stages(self, context):
        return [self]


def test_an_event_verb_is_learned_from_a_scorer_and_then_found_by_rules(write, tmp_path):
    texts = ["The gasket sputters.", "The gasket ticks.", "She ticks it.", "He ticks a box."] * 4
    file, out = write("in.txt", "\n".join(texts)), tmp_path / "out"
    (row,) = rulekit.learn(file, out, plugins=[Scorer()], disable_plugin="bilstm")["opinions"]
    assert (row["kind"], row["upos"], row["chain"]) == ("event", "VERB", "sputters <mine")
    (found,) = rulekit.load(preset="rules", lexicon=out)("The speaker sputters.").opinions
    assert (found.aspect.text, found.polarity, found.kind) == ("speaker", "negative", "event")
