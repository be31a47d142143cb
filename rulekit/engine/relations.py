"""What the matches of comparison rules say."""

from collections.abc import Iterable
from dataclasses import replace

from rulekit.engine.propagation import Match
from rulekit.engine.view import View
from rulekit.graph import Relation, Span
from rulekit.rules.rule import Rule


def relations_of(matches: Iterable[Match]) -> list[Relation]:
    """The comparisons, between head words."""
    relations = []
    for match in matches:
        rule = match.compiled.rule
        if compare := rule.compare:
            word, subject, other, feature = (
                None if (at := match.word(name)) is None else Span(at, at + 1, at)
                for name in (compare.word, *compare.roles)
            )
            if word:
                said = compare.type, compare.direction, (match.compiled.evidence,)
                relations.append(Relation(word, subject, other, feature, *said, binding=rule.own))
    return relations


def vetoed_words(view: View, matches: Iterable[Match], own: bool) -> list[Span]:
    """The words that the user's ``own`` rules, or else the bundled ones, say compare nothing."""
    return [
        replace(_listed_phrase(view, rule, word), evidence=(match.compiled.evidence,))
        for match in matches
        if (rule := match.compiled.rule).not_comparing and rule.own == own
        if (word := match.word(rule.not_comparing)) is not None
    ]


def _listed_phrase(view: View, rule: Rule, word: int) -> Span:
    """The phrase that the word heads in a lexicon of the rule's, or else the word."""
    listed = (view.terms[t.values[0]] for t in rule.tests() if t.kind == "lexicon")
    return next((terms[word].span for terms in listed if word in terms), Span(word, word + 1, word))
