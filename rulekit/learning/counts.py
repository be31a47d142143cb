"""What a corpus says about its terms. Its size follows the vocabulary, not the corpus."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from rulekit.batch.pipeline import Pipeline
from rulekit.engine.propagation import Term, barred_words, lessons
from rulekit.engine.view import View
from rulekit.graph import Graph, Span
from rulekit.opinions.candidates import RuleStage
from rulekit.opinions.layers import OPINIONS
from rulekit.opinions.phrases import aspect_phrase
from rulekit.opinions.reading.negation import Negation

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
            # "Too" makes a complaint of any word, so it tells nothing about this one.
            new = lexicon == "opinions" and word not in view.terms["opinions"]
            if new and not _has(view, word, "excess"):
                self._count_ties(view, word)
                self._count_context(view, word, targets.get(word, set()))

    def _count_phrase(self, view: View, word: int) -> None:
        graph = view.graph
        span = aspect_phrase(view, word)
        if span.start < word == span.stop - 1:
            before = [form for form in graph.folded[span.start : word] if form != "-"]
            phrase = " ".join([*before, graph.term[word]])
            self.phrases[graph.term[word], phrase] += 1
            self._offer(("aspects", phrase), _example(graph, word))

    def _count_ties(self, view: View, word: int) -> None:
        graph = view.graph
        first = graph.head[word] if graph.relation(word) == "conj" else word
        for other in {first, *graph.dependents(first, "conj")} - {word}:
            later = max(word, other)
            if graph.upos[other] == graph.upos[word] and not graph.dependents(later, "nsubj"):
                turn = -1 if _has(view, later, "contrasts") else 1
                sign = turn * _sign(view, word) * _sign(view, other)
                self.ties[Tie(graph.term[word], graph.term[other], sign)] += 1

    def _count_context(self, view: View, word: int, aspects: set[str]) -> None:
        """The other opinions of the sentence, or else of the review, vote if they all agree."""
        graph = view.graph
        sentence = graph.sentence_of[word]
        others = [
            (x.opinion, x.polarity)
            for x in graph.links[OPINIONS]
            if x.opinion and word not in x.opinion
        ]
        near = [(span, polarity) for span, polarity in others if span.head in sentence]
        signs = {_SIGNS.get(polarity or "", 0) for _, polarity in near or others} - {0}
        if len(signs) == 1 and not any(other in view.terms["contrasts"] for other in sentence):
            vote = signs.pop() * _sign(view, word)
            self.votes.update((graph.term[word], aspect, vote) for aspect in ("", *aspects))


def _has(view: View, word: int, lexicon: str) -> bool:
    return any(child in view.terms[lexicon] for child in view.graph.children[word])


def _sign(view: View, word: int) -> int:
    return -1 if len(Negation(view).negators(Span(word, word + 1, word))) % 2 else 1


def _example(graph: Graph, word: int) -> tuple[int, str]:
    """The word's sentence, ranked so that one of middling length is chosen."""
    sentence = graph.sentence_of[word]
    start, stop = max(sentence.start, word - 15), min(sentence.stop, word + 15)
    text = " ".join(graph.text_of(Span(start, stop, word)).split())
    return abs(len(text) - 50), text[:_LONGEST_EXAMPLE]
