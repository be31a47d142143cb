"""What a corpus says about its terms. Its size follows the vocabulary, not the corpus."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rulekit.batch.pipeline import Pipeline
from rulekit.engine.propagation import Term, barred_words, lessons
from rulekit.engine.view import View
from rulekit.graph import Graph, Span
from rulekit.learning.usage import Usage
from rulekit.opinions.candidates import RuleStage
from rulekit.opinions.phrases import aspect_phrase

_LONGEST_EXAMPLE = 200


class Edge(NamedTuple):
    """``term`` follows by a rule from ``source``, once all that it ``needs`` is learned."""

    term: Term
    source: Term | None
    needs: frozenset[Term]
    rule: str


@dataclass
class Counts:
    """``phrases`` are by (head, n-gram)."""

    reviews: int = 0
    edges: Counter[Edge] = field(default_factory=Counter)
    mentions: Counter[str] = field(default_factory=Counter)
    phrases: Counter[tuple[str, str]] = field(default_factory=Counter)
    usage: Usage = field(default_factory=Usage)
    examples: dict[Term, tuple[int, str]] = field(default_factory=dict)

    def update(self, other: Counts) -> None:
        """Add another part of the corpus. The order of parts makes no difference."""
        self.reviews += other.reviews
        for name, counter in vars(self).items():
            if isinstance(counter, Counter | Usage):
                counter.update(getattr(other, name))
        for term, example in other.examples.items():
            self._offer(term, example)

    def _offer(self, term: Term, example: tuple[int, str]) -> None:
        self.examples[term] = min(self.examples.get(term, example), example)

    def add(self, pipeline: Pipeline, graph: Graph, rating: str = "") -> None:
        """Count one review that has been through the pipeline, with its stars as written."""
        self.reviews += 1
        view = View(graph, pipeline.context.lexicons)
        self.mentions.update(
            t for word, t in enumerate(graph.term) if graph.relation(word) != "compound"
        )
        matches = pipeline.stage(RuleStage).engine.matches(view)
        barred = barred_words(matches)
        edges: dict[tuple[str, int], set[Edge]] = {}
        for match in matches:
            premises = [(name, match.row[slot]) for slot, name in match.compiled.matcher.premises]
            premises = premises or [
                (name, word)
                for name in ("opinions", "aspects")
                for word in match.row
                if word in view.terms[name]
            ]
            if not barred.isdisjoint(premises):
                continue
            for lexicon, word in lessons(match, barred):
                source = next(((name, graph.term[w]) for name, w in premises if w != word), None)
                edge = Edge(
                    (lexicon, graph.term[word]), source, match.needs, match.compiled.rule.id
                )
                edges.setdefault((lexicon, word), set()).add(edge)
        for (lexicon, word), found in edges.items():
            term = (lexicon, graph.term[word])
            self.edges.update(found)
            if lexicon != "opinions":
                self._offer(term, _example(graph, word))
            if lexicon == "aspects":
                self._count_phrase(view, word)
        scored = any(layer.endswith(".candidates") for layer in pipeline.context.scored_layers)
        vetoed = {word for lexicon, word in barred if lexicon == "opinions"}
        for new, word, reading in self.usage.add(view, rating, scored, vetoed):
            self._offer(("opinions", new), _example(graph, word))
            if reading:
                scorer = next((e.name for e in reading.evidence if e.source == "model"), "scorer")
                self.edges[Edge(("opinions", new), None, frozenset(), scorer)] += 1

    def _count_phrase(self, view: View, word: int) -> None:
        graph = view.graph
        span = aspect_phrase(view, word)
        if span.start < word == span.stop - 1:
            before = [form for form in graph.folded[span.start : word] if form != "-"]
            phrase = " ".join([*before, graph.term[word]])
            self.phrases[graph.term[word], phrase] += 1
            self._offer(("aspects", phrase), _example(graph, word))


def _example(graph: Graph, word: int) -> tuple[int, str]:
    """The word's sentence, ranked so that one of middling length is chosen."""
    sentence = graph.sentence_of[word]
    start, stop = max(sentence.start, word - 15), min(sentence.stop, word + 15)
    text = " ".join(graph.text_of(Span(start, stop, word)).split())
    return abs(len(text) - 50), text[:_LONGEST_EXAMPLE]
