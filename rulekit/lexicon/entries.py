"""Lexicon entries, and finding them in a graph."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import compress, count, takewhile
from operator import or_
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

from rulekit.graph import ROOT, Evidence, Graph, Kind, Span, fold
from rulekit.lexicon.names import STANDARD, current_name

LIBRARY, PUBLIC, LEARNED, BUNDLED, USER = 0, 3, 5, 10, 20
"""Ranks of sources: VADER and TextBlob, published lists, ``learn``, rulekit's files, the user's."""
GAP = "..."
"""In a term, where other words may stand: "let ... down"."""
_WIDEST_GAP = 3
_PARTICLE = "compound:prt"


def normalise(term: str) -> str:
    """The spelling under which a term is looked up. A hyphen counts as a space."""
    words = fold(term).replace("-", " ")
    if GAP in words or "\u2026" in words:
        words = re.sub(r"(?<=\w)\s*(\.{3}|\u2026)\s*(?=\w)", f" {GAP} ", words)
    return " ".join(words.split()) or term


class Entry(NamedTuple):
    """A word or phrase.

    ``score`` runs from -4 to 4. An entry holds only for the ``upos`` tags and ``aspects`` that it
    names, if any. A ``removed`` entry takes the term out of lower-ranking sources. ``kind`` and
    ``topic`` go to the findings that are made of the term.
    """

    term: str
    score: float | None = None
    upos: frozenset[str] = frozenset()
    aspects: frozenset[str] = frozenset()
    removed: bool = False
    origin: str = ""
    rank: int = BUNDLED
    kind: Kind | None = None
    topic: str | None = None

    @property
    def evidence(self) -> Evidence:
        return Evidence("lexicon", f"{self.origin}:{self.term}")


@dataclass(frozen=True)
class Source:
    """Entries for the lexicon ``name``, read when first needed. The highest ``rank`` wins.

    A ``graded`` source has polarities, and adds to ``opinions`` if its name is a new one.
    """

    name: str
    origin: str
    read: Callable[[], Iterable[Entry]]
    rank: int = LIBRARY
    graded: bool = False


class Found(NamedTuple):
    """Where a term stands in a review, with its entries, best first."""

    span: Span
    entries: list[Entry]


class Parted(NamedTuple):
    """A verb's particle, with the ways to list the two: "let down", or German "abstürzen"."""

    particle: int
    spellings: tuple[str, ...]


