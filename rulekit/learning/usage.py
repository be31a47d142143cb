"""How a corpus uses the words that no lexicon lists: whether to judge, and with which sign."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from fnmatch import filter as matching
from typing import NamedTuple

from rulekit.engine.view import View
from rulekit.graph import Link, Span
from rulekit.opinions.layers import CANDIDATES, OPINIONS, RULE_CANDIDATES
from rulekit.opinions.reading.negation import Negation

_LEAST_CONFIDENCE = 0.3
_SIGNS: dict[str | None, int] = {"positive": 1, "negative": -1}
_CONTENT = frozenset({"ADJ", "ADV", "VERB", "NOUN", "PROPN", "INTJ"})
_NEVER = ("descriptive_words", "general_adjectives", "magnitudes", "intensifiers", "negators")
"""Lexicons whose words have another job."""


class Tie(NamedTuple):
    """Two opinion words that are joined: ``sign`` is 1 if they agree and -1 if they contrast."""

    word: str
    other: str
    sign: int


class Use(NamedTuple):
    """A word that may be judging, with what it is said of. ``turn`` is -1 if it is negated."""

    word: str
    aspect: str
    turn: int


@dataclass
class Usage:
    """Counts by word. A word counts once in a review, where it first stands.

    ``judging`` has the mentions that look like opinions, and the other counts are of those alone.
    ``readings`` and ``contexts`` pair a use with the sign that a scorer gave it, or that the
    opinions around it have. ``stars`` pairs it with its review's rating as that is written.
    """

    mentions: Counter[str] = field(default_factory=Counter)
    unclear: Counter[str] = field(default_factory=Counter)
    """The mentions of an adjective that no scorer was there to read, and no rule can tell of."""
    judging: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    tags: Counter[tuple[str, str]] = field(default_factory=Counter)
    forms: Counter[tuple[str, str]] = field(default_factory=Counter)
    ties: Counter[Tie] = field(default_factory=Counter)
    readings: Counter[tuple[Use, int]] = field(default_factory=Counter)
    contexts: Counter[tuple[Use, int]] = field(default_factory=Counter)
    stars: Counter[tuple[Use, str]] = field(default_factory=Counter)
    ratings: Counter[str] = field(default_factory=Counter)
    """How many reviews have each rating."""

    def update(self, other: "Usage") -> None:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))

    def add(
        self, view: View, rating: str, scored: bool, vetoed: Collection[int]
    ) -> Iterator[tuple[str, int, Link | None]]:
        """Count a review. Yield each judging term with its word, and its reading by a scorer."""
        graph = view.graph
        self.ratings[rating] += 1
        read = _readings(view)
        for term, word in _unlisted(view).items():
            self.mentions[term] += 1
            reading, is_adjective = read.get(word), graph.upos[word] == "ADJ"
            # "Too" makes a complaint of any word, so it tells nothing about this one.
            if not (reading or is_adjective) or word in vetoed or _has(view, word, "excess"):
                continue
            ties = list(_ties(view, word)) if is_adjective else []
            self.ties.update(tie for tie, _ in ties)
            # With no scorer to ask, an adjective may judge where it is said of something. One that
            # only ever stands before its noun, as "front" does, names a kind of thing.
            stated = not scored and bool(graph.dependents(word, "nsubj"))
            if not (reading or stated or any(listed for _, listed in ties)):
                self.unclear[term] += not scored
                continue
            use = Use(term, _said_of(view, word), _turn(view, word))
            self.judging[term] += 1
            self.tags[term, graph.upos[word]] += 1
            self.forms[term, graph.folded[word] if term == graph.term[word] else term] += 1
            self.stars[use, rating] += 1
            if reading:
                self.readings[use, _SIGNS.get(reading.polarity, 0)] += 1
                self.events[term] += reading.kind == "event"
            elif sign := _context(view, word):
                self.contexts[use, sign] += 1
            yield term, word, reading


def _unlisted(view: View) -> dict[str, int]:
    """Each term that could be learned, with its first word. A verb takes its particle along."""
    graph = view.graph
    lexicons = (view.terms[name].values() for name in ("opinions", "aspects", *_NEVER))
    taken = {word for terms in lexicons for found in terms for word in found.span.own_words()}
    verbs = view.particle_verbs
    return {
        verbs[word].spellings[-1] if word in verbs else graph.term[word]: word
        for word in reversed(range(len(graph)))
        if graph.upos[word] in _CONTENT and word not in taken
        if len(graph.term[word]) > 2 and not any(map(str.isdigit, graph.term[word]))
    }


def _readings(view: View) -> dict[int, Link]:
    """The scorers' surest candidate on each word, where it rests on that word alone.

    One that is too doubtful to report counts too: recurring is what makes it believable.
    """
    graph = view.graph
    layers = set(matching(graph.links, CANDIDATES)) - {RULE_CANDIDATES}
    links = (link for layer in sorted(layers) for link in graph.links[layer] if link.polarity)
    surest = {
        link.opinion.head: link
        for link in sorted(links, key=lambda link: link.confidence)
        if link.opinion and link.confidence >= _LEAST_CONFIDENCE
    }
    marked = {mark.opinion for marks in graph.marks.values() for mark in marks}
    sole = ((_sole_word(view, link), link) for link in surest.values())
    return {word: link for word, link in sole if word is not None and word not in marked}


def _sole_word(view: View, link: Link) -> int | None:
    """The word that carries a plain opinion by itself, as in "keeps blinking" or "so gud".

    A request or a denial ("add a timer", "won't sync") judges whatever its words are.
    """
    graph, span = view.graph, link.opinion
    if span is None or link.negated or link.kind == "request":
        return None
    inner = [c for c in graph.dependents(span.head, "xcomp") if c in span and c == span.head + 1]
    word = inner[0] if inner else span.head
    content = (w for w in span.own_words() if graph.upos[w] in _CONTENT or graph.upos[w] == "NUM")
    others = [w for w in content if w not in (word, span.head) and graph.relation(w) != "advmod"]
    return None if others or _turn(view, word) < 0 else word


def _ties(view: View, word: int) -> Iterator[tuple[Tie, bool]]:
    """The adjectives that are joined to a word, each with whether it is a listed opinion."""
    graph = view.graph
    first = graph.head[word] if graph.relation(word) == "conj" else word
    for other in {first, *graph.dependents(first, "conj")} - {word}:
        later = max(word, other)
        if graph.upos[other] == graph.upos[word] and not graph.dependents(later, "nsubj"):
            contrast = -1 if _has(view, later, "contrasts") else 1
            sign = contrast * _turn(view, word) * _turn(view, other)
            yield Tie(graph.term[word], graph.term[other], sign), other in view.terms["opinions"]


def _context(view: View, word: int) -> int:
    """The sign of the other opinions of the sentence, or else of the review, if they all agree."""
    sentence, findings = view.graph.sentence_of[word], view.graph.links[OPINIONS]
    others = [(f.opinion.head, f.polarity) for f in findings if f.opinion and word not in f.opinion]
    near = [(head, polarity) for head, polarity in others if head in sentence]
    signs = {_SIGNS.get(polarity, 0) for _, polarity in near or others} - {0}
    contrasted = any(other in view.terms["contrasts"] for other in sentence)
    return signs.pop() if len(signs) == 1 and not contrasted else 0


def _said_of(view: View, word: int) -> str:
    graph = view.graph
    nouns = (
        [graph.head[word]] if graph.relation(word) == "amod" else graph.dependents(word, "nsubj")
    )
    return next((graph.term[noun] for noun in nouns if graph.upos[noun] == "NOUN"), "")


def _has(view: View, word: int, lexicon: str) -> bool:
    return any(child in view.terms[lexicon] for child in view.graph.children[word])


def _turn(view: View, word: int) -> int:
    return -1 if len(Negation(view).negators(Span(word, word + 1, word))) % 2 else 1
