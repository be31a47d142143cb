import logging
import re
from dataclasses import replace

import pytest

import rulekit
from rulekit.graph import Graph, Word

TEXT = "The lid is very good"


def graph_of(text, **changes):
    graph = Graph(text)
    words = (
        Word(found[0], *found.span(), upos="X", head=number, deprel="dep")
        for number, found in enumerate(re.finditer(r"\w+", text))
    )
    graph.add_sentence(w._replace(**{k: f(w) for k, f in changes.items()}) for w in words)
    return graph


def pipeline_of(parse, **settings):
    class Mine(rulekit.Parser):
        def parse(self, texts):
            return parse(texts[0])

        @rulekit.hookimpl
        def rulekit_parsers(self):
            return {"mine": lambda context: self}

        @rulekit.hookimpl
        def rulekit_default_parsers(self):
            return {"mine": 30}

    return rulekit.Pipeline(rulekit.load(plugins=[Mine()], **settings).context, ["syntax"])


@pytest.mark.parametrize(
    ("parse", "message"),
    [
        (lambda text: None, "not a list of graphs"),
        (lambda text: [], "0 graph(s) for 1 text(s)"),
        (lambda text: [text], "gave str, not a Graph"),
        (lambda text: [graph_of(text.lower())], "changed the text"),
        (lambda text: [replace(graph_of(text), lemma=[])], "different lengths"),
        (lambda text: [graph_of(text, end=lambda w: w.end + 1)], "outside the text"),
        (lambda text: [graph_of(text, start=lambda w: w.start % 10)], "not in the order"),
        (lambda text: [graph_of(text, end=lambda w: w.end - 1)], "'The' where the text has 'Th'"),
        (lambda text: [graph_of(text, head=lambda w: w.head or 2)], "no tree"),
        (lambda text: [graph_of(text, head=lambda w: w.head - 1)], "counts from 1"),
        (lambda text: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_parsers_fault_is_laid_at_its_door(parse, message):
    error = pipeline_of(parse)(TEXT).error
    assert "the parser 'mine'" in error and message in error


def test_a_parser_may_respell_words_and_be_the_default():
    parse = lambda text: [graph_of(text, form=lambda w: w.form.lower().replace("good", "fine"))]  # noqa: E731
    assert pipeline_of(parse)(TEXT).graph.form == ["the", "lid", "is", "very", "fine"]


def test_words_with_unseen_characters_pass_the_check(pipeline):
    assert pipeline("ca\u00adble bat\u200btery ch\u00adarger").error is None


def test_a_parser_that_promises_trees_and_gives_none_is_reported(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("rulekit"), "propagate", True)
    pipeline_of(lambda text: [graph_of(text, upos=lambda w: "_", deprel=lambda w: "_")])(TEXT)
    assert "'mine' gives no tags and no tree" in caplog.text


def test_without_a_parser_for_the_language_the_run_is_refused():
    with pytest.raises(rulekit.RulekitError, match="no plugin offers a parser"):
        rulekit.load(preset="rules", disable_plugin=["compact", "stanza"])
