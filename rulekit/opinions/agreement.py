"""Making opinions agree with comparisons, so that the loser is not credited with the praise."""

from dataclasses import replace

from rulekit.engine.view import View
from rulekit.graph import Evidence, Link, Relation, Span
from rulekit.opinions.layers import COMPARISONS

_EVIDENCE = Evidence("rule", "comparison")
_USUAL = 0.46
_REACH = 4


def agreeing(view: View, opinions: list[Link]) -> list[Link]:
    """Give an opinion on a comparing word, or a compared thing with none, its side's sign."""
    ranked: dict[int, list[Relation]] = {}
    for relation in view.graph.relations.get(COMPARISONS, ()):
        if _has_rival(view, relation):
            for span in filter(None, (relation.word, *relation.roles())):
                for word in range(span.start, span.stop):
                    ranked.setdefault(word, []).append(relation)
    return [_agreed(view, link, ranked) for link in opinions] if ranked else opinions


def _has_rival(view: View, relation: Relation) -> bool:
    """The object of "the best pizza in town" is no loser, and nor is one that no "than" leads."""
    other = relation.object
    if not other or relation.type == "superlative" or relation.direction not in ("better", "worse"):
        return False
    led = any(w in view.terms["standards"] for w in range(other.start - _REACH, other.start))
    return led or any(item.source == "rule" for item in relation.evidence)


def _agreed(view: View, link: Link, ranked: dict[int, list[Relation]]) -> Link:
    relations = ranked.get(link.order()[0], [])
    relations = [r for r in relations if not link.opinion or link.opinion.head in r.word]
    if link.binding or not relations or (not link.opinion and link.polarity == "neutral"):
        return link
    relation = max(relations, key=lambda r: sum(_names(link.aspect, role) for role in r.roles()))
    # In "my old one had better suction than this", a feature is the reviewed product's.
    of_object = _names(link.aspect, relation.object) or (
        not _names(link.aspect, relation.subject)
        and _is_reviewed(view, relation.object)
        and not _is_reviewed(view, relation.subject)
    )
    # Whether "stiffer" is praise, the scorers know better than a comparison does.
    words = range(relation.word.start, relation.word.stop)
    turned = any(w in view.terms[name] for w in words for name in ("negators", "diminishers"))
    sized = relation.word.head in view.terms["magnitudes"] and _names(link.aspect, relation.feature)
    sign = 1 if (relation.direction == "better") != of_object else -1
    if link.score * sign > 0 or not (of_object or turned or sized):
        return link
    return replace(
        link,
        polarity="positive" if sign > 0 else "negative",
        score=sign * (abs(link.score) or _USUAL),
        evidence=(_EVIDENCE, *link.evidence),
    )


def _names(aspect: Span | None, role: Span | None) -> bool:
    return bool(aspect and role and role.head in aspect)


def _is_reviewed(view: View, span: Span | None) -> bool:
    """Whether a phrase points at the product under review, as "this one" does."""
    words = [span.head, *view.graph.dependents(span.head, "det")] if span else []
    return any(view.graph.folded[word] in view.lexicons.get("pointers") for word in words)
