"""Gathering what several sources say about the same words into claims."""

from bisect import insort
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Generic, TypeVar

from rulekit.graph import Claim, Graph, Link, Ruling, Span, Veto
from rulekit.opinions.layers import RULE_CANDIDATES, VETOES

Statement = TypeVar("Statement", Veto, Ruling)
_NO_WORD = (-1,)
_Proposed = tuple[int, bool, float, int, str, Link]
"""What a candidate is sorted by, then its source and itself."""


class ByWords(Generic[Statement]):
    """Vetoes or rulings, looked up by the words that they name."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._index: dict[tuple[int | None, int | None], list[Statement]] = {}
        for statement in statements:
            self._index.setdefault((statement.aspect, statement.opinion), []).append(statement)
        self._aspects = {aspect for aspect, _ in self._index}
        self._opinions = {opinion for _, opinion in self._index}

    def within(self, aspects: Sequence[int], opinions: Sequence[int]) -> list[Statement]:
        """Those whose words are among these."""
        if self._aspects.isdisjoint(aspects) and self._opinions.isdisjoint(opinions):
            return []
        cells = product((None, *aspects), (None, *opinions))
        return [statement for cell in cells for statement in self._index.get(cell, ())]


def words(span: Span | None) -> range:
    return range(span.start, span.stop) if span else range(0)


def gather(graph: Graph, layers: Iterable[str]) -> list[Claim]:
    """Group the candidates whose aspects overlap and whose opinions overlap.

    The user's candidate gives a group its spans, or else the surest scorer's, or else a rule's.
    """
    vetoes = ByWords(graph.vetoes.get(VETOES, ()))
    claims = []
    by_words: dict[tuple[int, int], Claim] = {}
    aspects: dict[int, Span] = {}
    for _, ruled, _, _, source, link in _in_order(graph, layers):
        aspect, opinion = link.aspect, link.opinion
        named, said = words(aspect), words(opinion)
        against = vetoes.within(named, said)
        if ruled and against and (bars := [veto for veto in against if _bars(veto, link)]):
            links = [link]
            claims.append(Claim(aspect, opinion, links, links, [], {}, bars, barred=True))
            continue
        cells = [*product(named or _NO_WORD, said or _NO_WORD)]
        claim = next(filter(None, map(by_words.get, cells)), None)
        if claim is None:
            if aspect:
                if not link.binding:  # one extent for an aspect, whoever names it
                    aspect = aspects.get(aspect.head, aspect)
                for word in range(aspect.start, aspect.stop):
                    aspects.setdefault(word, aspect)
            claim = Claim(aspect, opinion, [], [], [], {}, against, link.authority)
            claims.append(claim)
            for cell in cells:
                by_words[cell] = claim
        claim.links.append(link)
        claim.sources.setdefault(source, []).append(link)
        if ruled:
            claim.rules.append(link)
        else:
            insort(claim.scorers, link, key=lambda link: -link.confidence)
    return claims


def _in_order(graph: Graph, layers: Iterable[str]) -> list[_Proposed]:
    """The user's candidates, then the scorers' by confidence, then the bundled rules'."""
    proposed: list[_Proposed] = []
    for layer in layers:
        source, ruled = source_of(layer), layer == RULE_CANDIDATES
        for link in graph.links[layer]:
            proposed.append((-link.authority, ruled, -link.confidence, len(proposed), source, link))
    return sorted(proposed)


def source_of(layer: str) -> str:
    return layer.partition(".")[0]


def _bars(veto: Veto, link: Link) -> bool:
    """It must name head words. A bundled veto spares what the user's rule or entry proposes."""
    aspect, opinion = link.heads()
    names_heads = veto.aspect in (None, aspect) and veto.opinion in (None, opinion)
    return names_heads and (bool(veto.authority) or not link.binding)
