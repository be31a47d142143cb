"""Lexicon entries, and finding them in a graph."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, compress, count, takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary, ref

from rulekit.graph import ROOT, Evidence, Graph, Kind, Span, fold
from rulekit.lexicon.names import STANDARD, current_name
from rulekit.lexicon.spellings import Spellings, spellings_of

LIBRARY, PUBLIC, LEARNED, BUNDLED, USER = 0, 3, 5, 10, 20
"""Ranks of sources: VADER and TextBlob, published lists, ``learn``, rulekit's files, the user's."""
GAP = "..."
"""In a term, where other words may stand: "let ... down"."""
_WIDEST_GAP = 3
_PARTICLE = "compound:prt"
_REMEMBERED = 4096


def normalise(term: str) -> str:
    """The spelling under which a term is looked up. A hyphen counts as a space."""
    words = fold(term).replace("-", " ")
    if words.isalpha():
        return words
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
        self._openers: dict[str, set[str]] = {}
        self._beginnings: set[str] = set()
        self._parted: dict[str, list[tuple[str, list[str], list[str]]]] = {}
        for source in sorted(sources, key=lambda source: (-source.rank, source.origin)):
            for entry in source.read():
                term = normalise(entry.term)
                entry = Entry(term, *entry[1:5], source.origin, source.rank, *entry[7:])
                self._entries.setdefault(term, []).append(entry)
                if " " in term.strip():
                    self._add_phrase(term)
        self.cues = {*self._entries, *self._openers}
        """A graph has none of the terms unless one of these is spelt in it."""
        self._word = lru_cache(_REMEMBERED)(self._look_up)

    def _add_phrase(self, term: str) -> None:
        words = term.split()
        self._beginnings.update(accumulate(words[:-1], "{} {}".format))
        # "Non-existent" is one word and "well-made" three.
        openers = words[0], f"{words[0]}-{words[1]}"
        # Its longest word is likely to be its rarest, and so is the phrase's cue.
        cue = max(words, key=lambda word: len(word) * (word != GAP))
        self._openers.setdefault(cue, set()).update(openers)
        if f" {GAP} " in term:
            front, back = (part.split() for part in term.split(f" {GAP} ", 1))
            self._parted.setdefault(front[0], []).append((term, front, back))
        else:
            self._second_words.add(words[1])
            for opener in openers:
                self._longest[opener] = max(self._longest.get(opener, 0), len(words))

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
        return self._look_up(graph.folded[word], graph.term[word], graph.upos[word])

    def _look_up(self, form: str, term: str, upos: str) -> list[Entry]:
        by_form = self.entries(form, upos)
        if form == term:
            return by_form
        if not by_form and any(e.removed and not e.upos for e in self._entries.get(form, ())):
            return []
        return sorted(by_form + self.entries(term, upos), key=lambda entry: -entry.rank)

    def removal(self, graph: Graph, word: int) -> Entry | None:
        """The user's entry that takes this word out of the lexicon, if there is one."""
        for term in (graph.folded[word], graph.term[word]):
            for entry in self._entries.get(term, ()):
                applies = not entry.upos or graph.upos[word] in entry.upos
                if entry.removed and entry.rank == USER and applies:
                    return entry
        return None

    def first_words(self, cues: set[str]) -> set[str]:
        """A term that has one of these ``cues`` begins with one of the spellings returned."""
        return cues.union(*filter(None, map(self._openers.get, cues)))

    def find(
        self,
        graph: Graph,
        verbs: Mapping[int, Parted] | None = None,
        starts: Iterable[int] | None = None,
    ) -> dict[int, Found]:
        """Every term in a graph, under the index of its head word. The longest phrase wins.

        Each of the ``verbs`` is also looked up with its particle, wherever that stands. ``starts``
        are the only words at which a term can begin, if the caller knows them.
        """
        found = self._in_a_row(graph, range(len(graph)) if starts is None else starts)
        for verb, (particle, spellings) in verbs.items() if verbs else ():
            term = next(filter(self._entries.__contains__, spellings), None)
            if term and (verb not in found or particle not in found[verb].span):
                found.pop(particle, None)
                found.pop(verb, None)
                if entries := self.entries(term, graph.upos[verb]):
                    found[verb] = Found(span_of(verb, [verb, particle]), entries)
        return found

    def _in_a_row(self, graph: Graph, starts: Iterable[int]) -> dict[int, Found]:
        found: dict[int, Found] = {}
        taken: set[int] = set()
        forms, terms, last = graph.folded, graph.term, len(graph) - 1
        known, parted = self._entries, self._parted
        openers, seconds = self._longest, self._second_words
        covered = 0
        for word in starts:
            if word < covered or word in taken:
                continue
            form, term, after = forms[word], terms[word], word + (word < last)
            may_open = (term in openers or form in openers) and (
                forms[after] in seconds or terms[after] in seconds or "-" in form + forms[after]
            )
            phrase = self._phrase(graph, word) if may_open else None
            if term in parted or form in parted:
                phrase = self._apart(graph, word, phrase.span.stop if phrase else 0) or phrase
            if phrase:
                covered = min(phrase.span.gaps, default=phrase.span.stop)
                taken.update(phrase.span.own_words())
                if phrase.entries:
                    found[phrase.span.head] = phrase
            elif (term in known or form in known) and (
                entries := self._word(form, term, graph.upos[word])
            ):
                found[word] = Found(_word_span(word), entries)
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
        forms, terms = graph.folded, graph.term
        most = max(self._longest.get(terms[start], 0), self._longest.get(forms[start], 0))
        begun, longest = [""], None
        for word in range(start, min(start + 2 * most, graph.sentence_of[start].stop)):
            if graph.form[word] == "-":
                continue
            ways = {terms[word], forms[word].replace("-", " ")}
            spellings = sorted([f"{before} {way}".lstrip() for before in begun for way in ways])
            begun = []
            for term in spellings:
                if " " in term and term in self._entries:
                    span = graph.span(start, word + 1)
                    longest = Found(span, self.entries(term, graph.upos[span.head]))
                if term in self._beginnings:
                    begun.append(term)
            most -= 1
            if not (most and begun):
                break
        return longest


