"""Gathering what several sources say about the same words."""

import math
from dataclasses import dataclass, field, replace

from rulekit.graph import Graph, Link, Span
from rulekit.opinions.layers import READINGS, RULE_CANDIDATES
from rulekit.opinions.phrases import Vetoes

RULES = RULE_CANDIDATES.partition(".")[0]


@dataclass
class Finding:
    """One aspect and opinion, with the links of each source that proposes it."""

    link: Link
    """The link whose spans stand for all: a user's, else a scorer's, else a rule's."""
    sources: dict[str, list[Link]] = field(default_factory=dict)
    reading: Link | None = None
    vetoes: list[Link] = field(default_factory=list)
    rivals: list["Finding"] = field(default_factory=list, repr=False)
    """The findings that give its opinion word another aspect, or none."""

    @property
    def kind(self) -> str:
        """``pair``, or the one role that it has."""
        if self.link.aspect and self.link.opinion:
            return "pair"
        return "aspect" if self.link.aspect else "opinion"

    def links(self) -> list[Link]:
        return [link for links in self.sources.values() for link in links]

    def judged(self) -> Link | None:
        """The most confident scorer's link that has a polarity."""
        scored = (link for name, links in self.sources.items() if name != RULES for link in links)
        return max((s for s in scored if s.polarity), key=lambda s: s.confidence, default=None)


def gather(graph: Graph, layers: list[str]) -> list[Finding]:
    """Group the links whose aspects overlap and whose opinions overlap."""
    proposed = [(layer.partition(".")[0], link) for layer in layers for link in graph.links[layer]]
    proposed.sort(key=lambda item: (not item[1].binding, item[0] == RULES, -item[1].confidence))
    readings = {link.heads(): link for link in graph.links.get(READINGS, ())}
    vetoes = Vetoes(graph)
    findings: list[Finding] = []
    by_words: dict[tuple[int, int], Finding] = {}
    aspects: dict[int, Span] = {}
    for source, link in proposed:
        cells = [(a, o) for a in _words(link.aspect) for o in _words(link.opinion)]
        finding = next((by_words[cell] for cell in cells if cell in by_words), None)
        if finding is None:
            finding = Finding(link, {}, readings.get(link.heads()), vetoes.against(link))
            if link.aspect and not link.binding:  # one extent for an aspect, whoever names it
                finding.link = replace(link, aspect=aspects.get(link.aspect.head, link.aspect))
            if finding.link.aspect:
                for word in _words(finding.link.aspect):
                    aspects.setdefault(word, finding.link.aspect)
            findings.append(finding)
            by_words.update(dict.fromkeys(cells, finding))
        elif not (finding.reading and finding.reading.polarity):
            finding.reading = readings.get(link.heads(), finding.reading)
        finding.sources.setdefault(source, []).append(link)
    by_opinion: dict[int, list[Finding]] = {}
    for finding in findings:
        if finding.link.opinion:
            by_opinion.setdefault(finding.link.opinion.head, []).append(finding)
    for group in by_opinion.values():
        for finding in group:
            finding.rivals = [other for other in group if other is not finding]
    return findings


def _words(span: Span | None) -> range:
    return range(span.start, span.stop) if span else range(-1, 0)


def logit(chance: float) -> float:
    chance = min(max(chance, 0.002), 0.998)
    return math.log(chance / (1 - chance))


def trust_features(graph: Graph, finding: Finding) -> dict[str, float]:
    """What bears on whether a finding is right."""
    features = {"bias": 1.0}
    for source, links in finding.sources.items():
        features[source] = 1.0
        if source != RULES:
            features[f"{source} confidence"] = logit(max(link.confidence for link in links))
    for link in finding.sources.get(RULES, ()):
        features |= {f"rule {e.name}": 1.0 for e in link.evidence if e.source == "rule"}
    for veto in finding.vetoes:
        features[f"veto {veto.evidence[0].name}"] = 1.0
    aspect, opinion = finding.link.aspect, finding.link.opinion
    if aspect and opinion and opinion.head not in graph.sentence_of[aspect.head]:
        features["across sentences"] = 1.0
    for rival in finding.rivals:
        for source, links in rival.sources.items():
            if rival.link.aspect or source != RULES:
                name = f"rival {rival.kind} of {source}" + " too" * (source in finding.sources)
                features[name] = max(features.get(name, 0), *(link.confidence for link in links))
    for name, layer in graph.scores.items():
        source, _, role = name.partition(".")
        span = {"aspect": aspect, "opinion": opinion}.get(role)
        if span and source not in finding.sources:
            features[f"unproposed {name}"] = logit(layer.values[span.head]) / 3
    return features | _reading_features(finding)


def polarity_features(finding: Finding) -> dict[str, float]:
    """What bears on whether the reading, and not the scorer, has the right polarity."""
    judged = finding.judged()
    strength = abs(judged.score) if judged else 0.0
    return {"bias": 1.0, "scorer's strength": strength} | _reading_features(finding)


def _reading_features(finding: Finding) -> dict[str, float]:
    reading, judged = finding.reading, finding.judged()
    if reading is None:
        return {}
    features = {f"read by {e.name.partition(':')[0]}": 1.0 for e in reading.evidence}
    if reading.polarity and judged:
        features["agree" if reading.polarity == judged.polarity else "disagree"] = 1.0
    return features
