"""Making opinions agree with comparisons, so that the loser is not credited with the praise."""

from dataclasses import replace

from rulekit.engine.view import View
from rulekit.graph import Evidence, Link, Relation, Span
from rulekit.opinions.layers import COMPARISONS

_EVIDENCE = Evidence("rule", "comparison")
_USUAL = 0.46


def agreeing(view: View, opinions: list[Link]) -> list[Link]:
    """Give an opinion on a comparing word, or a compared thing with none, its side's sign."""
    ranked: dict[int, list[Relation]] = {}
    for relation in view.graph.relations.get(COMPARISONS, ()):
        if relation.object and relation.direction in ("better", "worse"):
            for span in filter(None, (relation.word, *relation.roles())):
                for word in range(span.start, span.stop):
                    ranked.setdefault(word, []).append(relation)
    return [_agreed(view, link, ranked) for link in opinions] if ranked else opinions


def _agreed(view: View, link: Link, ranked: dict[int, list[Relation]]) -> Link:
    relations = ranked.get(link.order()[0], [])
    relations = [r for r in relations if not link.opinion or link.opinion.head in r.word]
    if link.binding or not relations or (not link.opinion and link.polarity == "neutral"):
        return link
    relation = max(relations, key=lambda r: sum(_touch(link.aspect, role) for role in r.roles()))
    # In "my old one had better suction than this", a feature is the reviewed product's.
    of_object = _touch(link.aspect, relation.object) or (
        not _touch(link.aspect, relation.subject)
        and is_reviewed(view, relation.object)
        and not is_reviewed(view, relation.subject)
    )
    sign = 1 if (relation.direction == "better") != of_object else -1
    if link.score * sign > 0:
        return link
    return replace(
        link,
        polarity="positive" if sign > 0 else "negative",
        score=sign * (abs(link.score) or _USUAL),
        evidence=(_EVIDENCE, *link.evidence),
    )


def _touch(one: Span | None, other: Span | None) -> bool:
    return bool(one and other and one.overlaps(other))


def is_reviewed(view: View, span: Span | None) -> bool:
    """Whether a phrase points at the product under review, as "this one" does."""
    if span is None:
        return False
    words = [span.head, *view.graph.dependents(span.head, "det")]
    return any(view.graph.folded[word] in view.lexicons.get("pointers") for word in words)