@lru_cache(_REMEMBERED)
def _word_span(word: int) -> Span:
    """The span of one word. Nothing changes a span, so all reviews share it."""
    return Span(word, word + 1, word)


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
        self._found: WeakKeyDictionary[Graph, FoundIn] = WeakKeyDictionary()

    def names(self) -> set[str]:
        return {source.name for source in self.sources}

    def get(self, name: str) -> Lexicon:
        """The named lexicon, which is empty if nothing supplies it."""
        if name not in self._loaded:
            current = current_name(name)
            sources = (source for source in self.sources if source.name == name)
            self._loaded[name] = Lexicon(sources) if current == name else self.get(current)
        return self._loaded[name]

    def found_in(self, graph: Graph) -> FoundIn:
        """What ``find`` gives for each lexicon, worked out once however many stages ask."""
        found = self._found.get(graph)
        if found is None:
            found = self._found[graph] = FoundIn(self, graph)
        return found


class FoundIn(dict[str, dict[int, Found]]):
    """The terms in one graph, by the name of the lexicon."""

    def __init__(self, lexicons: Lexicons, graph: Graph) -> None:
        self._lexicons, self._reference = lexicons, ref(graph)

    @property
    def _graph(self) -> Graph:
        graph = self._reference()
        assert graph is not None
        return graph

    @cached_property
    def spellings(self) -> Spellings:
        return spellings_of(self._graph)

    @cached_property
    def particle_verbs(self) -> dict[int, Parted]:
        """The verbs that have a particle. One in ``separable_prefixes`` also joins its verb."""
        graph, verbs = self._graph, {}
        for word in compress(count(), map(_PARTICLE.__eq__, graph.deprel)):
            if (verb := graph.head[word]) != ROOT:
                lemma, particle = graph.term[verb], graph.folded[word]
                joins = particle in self._lexicons.get("separable_prefixes")
                verbs[verb] = Parted(word, (f"{lemma} {particle}", *[particle + lemma] * joins))
        return verbs

    @cached_property
    def cues(self) -> set[str]:
        """All that is spelt in the graph, with the ways to list its ``particle_verbs``."""
        present, verbs = self.spellings.present, self.particle_verbs.values()
        return present.union(*(verb.spellings for verb in verbs)) if verbs else present

    def __missing__(self, name: str) -> dict[int, Found]:
        lexicon, found = self._lexicons.get(name), {}
        if cues := lexicon.cues & self.cues:
            starts = self.spellings.words(lexicon.first_words(cues))
            found = lexicon.find(self._graph, self.particle_verbs, starts)
        self[name] = found
        return found
