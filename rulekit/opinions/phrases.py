"""From the head words that rules name to whole phrases, once for all rules."""

from collections.abc import Sequence
from dataclasses import replace

from rulekit.engine.view import View
from rulekit.graph import Graph, Link, Span
from rulekit.opinions.layers import MATCHES, RULE_CANDIDATES, VETOES
from rulekit.pipeline.parts import SYNTAX, Context, Stage

_NOMINAL = ("NOUN", "PROPN")
_DESCRIBING = ("opinions", "magnitudes", "general_adjectives")


class PhraseStage(Stage):
    name = "phrases"
    needs = frozenset({SYNTAX, MATCHES, VETOES})
    provides = frozenset({RULE_CANDIDATES})

    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            view = View(graph, self._context.lexicons)
            vetoes = Vetoes(graph)
            names = view.terms["aspects"].values()
            in_names = {
                w for span, _ in names for w in range(span.start, span.stop) if w != span.head
            }
            candidates = graph.links[RULE_CANDIDATES] = []
            for link in graph.links[MATCHES]:
                # A bundled veto does not touch what a user's own rule emits.
                if any(veto.binding or not link.binding for veto in vetoes.against(link)):
                    continue
                aspect = link.aspect and aspect_phrase(view, link.aspect.head)
                opinion = link.opinion and opinion_phrase(view, link.opinion.head)
                if aspect and opinion and aspect.overlaps(opinion):
                    aspect, opinion = _apart(aspect, opinion, link)
                # "Hard" is no opinion in "hard drive".
                if link.binding or not (opinion and opinion.head in in_names):
                    candidates.append(replace(link, aspect=aspect, opinion=opinion))


def _apart(aspect: Span, opinion: Span, heads: Link) -> tuple[Span | None, Span | None]:
    """Part two phrases that share words."""
    if opinion.head < aspect.head and aspect.head not in opinion:
        return replace(aspect, start=opinion.stop), opinion
    return heads.aspect, heads.opinion


class Vetoes:
    """A layer of links that address findings by their words. A missing end stands for any."""

    def __init__(self, graph: Graph, layer: str = VETOES) -> None:
        self._by_heads: dict[tuple[int, int], list[Link]] = {}
        for link in graph.links.get(layer, ()):
            self._by_heads.setdefault(link.heads(), []).append(link)

    def against(self, link: Link) -> list[Link]:
        """Those that name a word of each of the link's spans that they address."""
        if not self._by_heads:
            return []
        aspects, opinions = (
            [-1, *range(s.start, s.stop)] if s else [-1] for s in (link.aspect, link.opinion)
        )
        return [
            found for a in aspects for o in opinions for found in self._by_heads.get((a, o), ())
        ]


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
        if graph.upos[word] != "NOUN" and any(word in view.terms[name] for name in _DESCRIBING):
            return False
        if graph.relation(word) == "amod":
            # One that is graded or joined to another describes; a bare one classifies.
            bare = not graph.children[word] or _hyphen(graph, word - 1)
            return bare and not {"Degree=Cmp", "Degree=Sup"} & set(graph.feats[word].split("|"))
        return graph.relation(word) in ("compound", "flat")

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


def opinion_phrase(view: View, head: int) -> Span:
    """The head with the rest of its idiom, its particle, or what is hyphenated to it."""
    graph = view.graph
    start, stop = _listed(view, "opinions", head)
    while _hyphen(graph, start - 1):
        start -= 2
    while _hyphen(graph, stop):
        stop += 2
    if graph.head[head] == stop and graph.upos[head] == "ADV" and "Part" in graph.feats[stop]:
        stop += 1  # "poorly stitched"
    return Span(start, _with_particle(graph, head, stop), head)


def _listed(view: View, lexicon: str, head: int) -> tuple[int, int]:
    found = view.terms[lexicon].get(head)
    return (found.span.start, found.span.stop) if found else (head, head + 1)


def _with_particle(graph: Graph, head: int, stop: int) -> int:
    return stop + (stop in graph.dependents(head, "compound:prt"))


def _hyphen(graph: Graph, word: int) -> bool:
    """Whether a word is a hyphen that joins its neighbours, with no space."""
    return (
        0 < word < len(graph) - 1
        and graph.form[word] == "-"
        and graph.end[word - 1] == graph.start[word]
        and graph.end[word] == graph.start[word + 1]
        and graph.xpos[word] in ("HYPH", "_")
        and graph.sentence_of[word - 1] == graph.sentence_of[word + 1]
    )
