"""From the scorers' chances to spans."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from rulekit.graph import Graph, Word
from rulekit_bilstm.bounds import rule_out
from rulekit_bilstm.decoding import ASPECT, LONGEST_SPAN, OPINION, best_spans, overlap

WORDS = [("lid", "NOUN", "obj"), ("of", "ADP", "case"), ("is", "AUX", "aux"), ("<", "X", "dep")]
GAPS = [" ", " ", "\n", "\n\n", " <br> "]
quick = settings(max_examples=60, derandomize=True, deadline=None)


@quick
@given(st.lists(st.tuples(st.sampled_from(GAPS), st.sampled_from(WORDS)), min_size=3, max_size=14))
def test_just_the_spans_that_cannot_be_phrases_are_ruled_out(parts):
    text, words = "", []
    for gap, (form, upos, deprel) in parts:
        text += gap + form
        words.append(Word(form, len(text) - len(form), len(text), upos=upos, deprel=deprel))
    graph = Graph(text)
    graph.add_sentence(words)
    window = range(1, len(words) - 1)
    chances = np.ones((len(window), LONGEST_SPAN, 2), np.float32)
    rule_out(graph, window, chances)
    for first in window:
        for last in range(first, min(first + LONGEST_SPAN, window.stop)):
            whole = all(gap in (" ", "\n") for gap, _ in parts[first + 1 : last + 1])
            left = chances[first - window.start, last - first]
            assert left[ASPECT] == (whole and words[last].form != "of")
            assert left[OPINION] == (whole and (first, words[last].form) != (last, "is"))


@quick
@given(st.integers(1, 80), st.integers(0, 1000))
def test_a_likely_span_is_taken_unless_a_likelier_one_has_a_word_of_it(count, seed):
    chances = np.random.default_rng(seed).random((count, LONGEST_SPAN), np.float32)
    taken = best_spans(chances, 0.8)
    for (first, extra), chance in np.ndenumerate(chances):
        span = first, first + extra
        beaten = any(overlap(span, other) and p > chance for other, p in taken.items())
        assert (span in taken) == (chance > 0.8 and span[1] < count and not beaten)
