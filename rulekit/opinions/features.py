"""What the fusion's weights act on. Stored ``fusion.json`` files know the features by name."""

import math
from collections.abc import Iterable, Iterator

from rulekit.graph import Claim, Graph, Link, MarkName, Reading, Verdict
from rulekit.opinions.gathering import source_of, words
from rulekit.opinions.layers import RULE_CANDIDATES
from rulekit.opinions.weights import Table

RULES = source_of(RULE_CANDIDATES)
_MARKS: dict[MarkName, str] = {
    "wished": "scope.wish",
    "suggested": "scope.wish",
    "unasserted": "scope.unasserted",
    "excessive": "scope.excess",
    "insufficient": "scope.excess",
    "lessened": "scope.less",
    "excepted": "scope.exception",
}
"""A mark weighs the same whichever rule made it."""


def sources(claim: Claim) -> dict[str, list[Link]]:
    return claim.scorers | ({RULES: claim.rules} if claim.rules else {})


def logit(chance: float) -> float:
    chance = min(max(chance, 0.002), 0.998)
    return math.log(chance / (1 - chance))


def with_rivals(verdicts: Iterable[Verdict]) -> Iterator[tuple[Verdict, list[Claim]]]:
    """Each verdict with the claims that give its opinion word another aspect, or none."""
    verdicts = list(verdicts)
    by_opinion: dict[int, list[Claim]] = {}
    for claim in (verdict.claim for verdict in verdicts):
        if claim.opinion and not claim.barred:
            by_opinion.setdefault(claim.opinion.head, []).append(claim)
    for verdict in verdicts:
        claim = verdict.claim
        group = by_opinion.get(claim.opinion.head, ()) if claim.opinion else ()
        yield verdict, [other for other in group if other is not claim]


def trust_features(graph: Graph, verdict: Verdict, rivals: Iterable[Claim]) -> Table:
    """What bears on whether a claim is right."""
    claim = verdict.claim
    proposing = sources(claim)
    features = dict.fromkeys(("bias", *proposing), 1.0)
    for source, links in claim.scorers.items():
        features[f"{source} confidence"] = logit(max(link.confidence for link in links))
    for link in claim.rules:
        features |= {f"rule {e.name}": 1.0 for e in link.evidence if e.source == "rule"}
    features |= {
        f"veto {v.evidence.name}": 1.0 for v in claim.vetoes if v.evidence.source == "rule"
    }
    if judged := claim.judged():
        features["scorer's strength"] = abs(judged.score)
    aspect, opinion = claim.aspect, claim.opinion
    if aspect and opinion and opinion.head not in graph.sentence_of[aspect.head]:
        features["across sentences"] = 1.0
    for rival in rivals:
        for source, links in sources(rival).items():
            if rival.aspect or source != RULES:
                name = f"rival {rival.shape} of {source}" + " too" * (source in proposing)
                features[name] = max(features.get(name, 0), *(link.confidence for link in links))
    for name, layer in graph.scores.items():
        source, _, role = name.partition(".")
        span = {"aspect": aspect, "opinion": opinion}.get(role)
        if span and source not in proposing:
            features[f"unproposed {name}"] = logit(layer.values[span.head]) / 3
    return features | _reading_features(claim, verdict.reading)


def polarity_features(graph: Graph, claim: Claim, reading: Reading) -> Table:
    """What bears on whether the reading, and not the scorer, has the right polarity."""
    judged = claim.judged()
    strength = abs(judged.score) if judged else 0.0
    features = {"bias": 1.0, "scorer's strength": strength}
    # A rule ties the same words, and one entry gives the sign with no grammar acting on it.
    if claim.rules and claim.shape == "pair" and len(reading.evidence) == 1 and not reading.marks:
        features["plain pair"] = 1.0
        # An adverb of manner means the same of anything, unlike "light" or "cheap".
        if [graph.upos[word] for word in words(claim.opinion)] == ["ADV"]:
            features["plain adverb"] = 1.0
    # An entry of several words is seldom ambiguous, unless the scorer read more words with it.
    if claim.opinion and len(reading.evidence) == 1 and not reading.marks:
        first, *rest = reading.evidence[0].name.partition(":")[2].split() or [""]
        ends = graph.term[claim.opinion.start], graph.term[claim.opinion.stop - 1]
        if rest and ends == (first, rest[-1]):
            features["whole phrase"] = 1.0
    if judged:
        features["scorer's doubt"] = 1 - judged.confidence
    return features | _reading_features(claim, reading)


def _reading_features(claim: Claim, reading: Reading | None) -> Table:
    if reading is None:
        return {}
    marked = {mark.evidence: _MARKS[mark.name] for mark in reading.marks}
    makers = (marked.get(item) or item.name.partition(":")[0] for item in reading.evidence)
    features = {f"read by {maker}": 1.0 for maker in makers}
    if reading.polarity and (judged := claim.judged()):
        features["agree" if reading.polarity == judged.polarity else "disagree"] = 1.0
    return features
