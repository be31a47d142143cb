import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from rulekit import Review, RulekitError
from rulekit.batch.tasks import lines_with_parses
from rulekit.files.writers import WRITERS, write_lines
from rulekit.graph import read_conllu, to_conllu
from rulekit.graph.conllu import read_documents
from rulekit.graph.model import COLUMNS
from rulekit.records import Column

FRENCH = """# sent_id = a
1\tGoût\tgoût\tNOUN\t_\t_\t0\troot\t_\t_
2-3\tdu\t_\t_\t_\t_\t_\t_\t_\t_
2\tde\tde\tADP\t_\t_\t4\tcase\t_\t_
3\tle\tle\tDET\t_\t_\t4\tdet\t_\t_
4\tthé\tthé\tNOUN\t_\t_\t1\tnmod\t_\tSpaceAfter=No
4.1\test\têtre\tAUX\t_\t_\t_\t_\t_\t_
5\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_

"""


def test_words_of_a_contraction_share_its_offsets():
    ((name, graph),) = read_conllu(FRENCH.splitlines())
    assert (name, graph.text) == ("a", "Goût du thé.")
    assert list(zip(graph.start, graph.end, strict=True))[1:4] == [(5, 7), (5, 7), (8, 11)]
    assert graph.head == [-1, 3, 3, 0, 0]


def test_a_newdoc_gathers_sentences_and_without_one_each_is_a_review():
    assert len(list(read_conllu((FRENCH * 2).splitlines()))) == 2
    ((name, graph),) = read_conllu(("# newdoc id = 7\n" + FRENCH * 2).splitlines())
    assert (name, graph.head[6:8]) == ("7", [8, 8])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tcase\t", " case ", "f:4: .*10 fields"),
        ("\t4\tdet", "\t9\tdet", "no word of it"),
        ("\t4\tdet", "\tx\tdet", "not valid"),
    ],
)
def test_faults_are_named_with_their_line(old, new, message):
    with pytest.raises(RulekitError, match=message):
        list(read_conllu(FRENCH.replace(old, new).splitlines(), "f"))


PIECES = [
    "isn't",
    "don 't",
    "good",
    " ",
    "\n",
    "\t",
    ".",
    "<br />",
    "&amp;",
    "wasn&#39;t",
    "😍",
    "#",
    "_",
    "é",
    "\u2028",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_a_parse_survives_the_round_trip(rules_pipeline, text):
    graph = rules_pipeline(text).graph
    ((name, again),) = read_conllu(to_conllu(graph, "004").split("\n"))
    assert (name, again.text, again.sentences) == ("004", text, graph.sentences)
    assert [getattr(again, c) for c in COLUMNS] == [getattr(graph, c) for c in COLUMNS]


def test_networkx_export_holds_edges_scores_and_links(pipeline):
    exported = pipeline("The strap is sturdy.").graph.to_networkx()
    assert exported.edges[3, 1, 0]["deprel"] == "nsubj"
    assert exported.nodes[1]["bilstm.aspect"] > 0.5
    link = exported.edges[("opinions", 3, 4), ("opinions", 1, 2), 0]
    assert link["polarity"] == "positive"
    assert ("rule", "R11") in link["evidence"]


def annotated(pipeline, reviews):
    stream = io.BytesIO()
    write_lines(WRITERS[".conllu"], lines_with_parses(pipeline, reviews), stream)
    return stream.getvalue().decode()


@pytest.fixture(scope="module")
def validator():
    from udtools import Validator

    return Validator(lang="en", level=2, output=None)


IDS = ["1", "2", "a", "a b", " a\n", "x/y/z", "e\u0301", "a.2", "\\1", "1-1"]
NOISE = [*PIECES, "e\u0301", "\u0301", "\xa0", "\x1c", "\r", "\0", "\ud83d", "|", "=", "isn\u2019t"]
TEXTS = st.lists(st.sampled_from(NOISE), max_size=8).map("".join)


@given(st.lists(st.tuples(TEXTS, st.sampled_from(IDS)), min_size=1, max_size=4))
@example([("", "a b"), ("Good lid. Poor fan.", "a b"), (" ", "a b")])
def test_output_passes_the_validator_loads_in_stanza_and_reads_back(
    rules_pipeline, validator, rows
):
    from stanza.utils.conll import CoNLL

    written = annotated(rules_pipeline, [Review(*row) for row in rows])
    state = validator.validate_file_handle(io.StringIO(written))
    assert state.passed(), f"{state}\n{written}"
    sentences = CoNLL.conll2doc(input_str=written).sentences
    assert len({sentence.sent_id for sentence in sentences}) == written.count("\n# sent_id")
    assert [(graph.text, name) for name, graph in read_conllu(written.split("\n"))] == rows


def test_columns_are_written_and_read_back(rules_pipeline):
    columns = [Column("pros", 0, 4), Column("cons", 6, 17)]
    written = annotated(rules_pipeline, [Review("None\n\nFlimsy lid.", "1", columns=columns)])
    assert '"column": "cons"' in written
    assert next(read_documents(written.split("\n"))).columns == [("pros", 0, 4), ("cons", 6, 17)]


def test_the_first_releases_empty_review_still_reads():
    old = '# newdoc id = a b\n# review = " "\n# sentiment = {"label": "neutral"}\n\n'
    assert next((name, graph.text, len(graph)) for name, graph in read_conllu(old.split("\n"))) == (
        "a b",
        " ",
        0,
    )
