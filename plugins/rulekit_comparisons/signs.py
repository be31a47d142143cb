"""Whether more of a compared quality or thing is good, by the lexicons."""

from dataclasses import replace

from rulekit.api.opinions import BY_ASPECT, Prior, aspect_names, prior_of
from rulekit.api.rules import View
from rulekit.graph import ROOT, Relation, Span


def sign_of(view: View, relation: Relation, head: int, bare: bool) -> Prior | None:
    """Whether more of what is compared is good. A ``bare`` word of degree names no quality."""
    graph = view.graph
    above = graph.head[head]
    # What is measured may be the feature, or what follows: "longer to boot".
    around = graph.dependents(head, "xcomp", "ccomp", "advcl")
    around += [w for w in graph.dependents(head, "obl") if w < head] * bare  # "$10 less"
    if above != ROOT:
        around += [*graph.dependents(above, "xcomp", "advcl"), above]
        around += [graph.head[above]] * bare  # "consumes more water"
    nearby = [relation.feature, *(Span(w, w + 1, w) for w in around if w != ROOT)]
    if bare:
        return spending(view, head) or _amount(view, nearby)
    # Without a parse the head is a guess, so any listed word of the phrase speaks.
    word = relation.word if graph.upos[head] == "_" else Span(head, head + 1, head)
    quality = _quality(view, replace(word, head=word.start), [*nearby, relation.subject])
    return quality if quality and quality.own else _harm(view, head) or quality


def is_specific(prior: Prior) -> bool:
    """Whether a sign was listed for this very feature."""
    return len(prior.evidence) > 1 or BY_ASPECT in prior.evidence


def _quality(view: View, word: Span, nearby: list[Span | None]) -> Prior | None:
    priors = [prior for aspect in nearby if (prior := prior_of(view, word, aspect))]
    return next((p for p in priors if p.own or is_specific(p)), priors[0] if priors else None)


def _harm(view: View, head: int) -> Prior | None:
    """For "rusts faster" and "likely to leak": it is bad that a bad thing happens readily."""
    graph, readiness = view.graph, view.terms["readiness_words"].get(head)
    if readiness is None:
        return None
    events = [graph.head[head]] * (graph.relation(head) == "advmod")
    events += [w for w in graph.dependents(head, "xcomp", "obl") if w <= head + 2]
    for event in events:
        if (prior := prior_of(view, Span(event, event + 1, event), None)) and prior.valence < 0:
            entry = readiness.entries[0]
            return Prior(prior.valence * (entry.score or 0), (*prior.evidence, entry.evidence))
    return None


def spending(view: View, head: int) -> Prior | None:
    """For "uses more memory", which is bad though to have more is good."""
    graph, noun = view.graph, view.graph.head[head]
    if graph.relation(head) != "amod" or graph.relation(noun) != "obj":
        return None
    verb = view.terms["spending_verbs"].get(graph.head[noun])
    return verb and Prior(verb.entries[0].score or 0, (verb.entries[0].evidence, BY_ASPECT))


def _amount(view: View, nearby: list[Span | None]) -> Prior | None:
    """For a bare "more" or "less": whether much of the thing is good."""
    for span in filter(None, nearby):
        for lexicon in map(view.lexicons.get, ("quantities", "opinions")):
            for name in aspect_names(view.graph, span):
                if entry := next((e for e in lexicon.entries(name) if e.score), None):
                    return Prior(entry.score or 0, (entry.evidence, BY_ASPECT))
    return None
