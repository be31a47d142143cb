"""What a corpus says about its terms. Its size follows the vocabulary, not the corpus."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rulekit.engine.propagation import Term, barred_words, lessons
from rulekit.engine.stage import RuleStage
from rulekit.engine.view import View
from rulekit.graph import Graph, Span
from rulekit.opinions.layers import OPINIONS
from rulekit.opinions.phrases import aspect_phrase
from rulekit.pipeline.pipeline import Pipeline

_LONGEST_EXAMPLE = 200
_SIGNS = {"positive": 1, "negative": -1}


class Edge(NamedTuple):
    """``term`` follows by a rule from ``source``, once all that it ``needs`` is learned."""

    term: Term
    source: Term | None
    needs: frozenset[Term]
    rule: str


class Tie(NamedTuple):
    """Two opinion words that are joined: ``sign`` is 1 if they agree and -1 if they contrast."""

    word: str
    other: str
    sign: int


@dataclass
class Counts:
    """``votes`` are by (opinion, aspect, sign), and ``phrases`` by (head, n-gram)."""

    reviews: int = 0
    edges: Counter[Edge] = field(default_factory=Counter)
    mentions: Counter[str] = field(default_factory=Counter)
    phrases: Counter[tuple[str, str]] = field(default_factory=Counter)
    ties: Counter[Tie] = field(default_factory=Counter)
    votes: Counter[tuple[str, str, int]] = field(default_factory=Counter)
    tags: Counter[tuple[Term, str]] = field(default_factory=Counter)
    examples: dict[Term, tuple[int, str]] = field(default_factory=dict)

    def update(self, other: Counts) -> None:
        """Add another part of the corpus. The order of parts makes no difference."""
        self.reviews += other.reviews
        for name, counter in vars(self).items():
            if isinstance(counter, Counter):
                counter.update(getattr(other, name))
        for term, example in other.examples.items():
            self._offer(term, example)

    def _offer(self, term: Term, example: tuple[int, str]) -> None:
        self.examples[term] = min(self.examples.get(term, example), example)

    def add(self, pipeline: Pipeline, graph: Graph) -> None:
        """Count one review that has been through the pipeline."""
        self.reviews += 1
        view = View(graph, pipeline.context.lexicons)
        self.mentions.update(
            t for word, t in enumerate(graph.term) if graph.relation(word) != "compound"
        )
        matches = pipeline.stage(RuleStage).engine.matches(view)
        barred = barred_words(matches)
        edges: dict[tuple[str, int], set[Edge]] = {}
        targets: dict[int, set[str]] = {}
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
                if lexicon == "opinions" and source and source[0] == "aspects":
                    targets.setdefault(word, set()).add(source[1])
        for (lexicon, word), found in edges.items():
            term = (lexicon, graph.term[word])
            self.edges.update(found)
            self.tags[term, graph.upos[word]] += 1
            self._offer(term, _example(graph, word))
            if lexicon == "aspects":
                self._count_phrase(view, word)
            elif lexicon == "opinions" and word not in view.terms["opinions"]:
                self._count_polarity(view, word, targets.get(word, set()))

    def _count_phrase(self, view: View, word: int) -> None:
        graph = view.graph
        span = aspect_phrase(view, word)
        if span.start < word == span.stop - 1:
            before = [form for form in graph.folded[span.start : word] if form != "-"]
            phrase = " ".join([*before, graph.term[word]])
            self.phrases[graph.term[word], phrase] += 1
            self._offer(("aspects", phrase), _example(graph, word))

    def _count_polarity(self, view: View, word: int, aspects: set[str]) -> None:
        graph = view.graph

        def sign(word: int) -> int:
            negators = (
                c
                for c in graph.children[word]
                if c in view.terms["negators"] or "Polarity=Neg" in graph.feats[c]
            )
            return -1 if any(True for _ in negators) else 1

        if any(child in view.terms["excess"] for child in graph.children[word]):
            return  # a complaint, whatever the word
        first = graph.head[word] if graph.relation(word) == "conj" else word
        for other in (first, *graph.dependents(first, "conj")):
            later = max(word, other)
            if (
                other != word
                and graph.upos[other] == graph.upos[word]
                and not graph.dependents(later, "nsubj")
            ):
                turns = any(child in view.terms["contrasts"] for child in graph.children[later])
                self.ties[
                    Tie(
                        graph.term[word],
                        graph.term[other],
                        sign(word) * sign(other) * (-1 if turns else 1),
                    )
                ] += 1
        others = [
            link for link in graph.links[OPINIONS] if link.opinion and word not in link.opinion
        ]
        near = [
            link for link in others if link.opinion and link.opinion.head in graph.sentence_of[word]
        ]
        signs = {_SIGNS.get(link.polarity or "", 0) for link in near or others} - {0}
        contrast = any(w in view.terms["contrasts"] for w in graph.sentence_of[word])
        if len(signs) == 1 and not contrast:
            vote = signs.pop() * sign(word)
            self.votes.update((graph.term[word], aspect, vote) for aspect in ("", *aspects))


def _example(graph: Graph, word: int) -> tuple[int, str]:
    """The word's sentence, ranked so that one of middling length is chosen."""
    sentence = graph.sentence_of[word]
    start, stop = max(sentence.start, word - 15), min(sentence.stop, word + 15)
    text = " ".join(graph.text_of(Span(start, stop, word)).split())
    return abs(len(text) - 50), text[:_LONGEST_EXAMPLE]