class Lexicon:
    """One named list, merged from its sources."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self._entries: dict[str, list[Entry]] = {}
        self._longest: dict[str, int] = {}
        self._second_words: set[str] = set()
        self._parted: dict[str, list[tuple[str, list[str], list[str]]]] = {}
        for source in sorted(sources, key=lambda source: (-source.rank, source.origin)):
            for entry in source.read():
                term = normalise(entry.term)
                entry = Entry(term, *entry[1:5], source.origin, source.rank, *entry[7:])
                self._entries.setdefault(term, []).append(entry)
                if f" {GAP} " in term:
                    front, back = (part.split() for part in term.split(f" {GAP} ", 1))
                    self._parted.setdefault(front[0], []).append((term, front, back))
                elif " " in term:
                    first, *rest = term.split()
                    self._second_words.add(rest[0])
                    # "Non-existent" is one word and "well-made" three.
                    for opener in (first, f"{first}-{rest[0]}"):
                        self._longest[opener] = max(self._longest.get(opener, 0), len(rest) + 1)
        self._first_words = {*self._entries, *self._longest, *self._parted}

    def __iter__(self) -> Iterator[Entry]:
        return (entry for entries in self._entries.values() for entry in entries)

    def __contains__(self, term: str) -> bool:
        return bool(self.entries(term))

    def terms(self) -> list[str]:
        """All terms that are not removed."""
        return [term for term in self._entries if term in self]

    def entries(self, term: str, upos: str = "_") -> list[Entry]:
        """The entries that hold for a normalised term, best first."""
        found = []
        for entry in self._entries.get(term, ()):
            if not entry.upos or upos in entry.upos or (upos == "_" and not entry.removed):
                if entry.removed:
                    break
                found.append(entry)
        return found

    def at(self, graph: Graph, word: int) -> list[Entry]:
        """The entries for one word: those for its form as written, or else for its lemma."""
        form, upos = graph.folded[word], graph.upos[word]
        by_form = self.entries(form, upos)
        if form == graph.term[word]:
            return by_form
        if not by_form and any(e.removed and not e.upos for e in self._entries.get(form, ())):
            return []
        by_lemma = self.entries(graph.term[word], upos)
        return sorted(by_form + by_lemma, key=lambda entry: -entry.rank)

    def removal(self, graph: Graph, word: int) -> Entry | None:
        """The user's entry that takes this word out of the lexicon, if there is one."""
        for term in (graph.folded[word], graph.term[word]):
            for entry in self._entries.get(term, ()):
                applies = not entry.upos or graph.upos[word] in entry.upos
                if entry.removed and entry.rank == USER and applies:
                    return entry
        return None

    def find(self, graph: Graph, verbs: Mapping[int, Parted] | None = None) -> dict[int, Found]:
        """Every term in a graph, under the index of its head word. The longest phrase wins.

        Each of the ``verbs`` is also looked up with its particle, wherever that stands.
        """
        found = self._in_a_row(graph)
        for verb, (particle, spellings) in (verbs or {}).items():
            term = next((term for term in spellings if term in self._entries), None)
            if term and (verb not in found or particle not in found[verb].span):
                found.pop(particle, None)
                found.pop(verb, None)
                if entries := self.entries(term, graph.upos[verb]):
                    found[verb] = Found(span_of(verb, [verb, particle]), entries)
        return found

    def _in_a_row(self, graph: Graph) -> dict[int, Found]:
        found: dict[int, Found] = {}
        taken: set[int] = set()
        known, openers, seconds = self._entries, self._longest, self._second_words
        covered = 0
        forms, terms, wanted = graph.folded, graph.term, self._first_words
        if wanted.isdisjoint(forms) and wanted.isdisjoint(terms):
            return found
        looked_up: dict[tuple[str, str, str], list[Entry]] = {}
        listed = map(or_, map(wanted.__contains__, forms), map(wanted.__contains__, terms))
        for word in compress(count(), listed):
            if word < covered or word in taken:
                continue
            form, term, after = forms[word], terms[word], min(word + 1, len(forms) - 1)
            may_open = (term in openers or form in openers) and (
                forms[after] in seconds or terms[after] in seconds or "-" in form + forms[after]
            )
            phrase = self._phrase(graph, word) if may_open else None
            if term in self._parted or form in self._parted:
                phrase = self._apart(graph, word, phrase.span.stop if phrase else 0) or phrase
            if phrase:
                covered = min(phrase.span.gaps, default=phrase.span.stop)
                taken.update(phrase.span.own_words())
                if phrase.entries:
                    found[phrase.span.head] = phrase
            elif term in known or form in known:
                if (key := (form, term, graph.upos[word])) not in looked_up:
                    looked_up[key] = self.at(graph, word)
                if entries := looked_up[key]:
                    found[word] = Found(Span(word, word + 1, word), entries)
        return found

    def _apart(self, graph: Graph, start: int, beyond: int) -> Found | None:
        """A term with a gap. A gap of over three words must lie between two that an edge ties."""
        stop = graph.sentence_of[start].stop

        def stands(words: list[str], at: int) -> bool:
            places = enumerate(words, at)
            return at + len(words) <= stop and all(
                w in (graph.term[n], graph.folded[n]) for n, w in places
            )

        for opener in dict.fromkeys((graph.folded[start], graph.term[start])):
            for term, front, back in self._parted.get(opener, ()):
                if not stands(front, start):
                    continue
                first = range(start, start + len(front))
                near = range(first.stop, min(first.stop + _WIDEST_GAP + 1, stop))
                tied = (c for word in first for c in graph.children[word] if c >= near.stop)
                for at in (*takewhile(lambda word: graph.upos[word] != "PUNCT", near), *tied):
                    if at + len(back) > beyond and stands(back, at):
                        head = graph.span(start, first.stop).head
                        span = span_of(head, [*first, *range(at, at + len(back))])
                        return Found(span, self.entries(term, graph.upos[head]))
        return None

    def _phrase(self, graph: Graph, start: int) -> Found | None:
        most = max(self._longest.get(word, 0) for word in (graph.term[start], graph.folded[start]))
        spellings, longest = {""}, None
        for word in range(start, min(start + 2 * most, graph.sentence_of[start].stop)):
            if graph.form[word] == "-":
                continue
            ways = {graph.term[word], graph.folded[word].replace("-", " ")}
            spellings = {f"{before} {way}".lstrip() for before in spellings for way in ways}
            for term in sorted(spellings & self._entries.keys()):
                if " " in term:
                    span = graph.span(start, word + 1)
                    longest = Found(span, self.entries(term, graph.upos[span.head]))
            most -= 1
            if not most:
                break
        return longest


