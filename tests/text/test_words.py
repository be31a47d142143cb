import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulekit.pipeline.loading import make_context
from rulekit.pipeline.splitting import WordsParser


@pytest.fixture(scope="module")
def parse():
    parser = WordsParser(make_context())
    parser.load()
    return lambda text: parser.parse([text])[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It isn\u2019t ok", "It is n\u2019t ok"),
        ("dont buy", "do nt buy"),
        ("I don 't care", "I do n't care"),
        ("phone.camera,bad!!", "phone . camera , bad !!"),
        ("$3.50 for 16GB, e.g. at shop.com", "$ 3.50 for 16 GB , e.g. at shop.com"),
        ("well-made e-reader", "well - made e-reader"),
        ("nice😍😍ok :)", "nice 😍😍 ok :)"),
        ("<b>wasn&amp;#39;t</b> 2 < 3", "was n't 2 < 3"),
        ("बैटरी अच्छी है।", "बैटरी अच्छी है ।"),
        ("stur\u00addy cafe\u0301", "sturdy café"),
    ],
)
def test_words(parse, text, words):
    assert parse(text).form == words.split()


def test_sentences_end_at_stops_and_lines_but_not_at_a_wrapped_line(parse):
    wrapped = "a long line of words that reaches right up to the margin of the page\nand goes on"
    graph = parse(f"Fine. Pros:\nlight<br>cheap\n\n{wrapped}")
    assert [graph.form[s.start] for s in graph.sentences] == ["Fine", "Pros", "light", "cheap", "a"]


@given(st.text(max_size=60) | st.text("an't &;#39<>br/.\n", max_size=30))
def test_offsets_are_in_order_and_within_the_text(parse, text):
    graph = parse(text)
    offsets = [offset for pair in zip(graph.start, graph.end, strict=True) for offset in pair]
    assert offsets == sorted(offsets)
    assert all(start < end <= len(text) for start, end in zip(graph.start, graph.end, strict=True))
    assert all(graph.form)
