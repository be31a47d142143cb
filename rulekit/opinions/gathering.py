"""Gathering what several sources say about the same words into claims."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Generic, TypeVar

from rulekit.graph import Authority, Claim, Graph, Link, Ruling, Span, Veto
from rulekit.opinions.layers import RULE_CANDIDATES, VETOES

Statement = TypeVar("Statement", Veto, Ruling)


class ByWords(Generic[Statement]):
    """Vetoes or rulings, looked up by the words that they name."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._index: dict[tuple[int | None, int | None], list[Statement]] = {}
        for statement in statements:
            self._index.setdefault((statement.aspect, statement.opinion), []).append(statement)

    def within(self, aspect: Span | None, opinion: Span | None) -> list[Statement]:
        """Those whose words lie anywhere in these phrases."""
        return self._at(words(aspect), words(opinion)) if self._index else []

    def on_heads(self, link: Link) -> list[Statement]:
        """Those that name the link's head words."""
        return self._at(*([head] for head in link.heads())) if self._index else []

    def _at(self, aspects: Sequence[int], opinions: Sequence[int]) -> list[Statement]:
        cells = product((None, *aspects), (None, *opinions))
        return [statement for cell in cells for statement in self._index.get(cell, ())]


def words(span: Span | None) -> range:
    return range(span.start, span.stop) if span else range(0)


def gather(graph: Graph, layers: Iterable[str]) -> list[Claim]:
    """Group the candidates whose aspects overlap and whose opinions overlap.

    The user's candidate gives a group its spans, or else the surest scorer's, or else a rule's.
    """
    proposed = [(layer, link) for layer in layers for link in graph.links[layer]]
    proposed.sort(key=lambda p: (-p[1].authority, p[0] == RULE_CANDIDATES, -p[1].confidence))
    vetoes = ByWords(graph.vetoes.get(VETOES, ()))
    claims = []
    by_words: dict[tuple[int, int], Claim] = {}
    aspects: dict[int, Span] = {}
    for layer, link in proposed:
        ruled = layer == RULE_CANDIDATES
        if ruled and (against := [veto for veto in vetoes.on_heads(link) if _bars(veto, link)]):
            claims.append(Claim(link.aspect, link.opinion, [link], {}, against, barred=True))
            continue
        cells = [(a, o) for a in words(link.aspect) or [-1] for o in words(link.opinion) or [-1]]
        claim = next((by_words[cell] for cell in cells if cell in by_words), None)
        if claim is None:
            aspect = link.aspect
            if aspect and not link.binding:  # one extent for an aspect, whoever names it
                aspect = aspects.get(aspect.head, aspect)
            against = vetoes.within(link.aspect, link.opinion)
            claim = Claim(aspect, link.opinion, [], {}, against, link.authority)
            aspects |= {word: aspect for word in words(aspect) if aspect and word not in aspects}
            claims.append(claim)
            by_words.update(dict.fromkeys(cells, claim))
        (claim.rules if ruled else claim.scorers.setdefault(source_of(layer), [])).append(link)
    return claims


def source_of(layer: str) -> str:
    return layer.partition(".")[0]


def _bars(veto: Veto, link: Link) -> bool:
    """A bundled veto does not touch what the user's rule or entry proposes."""
    return veto.authority > Authority.BUNDLED or not link.binding