def span_of(head: int, words: Collection[int]) -> Span:
    """The span from the first of the words to the last, with the others as its gaps."""
    start, stop = min(words), max(words) + 1
    return Span(start, stop, head, gaps=tuple(w for w in range(start, stop) if w not in words))


class Lexicons:
    """The lexicons of a run, by name."""

    def __init__(self, sources: Iterable[Source] = ()) -> None:
        self.sources = [replace(source, name=current_name(source.name)) for source in sources]
        taken = STANDARD | {s.name for s in self.sources if not s.graded}
        self.sources += [replace(s, name="opinions") for s in self.sources if s.name not in taken]
        self._loaded: dict[str, Lexicon] = {}
        self._found: WeakKeyDictionary[Graph, _FoundIn] = WeakKeyDictionary()
        self._verbs: WeakKeyDictionary[Graph, dict[int, Parted]] = WeakKeyDictionary()

    def names(self) -> set[str]:
        return {source.name for source in self.sources}

    def get(self, name: str) -> Lexicon:
        """The named lexicon, which is empty if nothing supplies it."""
        name = current_name(name)
        if name not in self._loaded:
            self._loaded[name] = Lexicon(s for s in self.sources if s.name == name)
        return self._loaded[name]

    def particle_verbs(self, graph: Graph) -> dict[int, Parted]:
        """The verbs that have a particle. One in ``separable_prefixes`` also joins its verb."""
        if graph not in self._verbs:
            verbs = self._verbs[graph] = {}
            for word in compress(count(), map(_PARTICLE.__eq__, graph.deprel)):
                if (verb := graph.head[word]) != ROOT:
                    lemma, particle = graph.term[verb], graph.folded[word]
                    joined = [particle + lemma] * (particle in self.get("separable_prefixes"))
                    verbs[verb] = Parted(word, (f"{lemma} {particle}", *joined))
        return self._verbs[graph]

    def found_in(self, graph: Graph) -> dict[str, dict[int, Found]]:
        """What ``find`` gives for each lexicon, worked out once however many stages ask."""
        if graph not in self._found:
            self._found[graph] = _FoundIn(self, graph)
        return self._found[graph]


class _FoundIn(dict[str, dict[int, Found]]):
    def __init__(self, lexicons: Lexicons, graph: Graph) -> None:
        self._lexicons, self._graph = lexicons, ref(graph)

    def __missing__(self, name: str) -> dict[int, Found]:
        graph = self._graph()
        assert graph is not None
        lexicons = self._lexicons
        found = self[name] = lexicons.get(name).find(graph, lexicons.particle_verbs(graph))
        return found
