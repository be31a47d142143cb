"""The workbench's reviews: a rule's matches, and what an edit gains and loses in them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from time import monotonic

from rulekit.files.inputs import Inputs
from rulekit.lexicon import Entry, normalise
from rulekit.messages import silenced
from rulekit.parses.cache import Parses
from rulekit.parses.corpus import Corpus, open_corpus, pack
from rulekit.plugin.parts import Context
from rulekit.records import Review
from rulekit.rules.rule import Rule
from rulekit.tools.search import Searcher
from rulekit.workbench.showing import Shown, differences
from rulekit.workbench.versions import Version

PAGE = 50
_SECONDS = 0.25
"""How long one request may work through reviews, so that a keystroke does not wait behind it."""
_ENOUGH_SILENT = 8
_AROUND = 60


class Reviews:
    """The reviews of the inputs, by number, beside the packed corpus that a search reads."""

    def __init__(self, inputs: Inputs, parses: Parses, workers: int | None) -> None:
        self._parses = parses
        read = [review for review in inputs if not review.error]
        if inputs.repeatable:
            with silenced():
                self.corpus = open_corpus(inputs, parses, workers)
        else:
            self.corpus = Corpus(pack(parses(read, workers)))
        self._searcher = Searcher(self.corpus)
        self._reviews: list[Review] = []
        self._starts = [0]
        for review in read:  # the corpus leaves out those that could not be parsed
            if self.corpus.text.startswith(review.text, self._starts[-1]):
                self._reviews.append(review)
                self._starts.append(self._starts[-1] + len(review.text) + 1)
        self._order = lru_cache(maxsize=2)(self._likeliest_first)

    def __len__(self) -> int:
        return len(self._reviews)

    def __getitem__(self, number: int) -> Review:
        """The review with the parse that the corpus has of it."""
        return next(self._parses([self._reviews[number]]))

    def unparsed(self, number: int) -> Review:
        return self._reviews[number]

    def _number_at(self, character: int) -> int:
        return bisect_right(self._starts, character) - 1

    def matches(self, rule: Rule, context: Context, count: Sequence[str], start: int) -> Shown:
        """A page of a rule's matches. ``offset`` is where a match's sentence is in its review."""
        names = {name for clause in rule.pattern for name in clause.names() if name[0].isalpha()}
        counted = [name for name in count if name in names]
        found = self._searcher.search(rule.pattern, context, counted, start + PAGE)
        numbers = ((self._number_at(hit.start), hit) for hit in found.hits[start:])
        return {
            "matches": found.matches,
            "hits": [
                asdict(hit) | {"review": number, "offset": hit.start - self._starts[number]}
                for number, hit in numbers
            ],
            "counts": found.counts.most_common(20),
            "names": sorted(names),
        }

    def _some(self, numbers: Sequence[int]) -> Iterator[int]:
        """The first of the numbers, and as many more as there is time for."""
        until = monotonic() + _SECONDS
        for number in numbers:
            yield number
            if monotonic() > until:
                return

    def silent(self, version: Version, start: int) -> Shown:
        """Some reviews, from the number ``start`` on, in which no rule finds an opinion."""
        items, done = [], start
        for number in self._some(range(start, len(self))):
            review, done = self[number], number + 1
            ruled = any(finding["ruled"] for finding in version.found_in(number, review))
            if not ruled and len(review.text.split()) > 2:
                items.append({"review": number, "id": review.id, "text": review.text[:200]})
            if len(items) == _ENOUGH_SILENT:
                break
        return {"items": items, "done": done, "total": len(self)}

    def changes(self, before: Version, after: Version, start: int) -> Shown:
        """Go on comparing two versions, from the ``start``-th review in the order of likelihood.

        The first ``likely`` reviews match a changed rule or hold a changed term. Others change only
        through terms that rules learn within a review.
        """
        likely, order = self._order(before, after)
        items, done = [], start
        for number in self._some(order[start:]):
            review, done = self[number], done + 1
            found = differences(before.found_in(number, review), after.found_in(number, review))
            items += [finding | _place(number, review, finding) for finding in found]
        return {"items": items, "done": done, "likely": likely, "total": len(order)}

    def _likeliest_first(self, before: Version, after: Version) -> tuple[int, list[int]]:
        characters: list[int] = []
        old, new = ({_effect(r): r for r in side.context.rules} for side in (before, after))
        for version, ours, theirs in ((before, old, new), (after, new, old)):
            for rule in (rule for effect, rule in ours.items() if effect not in theirs):
                if rule.layers() <= version.pipeline.layers:
                    found = self._searcher.search(
                        rule.pattern, version.context, (), len(self.corpus)
                    )
                    characters += (hit.start for hit in found.hits)
        entries = (
            _own_entries(before) ^ _own_entries(after) if before.base is not after.base else ()
        )
        if firsts := {normalise(entry.term).split()[0] for _, entry in entries}:
            corpus = self.corpus
            spellings = zip(corpus.start, corpus.term, corpus.folded, strict=True)
            characters += (at for at, term, form in spellings if term in firsts or form in firsts)
        if old.keys() == new.keys() and not firsts:
            return 0, []
        likely = set(map(self._number_at, characters))
        return len(likely), sorted(range(len(self)), key=lambda number: number not in likely)


def _effect(rule: Rule) -> str:
    """The same for two rules that differ only in their id, place, description or tests."""
    clauses = [inner.text for clause in rule.pattern for inner in clause.walk()]
    acts = replace(rule, id="", doc="", pattern=(), examples=(), place=None)  # type: ignore[arg-type]
    return repr((clauses, acts))


def _own_entries(version: Version) -> set[tuple[str, Entry]]:
    bundled = version.base.plugins.lexicons(version.base.settings.lang)
    theirs = {(source.origin, source.rank) for source in bundled}
    own = (s for s in version.base.lexicons.sources if (s.origin, s.rank) not in theirs)
    return {(source.name, entry) for source in own for entry in source.read()}


def _place(number: int, review: Review, finding: Shown) -> Shown:
    """The review of a finding, and the text around its words."""
    first = max(min(role["start"] for role in finding["roles"]) - _AROUND, 0)
    last = max(role["end"] for role in finding["roles"]) + _AROUND
    return {"review": number, "id": review.id, "offset": first, "text": review.text[first:last]}
