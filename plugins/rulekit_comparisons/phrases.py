"""From the head words that rules name to whole comparisons."""

from collections.abc import Iterable
from dataclasses import replace

from rulekit.api.opinions import aspect_phrase, opinion_phrase
from rulekit.api.rules import View
from rulekit.graph import Graph, Relation, Span

_NAME_PARTS = ("compound", "flat", "nummod", "amod")
_IDIOMS = ("winning_phrases", "losing_phrases", "no_match_phrases")


def whole_relations(view: View, matched: Iterable[Relation]) -> list[Relation]:
    """For each comparing word the fullest of its matches, with whole phrases."""
    by_word: dict[int, list[Relation]] = {}
    for relation in matched:
        by_word.setdefault(relation.word.head, []).append(relation)
    found: dict[tuple[object, ...], Relation] = {}
    for group in by_word.values():
        fullest = max(map(_fullness, group))
        for relation in group:
            if _fullness(relation) == fullest:
                relation = _extended(view, _by_owner(view, relation))
                key = (relation.word, *relation.roles())
                evidence = {*relation.evidence, *found.get(key, relation).evidence}
                found[key] = replace(found.get(key, relation), evidence=tuple(sorted(evidence)))
    return sorted(found.values(), key=Relation.order)


def _fullness(relation: Relation) -> tuple[bool, bool, int]:
    return relation.binding, relation.object is not None, sum(map(bool, relation.roles()))


def _owner(graph: Graph, span: Span | None) -> Span | None:
    """Whose it is, in "the Zed's battery", "the battery of the Zed" and "that of the Zed"."""
    for word in graph.dependents(span.head, "nmod") if span else ():
        if graph.upos[word] != "PRON" or "Dem" in graph.feats[word]:
            return Span(word, word + 1, word)
    return None


def _by_owner(view: View, relation: Relation) -> Relation:
    """Where two products' parts are compared, the products are the entities."""
    graph, subject, other = view.graph, relation.subject, relation.object
    if relation.binding or not (subject and other):
        return relation
    stands_in = graph.upos[other.head] == "PRON" or other.head in view.terms["pronouns"]
    same = stands_in or graph.term[subject.head] == graph.term[other.head]
    owners = _owner(graph, subject), _owner(graph, other)
    genitive = any(
        "Poss" in graph.feats[w] or graph.upos[w] == "PART" for w in graph.children[other.head]
    )
    named = owners[0] and graph.upos[owners[0].head] == graph.upos[other.head] == "PROPN"
    if (same and owners[1]) or named or (genitive and owners[0]):
        other = owners[1] if same and owners[1] else other
        return replace(relation, subject=owners[0], object=other, feature=subject)
    return relation


def _extended(view: View, relation: Relation) -> Relation:
    word = _comparing_phrase(view, relation.word.head)
    subject, other = (s and _entity(view.graph, s.head, word) for s in relation.roles()[:2])
    feature = relation.feature and aspect_phrase(view, relation.feature.head)
    if feature and feature.overlaps(word):
        feature = replace(feature, start=word.stop) if feature.head >= word.stop else None
    return replace(relation, word=word, subject=subject, object=other, feature=feature)


def _comparing_phrase(view: View, head: int) -> Span:
    """With the degree word and negator that stand before it: "not as good"."""
    graph, span = view.graph, opinion_phrase(view, head)
    for listed in (view.terms[name] for name in _IDIOMS):
        if head in listed:
            start, stop = listed[head].span.start, listed[head].span.stop
            span = Span(
                start, stop - (graph.relation(stop - 1) == "case" and stop - 1 > head), head
            )
    start = span.start
    for lexicon in ("comparing_degree_words", "negators"):
        if start - 1 in graph.sentence_of[head] and start - 1 in view.terms[lexicon]:
            start -= 1
    return replace(span, start=start)


def _entity(graph: Graph, head: int, word: Span) -> Span:
    """The head with the rest of its name, and what tells it from its rival: "old Zed 3"."""
    start, stop = head, head + 1

    def belongs(other: int) -> bool:
        return (
            other in graph.sentence_of[head]
            and other not in word
            and start <= graph.head[other] < stop
            and (graph.relation(other) in _NAME_PARTS or "PronType=Dem" in graph.feats[other])
            and (other < head or graph.upos[other] in ("PROPN", "NUM", "NOUN"))
        )

    while belongs(start - 1) or belongs(stop):
        start, stop = (start - 1, stop) if belongs(start - 1) else (start, stop + 1)
    return Span(start, stop, head)
