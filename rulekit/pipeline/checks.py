"""Checking what a parser returns, so that its faults are not blamed on a later stage."""

from collections.abc import Sequence
from operator import le

from rulekit.graph import ROOT, Graph, fold
from rulekit.graph.model import COLUMNS

_FEWEST_MISPLACED, _SAMPLE = 3, 50


def parser_fault(texts: Sequence[str], graphs: object) -> str | None:
    """What is wrong with the graphs that a parser gave for the texts, if anything is."""
    if not isinstance(graphs, list | tuple):
        return f"gave {type(graphs).__name__}, not a list of graphs"
    if len(graphs) != len(texts):
        return f"gave {len(graphs)} graph(s) for {len(texts)} text(s)"
    for text, graph in zip(texts, graphs, strict=True):
        if not isinstance(graph, Graph):
            return f"gave {type(graph).__name__}, not a Graph"
        if graph.text != text:
            return "changed the text. A graph keeps the text that was given, and points into it"
        columns = (*COLUMNS, "children", "folded", "term", "sentence_of")
        if any(len(getattr(graph, column)) != len(graph) for column in columns):
            return "gave columns of different lengths. Add words with Graph.add_sentence"
        if len(graph) and (fault := _offset_fault(graph) or _tree_fault(graph)):
            return fault
    return None


def _offset_fault(graph: Graph) -> str | None:
    start, end, text = graph.start, graph.end, graph.text
    advice = "Offsets count characters from the start of the whole text"
    if start[0] < 0 or max(end) > len(text) or not all(map(le, start, end)):
        return f"gave a word outside the text. {advice}"
    if start != sorted(start):
        return f"gave words that are not in the order of the text. {advice}"

    def misplaced(word: int) -> bool:
        return graph.folded[word] not in fold(text[start[word] : end[word]])

    # A parser may respell words, as by dropping soft hyphens. But if most of them stand in the text
    # as it spells them, and not where it says, then the offsets are wrong.
    if graph.multiwords or not any(map(misplaced, range(len(graph))[-2:])):
        return None
    plain = [word for word, form in enumerate(graph.form) if form.isascii() and form.isalpha()]
    plain = plain[-_SAMPLE:]
    wrong = [word for word in plain if misplaced(word) and graph.form[word] in text]
    if len(wrong) < max(_FEWEST_MISPLACED, len(plain) / 2):
        return None
    word = wrong[0]
    there = text[start[word] : end[word]]
    return f"placed the word {graph.form[word]!r} where the text has {there!r}. {advice}"


def _tree_fault(graph: Graph) -> str | None:
    for sentence in graph.sentences:
        reached = [word for word in sentence if graph.head[word] == ROOT]
        for word in reached:  # grows while it is walked
            reached += graph.children[word]
        if len(reached) != len(sentence):
            return (
                "gave heads that form no tree. A Word's head counts from 1 within its sentence, "
                "and is 0 for the root"
            )
    return None
