"""Which side of a comparison a claim is on, so that the loser is not credited with the praise."""

from rulekit.engine.view import View
from rulekit.graph import Claim, Relation, Span, Verdict
from rulekit.lexicon import Lexicons
from rulekit.lexicon.entries import normalise
from rulekit.opinions.layers import COMPARISONS

_REACH = 4


class Sides:
    """The comparisons of one graph that have a winner."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._ranked: dict[int, list[Relation]] = {}
        for relation in view.graph.relations.get(COMPARISONS, ()):
            if relation.direction in ("better", "worse") and _is_plain(view, relation):
                for span in filter(None, (relation.word, *relation.roles())):
                    for word in range(span.start, span.stop):
                        self._ranked.setdefault(word, []).append(relation)

    def sign(self, verdict: Verdict) -> int:
        """1 for the winner's side, -1 for the loser's, or 0.

        It holds for an opinion on a comparison's words, and for a compared thing with no opinion.
        What has no polarity so far gets none here.
        """
        if not self._ranked:
            return 0
        claim = verdict.claim
        said = claim.opinion or claim.aspect
        judged = verdict.basis in ("lexicons", "scorer")
        if not (said and judged and (claim.opinion or verdict.polarity != "neutral")):
            return 0
        relations = [r for r in self._ranked.get(said.head, ()) if _speaks_of(claim, r)]
        if not relations:
            return 0
        aspect = claim.aspect
        relation = max(relations, key=lambda r: sum(_names(aspect, role) for role in r.roles()))
        # In "my old one had better suction than this", a feature is the reviewed product's.
        of_object = _names(aspect, relation.object) or (
            not _names(aspect, relation.subject) and _is_reversed(self._view, relation)
        )
        if not self._is_firm(claim, relation, of_object):
            return 0
        return 1 if (relation.direction == "better") != of_object else -1

    def _is_firm(self, claim: Claim, relation: Relation, of_object: bool) -> bool:
        """Whether a comparison may overrule a scorer of findings, which reads the context.

        It may if a rule found it or the claim is of the thing compared with, unless it rests on
        "bigger" being good in general.
        """
        judged, head = claim.judged(), relation.word.head
        if relation.binding or not (judged and judged.kind):
            return True
        ruled = any(item.source == "rule" for item in relation.evidence)
        specific = sum(item.source == "lexicon" for item in relation.evidence) > 1
        guessed = head in self._view.terms["magnitudes"] and not specific
        return (ruled or of_object) and not guessed and self._view.graph.degree(head) != "Sup"


def rival_words(view: View) -> set[int]:
    """The words that name another product, as in "the Zed is quieter than this one"."""
    return {
        word
        for relation in view.graph.relations.get(COMPARISONS, ())
        if relation.subject and relation.direction != "equal" and _is_reversed(view, relation)
        for word in range(relation.subject.start, relation.subject.stop)
    }


def _is_reversed(view: View, relation: Relation) -> bool:
    return _is_reviewed(view, relation.object) and not _is_reviewed(view, relation.subject)


def _is_plain(view: View, relation: Relation) -> bool:
    """Whether it is "the least noisy", or has a rival."""
    other, word = relation.object, relation.word
    if relation.type == "superlative":
        return any(w in view.terms["lessening_words"] for w in range(word.start, word.stop - 1))
    if other is None:
        return False
    ruled = any(item.source == "rule" for item in relation.evidence)
    return is_rival(view.graph.text, view.graph.start[other.start], ruled, view.lexicons)


def is_rival(text: str, start: int, ruled: bool, lexicons: Lexicons) -> bool:
    """The model may take any nearby name for the object, so "than" or the like must lead it."""
    standards = lexicons.get("rival_markers")
    before = text[max(start - 40, 0) : start].split()[-_REACH:]
    return ruled or not standards.terms() or any(normalise(w) in standards for w in before)


def _speaks_of(claim: Claim, relation: Relation) -> bool:
    if claim.opinion is None:
        return relation.type != "superlative"
    return any(span and claim.opinion.head in span for span in (relation.word, relation.feature))


def _names(aspect: Span | None, role: Span | None) -> bool:
    return bool(aspect and role and role.head in aspect)


def _is_reviewed(view: View, span: Span | None) -> bool:
    """Whether a phrase points at the product under review, as "this one" does."""
    words = [span.head, *view.graph.dependents(span.head, "det")] if span else []
    return any(view.graph.folded[word] in view.lexicons.get("this_product_words") for word in words)
