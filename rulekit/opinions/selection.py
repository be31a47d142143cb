"""The one place where a finding is kept or dropped. It never changes a polarity."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fnmatch import filter as matching
from functools import cached_property, lru_cache

from rulekit.graph import Authority, Claim, Evidence, Finding, Graph, Link, Status, Verdict
from rulekit.opinions import layers as names
from rulekit.opinions.contractions import uncut
from rulekit.opinions.duplicates import distinct
from rulekit.opinions.features import RULES, stated_confidence, trust_features, with_rivals
from rulekit.opinions.gathering import source_of, words
from rulekit.opinions.weights import Weights, chance
from rulekit.plugin.parts import Context, Stage

_UNFITTED = 0.5
"""The confidence of a rule, and the threshold for a scorer, where no weights were fitted."""
_SOURCE_ORDER = {"rule": 0, "lexicon": 1}


class SelectionStage(Stage):
    """Turns each verdict into a finding that is reported, or dropped with its reason."""

    name = "selection"
    needs = frozenset({names.VERDICTS})
    provides = frozenset({names.OPINIONS, names.DROPPED})

    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def uses(self) -> set[str]:  # type: ignore[override]
        """The scores that a source of candidates gives each word, which bear on confidence."""
        layers = (layer for stage in self._context.stages for layer in stage.provides)
        proposing = [] if self._context.rules_speak_alone else matching(layers, names.CANDIDATES)
        return {
            f"{source_of(layer)}.{role}" for layer in proposing for role in ("aspect", "opinion")
        }

    def load(self, layers: Collection[str]) -> None:
        self.weights = Weights.of(self._context)

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            findings = self._select(graph)
            findings.sort(key=Link.order)
            reported = [f for f in findings if f.status == "reported"]
            _lend_topics(graph, reported, findings)
            graph.links[names.OPINIONS] = [*uncut(graph, reported)]
            graph.links[names.DROPPED] = [f for f in findings if f.status != "reported"]

    def _select(self, graph: Graph) -> list[Finding]:
        least = self._context.settings.min_confidence
        ruled_out: list[Finding] = []
        confident: list[Finding] = []
        doubtful: list[Finding] = []
        for verdict, rivals in with_rivals(graph.verdicts[names.VERDICTS]):
            if bar := bar_to(verdict):
                ruled_out.append(finding_of(verdict, 0.0, *bar))
                continue
            confidence = self.confidence(graph, verdict, rivals)
            usual = self.weights.thresholds.get(verdict.claim.shape, _UNFITTED)
            if confidence >= (usual if least is None else min(usual, least)):
                confident.append(finding_of(verdict, confidence))
            else:
                doubtful.append(finding_of(verdict, confidence, "doubtful"))
        kept = set(map(id, distinct(graph, confident, doubtful)))
        for finding in (*confident, *doubtful):
            if id(finding) in kept:
                finding.status = "reported" if finding.confidence >= (least or 0) else "doubtful"
            elif finding.status == "reported":
                finding.status = "repeated"
        return [*confident, *doubtful, *ruled_out]

    def confidence(self, graph: Graph, verdict: Verdict, rivals: Sequence[Claim]) -> float:
        """The chance that a verdict is right: the highest that any of its sources gives it."""
        claim, weights = verdict.claim, self.weights
        if claim.authority:
            return 1.0
        shape = claim.shape
        fitted, chances = False, []
        for source, links in claim.sources.items():
            if shape in weights.trust and source in weights.sources:
                fitted = True
            else:
                chances.append(_UNFITTED if source == RULES else stated_confidence(links))
        for link in claim.rules:
            for maker, name in link.evidence:
                if maker == "rule" and name not in weights.rules:
                    chances.append(_UNFITTED)  # such as a plugin's, which has earned nothing yet
        if fitted:
            chances.append(chance(weights.trust[shape], trust_features(graph, verdict, rivals)))
        return round(max(chances), 3)


def _lend_topics(graph: Graph, reported: list[Finding], findings: list[Finding]) -> None:
    """One that has no topic takes that of the nearest candidate in its sentence."""
    if not (lacking := [finding for finding in reported if not finding.topic]):
        return
    described = sorted((f for f in findings if f.topic), key=lambda f: f.confidence)
    topics = {word: f.topic for f in described for word in words(f.opinion or f.aspect)}
    for finding in lacking:
        head = finding.order()[0]
        if near := [(abs(word - head), word) for word in graph.sentence_of[head] if word in topics]:
            finding.topic = topics[min(near)[1]]


def bar_to(verdict: Verdict) -> tuple[Status, tuple[Evidence, ...]] | None:
    """What rules a verdict out at any confidence, if anything does."""
    claim, reading = verdict.claim, verdict.reading
    if claim.barred:
        return "vetoed", _ordered(*(veto.evidence for veto in claim.vetoes))
    if not (claim.rules and claim.rules[0].binding):  # the user's come first
        # A bundled veto only lowers the confidence in a scorer's candidate.
        if claim.vetoes and (own := [veto.evidence for veto in claim.vetoes if veto.authority]):
            return "vetoed", _ordered(*own)
        if reading and reading.status == "struck":
            return "struck", reading.evidence
    if not claim.opinion or claim.authority == Authority.USER_RULE:
        return None
    if verdict.basis == "unasserted":
        return "unasserted", verdict.evidence
    return ("unread", ()) if verdict.basis == "none" and not claim.authority else None


def finding_of(
    verdict: Verdict,
    confidence: float,
    status: Status = "reported",
    cause: tuple[Evidence, ...] = (),
) -> Finding:
    """The verdict with the spans that its candidates give it."""
    claim, reading = verdict.claim, verdict.reading
    first, opinion, evidence = claim.links[0], claim.opinion, verdict.evidence
    for link in claim.links:
        evidence = (*evidence, *link.evidence)
    if opinion and reading and reading.opinion and reading.opinion.start < opinion.start:
        opinion = replace(opinion, start=reading.opinion.start)
    judged = claim.judged()
    return Finding(
        claim.aspect,
        opinion,
        _ordered(*evidence),
        verdict.polarity,
        verdict.score,
        bool((reading and reading.negated) or (judged and judged.negated)),
        confidence,
        binding=first.binding,
        by_entry=first.by_entry,
        kind=verdict.says.kind or "judgement",
        topic=verdict.says.topic,
        other=bool(verdict.says.other),
        extra=verdict.says.extra,
        basis=verdict.basis,
        status=status,
        cause=cause,
    )


@lru_cache(maxsize=4096)
def _ordered(*evidence: Evidence) -> tuple[Evidence, ...]:
    return tuple(sorted(set(evidence), key=lambda item: (_SOURCE_ORDER.get(item.source, 2), item)))


def findings(graph: Graph) -> list[Finding]:
    """All findings of a graph that has been through the stages, reported or dropped."""
    links = (*graph.links.get(names.OPINIONS, ()), *graph.links.get(names.DROPPED, ()))
    return sorted((link for link in links if isinstance(link, Finding)), key=Link.order)


def standing(graph: Graph) -> list[Finding]:
    """The findings that nothing rules out, however doubtful or repeated."""
    return [f for f in findings(graph) if f.status in ("reported", "doubtful", "repeated")]
