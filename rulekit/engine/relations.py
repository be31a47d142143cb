"""What the matches of comparison rules say."""

from collections.abc import Iterable

from rulekit.engine.propagation import Match
from rulekit.graph import Evidence, Relation, Span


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
                said = compare.type, compare.direction, (Evidence("rule", rule.id),)
                relations.append(Relation(word, subject, other, feature, *said, binding=rule.own))
    return relations


def vetoed_words(matches: Iterable[Match], own: bool) -> list[Span]:
    """The words that the user's ``own`` rules, or else the bundled ones, say compare nothing."""
    return [
        Span(word, word + 1, word, (Evidence("rule", rule.id),))
        for match in matches
        if (rule := match.compiled.rule).not_comparing and rule.own == own
        if (word := match.word(rule.not_comparing)) is not None
    ]
