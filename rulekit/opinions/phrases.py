"""From the head words that rules name to whole phrases, once for all rules."""

from collections.abc import Iterable
from dataclasses import replace

from rulekit.engine.view import View
from rulekit.graph import Graph, Span
from rulekit.lexicon.entries import span_of

_NOMINAL = ("NOUN", "PROPN")
_LONGEST_OPINION = 10
_DESCRIBING = ("opinions", "magnitudes", "general_adjectives")


def parted(thing: Span | None, said: Span | None) -> tuple[Span | None, Span | None]:
    """An aspect's phrase and an opinion's, cut short where they would overlap."""
    if not (thing and said and thing.overlaps(said)):
        return thing, said
    if thing.head in said.gaps:  # "turns the screen off"
        first, last = (
            (thing.head, said.stop) if thing.head < said.head else (said.start, thing.head)
        )
        said = span_of(said.head, [word for word in said.own_words() if first <= word < last])
        if not thing.overlaps(said):
            return thing, said
    if said.head < thing.head and thing.head not in said:
        return replace(thing, start=said.stop), said
    return Span(thing.head, thing.head + 1, thing.head), Span(said.head, said.head + 1, said.head)


def aspect_phrase(view: View, head: int) -> Span:
    """The head with its compounds and name parts, and modifiers that make a listed term of it."""
    graph = view.graph
    sentence = graph.sentence_of[head]
    start, stop = _listed(view, "aspects", head)
    if graph.upos[head] not in _NOMINAL:
        return Span(start, _with_particle(graph, head, stop), head)

    def belongs(word: int) -> bool:
        if word not in sentence or not start <= graph.head[word] < stop:
            return False
        if word >= stop:
            numbered = graph.upos[word] == "NUM" and graph.upos[word - 1] == "PROPN"
            return graph.relation(word) in ("flat", "goeswith") or numbered
        if (relation := graph.relation(word)) not in ("amod", "compound", "flat"):
            return False
        if graph.upos[word] != "NOUN" and any(word in view.terms[name] for name in _DESCRIBING):
            return False
        if relation == "amod":
            # One that is graded or joined to another describes; a bare one classifies.
            bare = not graph.children[word] or _hyphen(graph, word - 1)
            return bare and not {"Degree=Cmp", "Degree=Sup"} & set(graph.feats[word].split("|"))
        return True

    while True:
        if belongs(start - 1):
            start -= 1
        elif _hyphen(graph, start - 1) and start - 2 not in view.terms["opinions"]:
            start -= 2
        elif belongs(stop):
            stop += 1
        else:
            break
    if head in view.terms["partitives"] and stop in view.terms["genitives"]:
        whole = graph.head[stop]  # "selection of wines"
        if graph.head[whole] == head and whole > stop and graph.upos[whole] in _NOMINAL:
            stop = whole + 1
    return Span(start, stop, head)


def opinion_phrase(view: View, head: int, parts: Iterable[int] = ()) -> Span:
    """The head with the rest of its idiom, its particle, or what is hyphenated to it.

    It takes in the other ``parts``, as far as they lie within ten words.
    """
    graph, listed = view.graph, view.terms["opinions"].get(head)
    idiom = {*parts, *(listed.span.own_words() if listed else ())}
    start, stop = head, head + 1
    while start - 1 in idiom:
        start -= 1
    while stop in idiom:
        stop += 1
    while _hyphen(graph, start - 1):
        start -= 2
    while _hyphen(graph, stop):
        stop += 2
    if graph.head[head] == stop and graph.upos[head] == "ADV" and "Part" in graph.feats[stop]:
        stop += 1  # "poorly stitched"
    stop = _with_particle(graph, head, stop)
    if idiom.issubset(range(start, stop)):
        return Span(start, stop, head)
    words = set(range(start, stop))
    for word in sorted(idiom, key=lambda word: abs(word - head)):
        reach = max(word, *words) - min(word, *words)
        if reach < _LONGEST_OPINION and word in graph.sentence_of[head]:
            words.add(word)
    return span_of(head, words)


def _listed(view: View, lexicon: str, head: int) -> tuple[int, int]:
    found = view.terms[lexicon].get(head)
    return (found.span.start, found.span.stop) if found else (head, head + 1)


def _with_particle(graph: Graph, head: int, stop: int) -> int:
    return stop + (stop in graph.children[head] and graph.deprel[stop] == "compound:prt")


def _hyphen(graph: Graph, word: int) -> bool:
    """Whether a word is a hyphen that joins its neighbours, with no space."""
    return (
        0 < word < len(graph.form) - 1
        and graph.form[word] == "-"
        and graph.end[word - 1] == graph.start[word]
        and graph.end[word] == graph.start[word + 1]
        and graph.xpos[word] in ("HYPH", "_")
        and graph.sentence_of[word - 1] == graph.sentence_of[word + 1]
    )
