"""What the fusion's weights act on. Stored ``fusion.json`` files know the features by name."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from rulekit.graph import Claim, Graph, Link, MarkName, Reading, Verdict
from rulekit.opinions.gathering import source_of, words
from rulekit.opinions.layers import RULE_CANDIDATES
from rulekit.opinions.weights import Table

RULES = source_of(RULE_CANDIDATES)
_ROLES = ("aspect", "opinion")
_FIRM = 0.8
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


def logit(chance: float) -> float:
    chance = 0.002 if chance < 0.002 else 0.998 if chance > 0.998 else chance
    return math.log(chance / (1 - chance))


def stated_confidence(links: list[Link]) -> float:
    """The highest among one source's candidates."""
    return links[0].confidence if len(links) == 1 else max(link.confidence for link in links)


def with_rivals(verdicts: Sequence[Verdict]) -> Iterator[tuple[Verdict, Sequence[Claim]]]:
    """Each verdict with all the claims on its opinion word, whichever aspect they give it."""
    by_opinion: dict[int, list[Claim]] = {}
    for verdict in verdicts:
        claim = verdict.claim
        if claim.opinion and not claim.barred:
            by_opinion.setdefault(claim.opinion.head, []).append(claim)
    for verdict in verdicts:
        opinion = verdict.claim.opinion
        yield verdict, by_opinion.get(opinion.head, ()) if opinion else ()


def trust_features(graph: Graph, verdict: Verdict, rivals: Iterable[Claim]) -> Table:
    """What bears on whether a claim is right. It may be among the ``rivals`` itself."""
    claim = verdict.claim
    aspect, opinion, proposing = claim.aspect, claim.opinion, claim.sources
    features = {"bias": 1.0}
    for source, links in proposing.items():
        features[source] = 1.0
        if source != RULES:
            features[f"{source} confidence"] = logit(stated_confidence(links))
    for link in claim.rules:
        for maker, name in link.evidence:
            if maker == "rule":
                features[f"rule {name}"] = 1.0
    for veto in claim.vetoes:
        if veto.evidence.source == "rule":
            features[f"veto {veto.evidence.name}"] = 1.0
    if judged := claim.judged():
        features["scorer's strength"] = abs(judged.score)
    if aspect and opinion and opinion.head not in graph.sentence_of[aspect.head]:
        features["across sentences"] = 1.0
    for rival in rivals:
        for source, links in rival.sources.items() if rival is not claim else ():
            if rival.aspect or source != RULES:
                name = f"rival {rival.shape} of {source}{' too' if source in proposing else ''}"
                features[name] = max(features.get(name, 0), stated_confidence(links))
    for name, source, role in _word_scores(*graph.scores):
        if source not in proposing and (span := aspect if role == "aspect" else opinion):
            features[f"unproposed {name}"] = logit(graph.scores[name].values[span.head]) / 3
    if verdict.reading:
        _add_reading(features, verdict.reading, judged)
    return features


@lru_cache(maxsize=64)
def _word_scores(*layers: str) -> list[tuple[str, str, str]]:
    """Those that score words as aspects or opinions, each with its source and role."""
    parts = ((layer, *layer.partition(".")) for layer in layers)
    return [(name, source, role) for name, source, _, role in parts if role in _ROLES]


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
        # A scorer that wavers over a negated opinion word has mostly missed the negation.
        wavers = strength < _FIRM and judged.polarity != "neutral"
        if wavers and reading.negated and len(reading.evidence) > 1:
            features["negated, and the scorer wavers"] = 1.0
    _add_reading(features, reading, judged)
    return features


def _add_reading(features: Table, reading: Reading, judged: Link | None) -> None:
    for item in reading.evidence:
        maker = item.name.partition(":")[0]
        for mark in reading.marks:
            if mark.evidence == item:
                maker = _MARKS[mark.name]
        features[f"read by {maker}"] = 1.0
    if reading.polarity and judged:
        features["agree" if reading.polarity == judged.polarity else "disagree"] = 1.0
