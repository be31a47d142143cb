"""Counting how often each shape is right, and choosing those that add the most."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

from rulekit.engine.view import View
from rulekit.gold import Gold, Labelled
from rulekit.graph import ROOT, Graph, Kind, Link, Polarity, Span
from rulekit.lexicon import Lexicons
from rulekit.mining.shapes import Shape, route, shapes_in
from rulekit.opinions.layers import OPINIONS, SCOPE
from rulekit.opinions.reading.negation import Negation

Value = TypeVar("Value")


class Candidate(NamedTuple):
    """A shape that stands ``negated`` or not, with the polarity that the labels then give it."""

    shape: Shape
    negated: bool
    polarity: Polarity


class Lesson:
    """A labelled review, after the rules in force have run on it."""

    def __init__(self, labelled: Labelled, graph: Graph, lexicons: Lexicons) -> None:
        self.graph, self._lexicons = graph, lexicons
        self.labels = [
            (graph.words_at(*label.opinion), label)
            for label in labelled.labels
            if label.opinion and label.polarity
        ]
        self._found = {cell for link in graph.links[OPINIONS] for cell in _cells(link)}
        self._unasserted = {mark.opinion for mark in graph.marks.get(SCOPE["unasserted"], ())}

    def is_found(self, words: range, polarity: Polarity | None) -> bool:
        return any((word, polarity) in self._found for word in words)

    @cached_property
    def missed(self) -> list[tuple[range, Gold]]:
        return [(w, label) for w, label in self.labels if not self.is_found(w, label.polarity)]

    def places(self, wanted: Collection[Shape] | None) -> Iterator[tuple[Shape, bool, int, range]]:
        """The wanted shapes, or else those within missed labels: each negated or not, and where."""
        view = View(self.graph, self._lexicons)
        negation = Negation(view)
        missed = {word for words, _ in self.missed for word in words}
        for shape, head, words in shapes_in(view):
            if missed.issuperset(words) if wanted is None else shape in wanted:
                head = self.graph.span(words.start, words.stop).head if head == ROOT else head
                gaps = tuple(words[1:-1]) if shape.relation else ()
                span = Span(words.start, words.stop, head, gaps=gaps)
                if head not in self._unasserted:
                    yield shape, len(negation.negators(span)) % 2 == 1, head, words


def _cells(link: Link) -> list[tuple[int, Polarity | None]]:
    words = range(link.opinion.start, link.opinion.stop) if link.opinion else ()
    return [(word, link.polarity) for word in words]


class Hit(NamedTuple):
    """Where a candidate would make a new finding, with the label that bears it out, if any."""

    lesson: Lesson
    head: int
    words: range
    label: Gold | None

    def cells(self, polarity: Polarity) -> list[object]:
        """What it uses up: its words, and its label."""
        cells: list[object] = [(self.lesson, word, polarity) for word in self.words]
        return [*cells, (self.lesson, self.label)] if self.label else cells


@dataclass(frozen=True)
class Proposal:
    """A candidate with the hits that it adds, and all its hits in the held-out reviews."""

    candidate: Candidate
    hits: list[Hit]
    held_out: list[Hit]

    @cached_property
    def right(self) -> list[Hit]:
        return [hit for hit in self.hits if hit.label]

    @property
    def held_out_right(self) -> int:
        return sum(hit.label is not None for hit in self.held_out)

    @cached_property
    def kind(self) -> Kind | None:
        return _usual(hit.label.kind for hit in self.right if hit.label)

    @property
    def topic(self) -> str | None:
        return _usual(hit.label.topic for hit in self.right if hit.label)

    def routes(self) -> Iterator[str | None]:
        """For each right hit, the path to its label's aspect."""
        for lesson, head, _, label in self.right:
            words = lesson.graph.words_at(*label.aspect) if label and label.aspect else None
            aspect = lesson.graph.span(words.start, words.stop).head if words else head
            yield route(lesson.graph, head, aspect)


def _usual(values: Iterable[Value]) -> Value | None:
    """The value that at least half have."""
    counts = Counter(values)
    value, count = counts.most_common(1)[0]
    return value if 2 * count >= counts.total() else None


def candidates_in(lessons: Iterable[Lesson], support: int) -> list[Candidate]:
    """Those that lie within the missed labels of at least so many reviews."""
    counts = Counter(
        candidate
        for lesson in lessons
        if lesson.missed
        for candidate in {
            Candidate(shape, negated, label.polarity)
            for shape, negated, head, _ in lesson.places(None)
            for words, label in lesson.missed
            if head in words and label.polarity
        }
    )
    return [candidate for candidate, count in counts.items() if count >= support]


def hits_of(
    candidates: Iterable[Candidate], lessons: Iterable[Lesson]
) -> dict[Candidate, list[Hit]]:
    """Where each would say what the rules in force do not."""
    by_shape = defaultdict(list)
    for candidate in candidates:
        by_shape[candidate.shape].append(candidate)
    hits = defaultdict(list)
    for lesson in lessons:
        for shape, negated, head, words in lesson.places(by_shape):
            for candidate in by_shape[shape]:
                if candidate.negated == negated and not lesson.is_found(words, candidate.polarity):
                    fitting = (
                        label
                        for at, label in lesson.missed
                        if label.polarity == candidate.polarity
                        if at.start < words.stop and words.start < at.stop
                    )
                    hits[candidate].append(Hit(lesson, head, words, next(fitting, None)))
    return hits


def choose(
    lessons: Sequence[Lesson], held_out: Sequence[Lesson], support: int, precision: float
) -> list[Proposal]:
    """The candidate that gains most goes first, and each later one counts only what is left."""
    hits = hits_of(candidates_in(lessons, support), lessons)
    taken: set[object] = set()

    def rated(candidate: Candidate) -> tuple[tuple[int, bool, int, Candidate], list[Hit]] | None:
        left = [hit for hit in hits[candidate] if taken.isdisjoint(hit.cells(candidate.polarity))]
        right = [hit for hit in left if hit.label]
        if len({hit.lesson for hit in right}) < support or len(right) < precision * len(left):
            return None
        # Where the gain is the same, an entry is simpler than a rule, and a short one than a long.
        shape = candidate.shape
        loss = len(left) - 2 * len(right)
        return (loss, bool(shape.relation), shape.term.count(" "), candidate), left

    queue = sorted(rating[0] for rating in map(rated, hits) if rating)
    chosen: dict[Candidate, list[Hit]] = {}
    while queue:
        if rating := rated(candidate := heapq.heappop(queue)[-1]):
            if queue and rating[0] > queue[0]:
                heapq.heappush(queue, rating[0])
                continue
            chosen[candidate] = rating[1]
            taken.update(cell for hit in rating[1] for cell in hit.cells(candidate.polarity))
    checked = hits_of(chosen, held_out)
    return [Proposal(candidate, left, checked[candidate]) for candidate, left in chosen.items()]
