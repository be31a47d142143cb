import json
import subprocess
import sys
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit.pipeline.runner import LONGEST_REVIEW


def test_nothing_is_cut_at_a_models_length_limit(pipeline, triplets):
    found = triplets(pipeline("We arrived on Monday. " * 150 + "The mattress was awful."))
    assert ("mattress", "awful", "negative") in found


def test_repeats_have_their_own_offsets(pipeline):
    opinions = pipeline("The fan is noisy. " * 200).opinions
    assert [(o.aspect.start, o.opinion.start) for o in opinions] == [
        (n + 4, n + 11) for n in range(0, 3600, 18)
    ]


def test_a_run_on_text_is_split_into_workable_pieces(pipeline):
    result = pipeline("the blender is loud and the jar is nice " * 400)
    assert max(map(len, result.graph.sentences)) <= 128
    assert (
        len({o.aspect.start for o in result.opinions if o.aspect and o.aspect.text == "jar"}) > 360
    )


def test_thousands_of_emoji_are_one_word(pipeline, triplets):
    result = pipeline("The strap is great " + "🙂" * 5000)
    assert (len(result.graph), triplets(result)) == (5, [("strap", "great", "positive")])


def test_a_row_does_not_depend_on_its_batch(pipeline, reviews):
    texts = reviews(200)
    texts.insert(77, " ".join(map(str, range(700))))
    together = list(pipeline.pipe(texts))
    assert len(together) == 201
    assert together == list(pipeline.pipe(texts, batch_size=1))
    assert all(len(w) <= 128 for v in together[77].graph.vectors.values() for w in v.windows)


PIECES = [
    "The lid ",
    "isn\u2019t ",
    "good",
    "awful ",
    ". ",
    "😍",
    "<br>",
    "&#39;",
    "\ud83d",
    "\0",
    "\r\n",
    "İ",
    "-",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=30))
def test_any_text_gives_a_record_with_true_offsets_and_trees(pipeline, text):
    result = pipeline(text)
    assert result.error is None
    record = json.loads(result.to_json())
    assert record["text"] == text
    for opinion in record["opinions"]:
        for span in filter(None, (opinion["aspect"], opinion["opinion"])):
            assert text[span["start"] : span["end"]] == span["text"]
    for sentence in result.graph.sentences if result.graph else ():
        reached = [word for word in sentence if result.graph.deprel[word] == "root"]
        assert [result.graph.head[word] for word in reached] == [-1]
        for word in reached:
            reached += result.graph.children[word]
        assert sorted(reached) == list(sentence)


def test_pipe_is_lazy(pipeline):
    endless = (f"Lamp {n} is great." for n in count())
    assert [result.id for result in islice(pipeline.pipe(endless), 3)] == ["1", "2", "3"]


def test_a_text_past_the_limit_is_refused_in_its_own_record(pipeline):
    refused, fine = pipeline.pipe(["a " * LONGEST_REVIEW, "Great lamp."])
    assert "200,000 characters" in refused.error
    assert fine.opinions


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La batería dura muy poco y la pantalla se rompió en una semana.", "es"),
        ("Der Akku ist leider sehr schwach und das Gehäuse wirkt billig.", "de"),
        ("यह फ़ोन बहुत अच्छा है और इसकी बैटरी भी शानदार है।", "hi"),
        ("Muy bueno", None),
        ("Phone bahut accha hai lekin battery backup is very bad yaar", None),
        ("Paneer tikka masala, dal makhani, gulab jamun, biryani: awesome", None),
    ],
)
def test_a_row_clearly_in_another_language_is_marked_and_given_no_opinions(
    pipeline, text, language
):
    result = pipeline(text)
    assert (result.language, result.error) == (language, None)
    assert not (language and result.opinions)


def test_the_default_run_imports_nothing_heavy_and_opens_no_socket():
    program = """
import sys
events = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and events.append(event))
import rulekit
assert rulekit.load()("The battery life is great.").opinions
print(events + [m for m in ("torch", "stanza", "dask", "nltk", "pandas", "scipy") if m in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"presett": "rules"}, "unknown setting 'presett': use 'preset'"),
        ({"parser": "stanzza"}, "use 'stanza'"),
        ({"parser": "words"}, "needs 'syntax'"),
        ({"lang": "sw"}, "--lexicon.*rulekit train"),
        ({"lang": "hi", "parser": "compact"}, "no compact parser for language 'hi'"),
        ({"model": "nowhere"}, "not a model folder"),
        ({"rules": "nowhere.yaml"}, "no such rule file"),
    ],
)
def test_a_wrong_setting_says_what_to_do(settings, message):
    with pytest.raises(rulekit.RulekitError, match=message):
        rulekit.load(**settings)


def test_a_newer_model_format_is_refused_with_both_versions(write):
    manifest = write("model/manifest.json", '{"format": 7, "kind": "triplets", "lang": "en"}')
    with pytest.raises(rulekit.RulekitError, match=r"format 7, and this rulekit reads format 2"):
        rulekit.load(model=manifest.parent)


def test_more_threads_for_single_calls_change_no_vector(monkeypatch, reviews):
    monkeypatch.delenv("OMP_NUM_THREADS")
    pipeline, text = rulekit.load(), " ".join(reviews(8))
    first, again = pipeline(text), pipeline(text)
    (ours,), (theirs,) = (result.graph.vectors.values() for result in (first, again))
    assert first == again
    assert (ours.values == theirs.values).all()
