"""``rules search``: a concordance of a pattern over a corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from rulekit.engine.matcher import UNBOUND, Matcher
from rulekit.engine.view import View
from rulekit.errors import RulekitError, unknown
from rulekit.files.inputs import Inputs, Paths, read_options
from rulekit.graph import Span
from rulekit.messages import warn
from rulekit.parses.cache import Parses
from rulekit.parses.corpus import Corpus, open_corpus
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.order import plan
from rulekit.plugin.parts import SYNTAX, WORDS, Context
from rulekit.plugin.rule_selection import check_clause
from rulekit.rules.doubts import doubts
from rulekit.rules.patterns import Pattern, RuleError
from rulekit.rules.syntax import parse_pattern


@dataclass(frozen=True)
class Hit:
    """A match in its sentence. ``words`` gives each name's character range in ``sentence``."""

    id: str
    sentence: str
    words: dict[str, tuple[int, int]]
    start: int = 0
    """Where the sentence begins in the corpus's text."""

    def marked(self) -> str:
        """The sentence with each bound word as ``[name word]``."""
        text = self.sentence
        for name, (start, end) in sorted(
            self.words.items(), key=lambda item: item[1], reverse=True
        ):
            text = f"{text[:start]}[{name} {text[start:end]}]{text[end:]}"
        return " ".join(text.split())


@dataclass(frozen=True)
class Concordance:
    """The first matches in order of the corpus, and the counts of lemmas if any were asked for."""

    matches: int
    sentences: int
    hits: list[Hit]
    counts: Counter[tuple[str, ...]]


class _CorpusView(View):
    """Reviews lie end to end, so the sentence before may belong to another."""

    graph: Corpus

    def sentence_before(self, word: int) -> range:
        before = super().sentence_before(word)
        same = before and self.graph.review_id(before[0]) == self.graph.review_id(word)
        return before if same else range(0)


class Searcher:
    """Matches patterns against one corpus, keeping its indexes between them."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self._view: View | None = None

    def search(
        self, pattern: Pattern, context: Context, count: Sequence[str] = (), limit: int = 50
    ) -> Concordance:
        """A lexicon holds the terms in its files; nothing is learned."""
        corpus = self.corpus
        for clause in pattern:
            check_clause(clause, context)
        if self._view is None or self._view.lexicons is not context.lexicons:
            corpus.spans.clear()
            self._view = _CorpusView(corpus, context.lexicons)
        self._provide(pattern, context)
        matcher = Matcher(pattern, context.predicates)
        for name in count:
            if name not in matcher.names:
                raise RulekitError(f"--count: {unknown('name', name, matcher.names)}")
        rows = matcher.rows(self._view)
        slots = [matcher.names.index(name) for name in count]
        counted = (
            tuple(corpus.term[row[s]] if row[s] != UNBOUND else "-" for s in slots) for row in rows
        )
        hits = [self._hit(matcher.names, row) for row in nsmallest(limit, rows) if row]
        return Concordance(
            len(rows), corpus.sentence_count, hits, Counter(counted if slots else ())
        )

    def _provide(self, pattern: Pattern, context: Context) -> None:
        """Run the stages behind the span layers that the pattern tests."""
        corpus = self.corpus
        tests = [t for clause in pattern for t in clause.tests() if t.kind in ("score", "span")]
        have = {WORDS, SYNTAX, *corpus.scores, *corpus.spans}
        if wanted := {test.subject for test in tests} - have:
            offered = [s for s in context.stages if not s.learned]
            layers = have.union(*(stage.provides for stage in offered))
            for test in tests:
                if test.subject not in layers:
                    raise RuleError(test.place, unknown("layer", test.subject, layers))
            for stage in plan(offered, have, wanted):
                stage.load(layers)
                stage.run([corpus])

    def _hit(self, names: list[str], row: tuple[int, ...]) -> Hit:
        corpus = self.corpus
        bound = [corpus.sentence_of[word] for word in row if word != UNBOUND]
        sentence = range(min(s.start for s in bound), max(s.stop for s in bound))
        first = corpus.start[sentence.start]
        words = {
            name: (corpus.start[word] - first, corpus.end[word] - first)
            for name, word in zip(names, row, strict=True)
            if word != UNBOUND
        }
        text = corpus.text_of(Span(sentence.start, sentence.stop, row[0]))
        return Hit(corpus.review_id(row[0]), text, words, first)


def search(
    pattern: str,
    inputs: Paths,
    *,
    count: Sequence[str] = (),
    limit: int = 50,
    workers: int | None = None,
    **settings: Any,
) -> Concordance:
    """Search files for a pattern, or for that of the rule with this id.

    ``count`` names the bound words whose lemmas are counted. The other keywords are those of
    ``load`` and ``read_reviews``.
    """
    options = read_options(settings)
    context = make_context(**settings)
    if any(mark in pattern for mark in "[<>="):
        parsed = parse_pattern(pattern)
    else:
        rules = {rule.id: rule for rule in context.rules}
        if pattern not in rules:
            raise RulekitError(unknown("rule", pattern, rules))
        parsed = rules[pattern].pattern
    for clause in parsed:  # before a corpus is parsed for nothing
        check_clause(clause, context)
    for doubt in doubts(parsed, context.settings.lang):
        warn(f"{doubt}.")
    corpus = open_corpus(Inputs(inputs, options, context.plugins), Parses(context), workers)
    return Searcher(corpus).search(parsed, context, count, limit)
