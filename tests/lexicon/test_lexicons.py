import pytest

import rulekit
from rulekit.lexicon import Lexicons, read_lexicons


def entries(file):
    return [(e.term, e.score) for e in Lexicons(read_lexicons(file)).get("opinions")]


@pytest.mark.parametrize(
    "content",
    [
        "term\tpolarity\nzappy\tpositive\nmeh café\tnegative\n",
        "zappy\tpositive\nmeh café\tnegative",
        "zappy\t2\nmeh café\t-2",
        "My words;\r\n\r\n Term ;Score\r\nZappy;2,0\r\n;\r\nmeh café;\u22122\r\n".encode("utf-16"),
        '# notes\rpolarity,term\rPOSITIVE,zappy\rneg,"meh café"\r'.encode("cp1252"),
    ],
)
def test_a_lexicon_reads_the_same_however_it_is_saved(write, content):
    assert entries(write("mine.tsv", content)) == [("zappy", 2), ("meh café", -2)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x\tpostive", "use 'positive'"),
        ("x\t\t9", "between -4 and 4"),
        ("x\t\t1\tJJ", "unknown tag"),
    ],
)
def test_a_bad_row_is_named(write, row, message):
    with pytest.raises(rulekit.RulekitError, match=f"mine.tsv:2: .*{message}"):
        read_lexicons(write("mine.tsv", f"term\tpolarity\tscore\tupos\n{row}\n"))


@pytest.mark.parametrize(
    ("name", "content", "score"),
    [
        ("negative-words.txt", ";;; a comment, long\n\nzappy\n", -2),
        (
            "clues.tff",
            "type=weaksubj len=1 word1=zappy pos1=adj stemmed1=n priorpolarity=positive\n",
            1.5,
        ),
        (
            "swn.txt",
            "# POS\tID\na\t00000001\t0.75\t0\tzappy#1\tgloss\nn\t00000002\t0\t0\tdesk#1\tgloss\n\t\t#\n",
            3,
        ),
    ],
)
def test_published_formats(write, name, content, score):
    assert entries(write(name, content)) == [("zappy", score)]


@pytest.mark.parametrize(
    "content", ["My words\nterm\nlid\nword\n", "word\nlid\nword\n", "lid\nword\n"]
)
def test_a_single_column_keeps_its_terms_and_drops_its_title_and_header(write, content):
    assert Lexicons(read_lexicons(write("parts.tsv", content))).get("parts").terms() == [
        "lid",
        "word",
    ]


def test_a_users_entry_outranks_the_model_and_the_bundled_words(write, triplets):
    words = write(
        "mine.tsv", "term\tpolarity\taspect\nnoisy\tpositive\thorn\nflimsy\tnone\nblue\tnegative\n"
    )
    pipeline = rulekit.load(lexicon=words)
    assert triplets(pipeline("The horn is noisy.")) == [("horn", "noisy", "positive")]
    assert triplets(pipeline("The fan is noisy.")) == [("fan", "noisy", "negative")]
    assert all(opinion is None for _, opinion, _ in triplets(pipeline("The lid is flimsy.")))
    (opinion,) = pipeline("The lid is blue.").opinions
    assert (opinion.polarity, opinion.confidence) == ("negative", 1)
    assert ("lexicon", "mine.tsv:blue") in opinion.evidence


def test_users_extend_the_n_gram_dictionary(write, rules_pipeline, triplets):
    text = "I asked about a flux widget."
    extended = rulekit.load(lexicon=write("aspects.tsv", "term\nflux widget\n"))
    (opinion,) = extended(text).opinions
    assert (opinion.aspect.text, opinion.opinion) == ("flux widget", None)
    assert ("rule", "noun-phrase") in opinion.evidence
    assert ("rule", "noun-phrase") not in [
        e for o in rules_pipeline(text).opinions for e in o.evidence
    ]
