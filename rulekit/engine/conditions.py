"""A pattern's tests on single words, compiled into filters."""

import operator
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache, partial
from itertools import chain

import regex

from rulekit.engine.view import Memo, Row, View, feature, is_among
from rulekit.graph import Graph, fold
from rulekit.rules.patterns import RuleError, Test

Predicate = Callable[[Graph, int], bool]
Operation = Callable[[View, list[Row]], list[Row]]

_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_REGEX_SECONDS = 0.5
_SHARE_OF_WORDS = {"NOUN": 0.2, "VERB": 0.12, "PRON": 0.1, "ADJ": 0.08, "DET": 0.1, "PROPN": 0.03}
_SHARE_OF_EDGES = {"nsubj": 0.1, "det": 0.08, "case": 0.07, "advmod": 0.07, "obj": 0.05}


def compile_filter(test: Test, slot: int, predicates: Mapping[str, Predicate]) -> Operation:
    """Keep the rows whose word at ``slot`` passes the test."""
    subject, wanted = test.subject, not test.negated

    def by_tag(name: str, holds: Callable[[str], bool]) -> Operation:
        passes = Memo[str, bool](lambda tag: holds(tag) is wanted)

        def keep(view: View, rows: list[Row]) -> list[Row]:
            tags = getattr(view.graph, name)
            return [row for row in rows if passes[tags[row[slot]]]]

        return keep

    def by_column(name: str, holds: Callable[[str], bool]) -> Operation:
        def keep(view: View, rows: list[Row]) -> list[Row]:
            column = view.columns[name]
            return [row for row in rows if holds(column[row[slot]]) is wanted]

        return keep

    def by_membership(view: View, rows: list[Row]) -> list[Row]:
        members = view.covered[subject] if test.kind == "span" else view.terms[test.values[0]]
        return [row for row in rows if (row[slot] in members) is wanted]

    def by_lemma(view: View, rows: list[Row]) -> list[Row]:
        lemmas, parted = view.graph.term, _parted_verbs(view, values)
        return [r for r in rows if (lemmas[r[slot]] in values or r[slot] in parted) is wanted]

    def by_phrase(view: View, rows: list[Row]) -> list[Row]:
        members = _phrase_words(view, test.values[0])
        return [row for row in rows if (row[slot] in members) is wanted]

    def by_score(view: View, rows: list[Row]) -> list[Row]:
        compare, limit = _COMPARISONS[test.values[0]], float(test.values[1])
        layer = view.graph.scores.get(subject)
        return [row for row in rows if compare(layer.values[row[slot]], limit)] if layer else []

    def by_predicate(view: View, rows: list[Row]) -> list[Row]:
        predicate, answers = predicates[subject], view.answers
        for row in rows:
            if (question := (predicate, row[slot])) not in answers:
                answers[question] = bool(predicate(view.graph, row[slot]))
        return [row for row in rows if answers[predicate, row[slot]] is wanted]

    values = _values(test)
    match test.kind:
        case "equals" if subject == "deprel":
            return by_tag(subject, partial(is_among, values))
        case "equals" if subject == "lemma":
            return by_lemma
        case "phrase":
            return by_phrase
        case "equals" if subject[0].isupper():
            return by_tag("feats", lambda f: not values.isdisjoint(feature(subject, f).split(",")))
        case "equals" if subject != "form":
            return by_tag(subject, values.__contains__)
        case "equals":
            return by_column(subject, values.__contains__)
        case "regex":
            written = subject in ("form", "lemma")
            return by_column(f"written {subject}" if written else subject, _expression(test))
    return {"score": by_score, "predicate": by_predicate}.get(test.kind, by_membership)


def _parted_verbs(view: View, lemmas: frozenset[str]) -> Collection[int]:
    """The verbs that have one of these lemmas only together with their particle."""
    verbs = view.terms.particle_verbs
    if not verbs:
        return ()
    joined = (verb for verb in verbs if not lemmas.isdisjoint(verbs[verb].spellings))
    return {verb for verb in joined if view.graph.term[verb] not in lemmas}


def _phrase_words(view: View, lexicon: str) -> set[int]:
    spans = (found.span for found in view.terms[lexicon].values())
    return {w for s in spans if s.stop - s.start > 1 for w in range(s.start, s.stop)}


def _values(test: Test) -> frozenset[str]:
    if test.subject in ("form", "lemma"):
        return frozenset(map(fold, test.values))
    return frozenset(test.values)


def _expression(test: Test) -> Callable[[str], bool]:
    expression = regex.compile(test.values[0])

    @lru_cache(maxsize=100_000)
    def holds(value: str) -> bool:
        try:
            return expression.fullmatch(value, timeout=_REGEX_SECONDS) is not None
        except TimeoutError:
            reason = f"the regular expression takes too long on '{value[:40]}'; simplify it"
            raise RuleError(test.place, reason) from None

    return holds


def share(test: Test) -> float:
    """A guess at the share of words that an index gives for a test; 1 where there is no index."""
    if test.negated:
        return 1
    if test.kind in ("lexicon", "listed", "span"):
        return 0.04
    if test.kind != "equals" or test.subject[0].isupper():
        return 1
    usual = _SHARE_OF_EDGES if test.subject == "deprel" else _SHARE_OF_WORDS
    each = {"lemma": 0.003, "form": 0.004, "deprel": 0.03}.get(test.subject, 0.06)
    return min(0.9, sum(usual.get(value, each) for value in test.values))


def is_cue(test: Test) -> bool:
    """Whether only words of certain spellings can pass a test."""
    spelt = test.kind == "equals" and test.subject in ("form", "lemma")
    return not test.negated and (spelt or test.kind in ("lexicon", "listed"))


def compile_lookup(test: Test) -> Callable[[View], Iterable[int]]:
    """Find all words that pass a test whose ``share`` is under 1, without visiting the rest."""
    subject, values = test.subject, _values(test)
    # The index of a bare relation has its subtypes' words, which must not come twice.
    subtypes = {v for v in values if ":" in v and v.partition(":")[0] in values}
    ordered = sorted(values - subtypes if subject == "deprel" else values)

    def by_index(view: View) -> Iterable[int]:
        index = view.index[subject]
        words: list[int] = []
        for value in ordered:
            words += index.get(value, ())
        return words

    def by_spelling(view: View) -> Iterable[int]:
        column = view.columns[subject]
        words = [word for word in view.terms.spellings.words(values) if column[word] in values]
        return chain(words, _parted_verbs(view, values)) if subject == "lemma" else words

    if test.kind == "span":
        return lambda view: view.covered[subject]
    if test.kind != "equals":
        return lambda view: view.terms[test.values[0]]
    return by_spelling if subject in ("form", "lemma") else by_index
