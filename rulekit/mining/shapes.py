"""The shapes that a mined rule can have, and where they stand in a review."""

from collections.abc import Iterator
from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import ROOT, Graph

_LONGEST_PHRASE = 4
_CONTENT = ("VERB", "ADJ", "NOUN", "ADV")
_LOOSE = ("punct", "cc", "conj", "parataxis", "discourse", "dep", "list", "appos")
_NEAR = 5


class Shape(NamedTuple):
    """A word or phrase; or else a word with a dependent that has this ``relation`` and ``lemma``.

    With a dependent the ``term`` may be empty, and then any word with the tag will do.
    """

    term: str
    upos: str = ""
    relation: str = ""
    lemma: str = ""


def shapes_in(view: View) -> Iterator[tuple[Shape, int, range]]:
    """Every shape in a review, with its head word and the words that it spans."""
    graph = view.graph
    terms = graph.term
    plain = [term.replace("'", "").isalpha() for term in terms]
    for word, term in enumerate(terms):
        if not plain[word]:
            continue
        upos, end = graph.upos[word], graph.sentence_of[word].stop
        for stop in range(word + 2, min(word + _LONGEST_PHRASE, end) + 1):
            if not plain[stop - 1]:
                break
            yield Shape(" ".join(terms[word:stop])), ROOT, range(word, stop)
        if upos not in _CONTENT:
            continue
        yield Shape(term, upos), word, range(word, word + 1)
        for child in graph.children[word]:
            relation = graph.deprel[child]
            if plain[child] and abs(child - word) <= _NEAR and relation not in _LOOSE:
                words = range(min(word, child), max(word, child) + 1)
                if relation == "compound:prt" and child > word + 1:
                    yield Shape(f"{term} {terms[child]}"), word, words
                yield Shape(term, upos, relation, terms[child]), word, words
                yield Shape("", upos, relation, terms[child]), word, words


def route(graph: Graph, source: int, target: int) -> str | None:
    """The path between two words as a pattern writes it, if it has at most two edges."""
    up, down = graph.ancestors(source, 3), graph.ancestors(target, 3)
    top = next((word for word in up if word in down), None)
    if top is None or source == target:
        return None
    steps = [f"<{graph.relation(word)}" for word in up[: up.index(top)]]
    steps += [graph.relation(word) for word in reversed(down[: down.index(top)])]
    return " ".join(steps) if len(steps) <= 2 else None
