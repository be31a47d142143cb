"""The one place where a finding is kept or dropped. It never changes a polarity."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fnmatch import filter as matching
from functools import cached_property

from rulekit.graph import Authority, Claim, Evidence, Finding, Graph, Link, Status, Verdict
from rulekit.opinions import layers as names
from rulekit.opinions.contractions import uncut
from rulekit.opinions.duplicates import distinct
from rulekit.opinions.features import RULES, sources, trust_features, with_rivals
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
            graph.links[names.OPINIONS] = [*uncut(graph, _with_topics(graph, reported, findings))]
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

        def settled(finding: Finding) -> Finding:
            status: Status = "repeated" if finding.status == "reported" else "doubtful"
            if id(finding) in kept:
                status = "reported" if finding.confidence >= (least or 0) else "doubtful"
            return finding if status == finding.status else replace(finding, status=status)

        return [*map(settled, confident + doubtful), *ruled_out]

    def confidence(self, graph: Graph, verdict: Verdict, rivals: list[Claim]) -> float:
        """The chance that a verdict is right."""
        claim = verdict.claim
        if claim.authority > Authority.BUNDLED:
            return 1.0
        proposing = sources(claim)
        fitted = self.weights.sources if claim.shape in self.weights.trust else []
        chances = [
            _UNFITTED if source == RULES else link.confidence
            for source, links in proposing.items()
            if source not in fitted
            for link in links
        ]
        ids = (item.name for link in claim.rules for item in link.evidence if item.source == "rule")
        if not self.weights.rules.issuperset(
            ids
        ):  # such as a plugin's, which has earned nothing yet
            chances.append(_UNFITTED)
        if any(source in fitted for source in proposing):
            features = trust_features(graph, verdict, rivals)
            chances.append(chance(self.weights.trust[claim.shape], features))
        return round(max(chances), 3)


def _with_topics(graph: Graph, reported: list[Finding], findings: list[Finding]) -> list[Finding]:
    """One that has no topic takes that of the nearest candidate in its sentence."""
    if all(finding.topic for finding in reported):
        return reported
    described = sorted((f for f in findings if f.topic), key=lambda f: f.confidence)
    topics = {word: f.topic for f in described for word in words(f.opinion or f.aspect)}

    def lent(finding: Finding) -> Finding:
        head = next(word for word in reversed(finding.heads()) if word >= 0)
        near = [(abs(word - head), word) for word in graph.sentence_of[head] if word in topics]
        return replace(finding, topic=topics[min(near)[1]]) if near else finding

    return [finding if finding.topic else lent(finding) for finding in reported]


def bar_to(verdict: Verdict) -> tuple[Status, tuple[Evidence, ...]] | None:
    """What rules a verdict out at any confidence, if anything does."""
    claim, reading = verdict.claim, verdict.reading
    if claim.barred:
        return "vetoed", _ordered(veto.evidence for veto in claim.vetoes)
    if not any(link.binding for link in claim.rules):
        # A bundled veto only lowers the confidence in a scorer's candidate.
        if own := [veto for veto in claim.vetoes if veto.authority > Authority.BUNDLED]:
            return "vetoed", _ordered(veto.evidence for veto in own)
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
    links = claim.links()
    opinion = claim.opinion
    if opinion and reading and reading.opinion and reading.opinion.start < opinion.start:
        opinion = replace(opinion, start=reading.opinion.start)
    judged = claim.judged()
    return Finding(
        claim.aspect,
        opinion,
        _ordered([*(item for link in links for item in link.evidence), *verdict.evidence]),
        verdict.polarity,
        verdict.score,
        bool((reading and reading.negated) or (judged and judged.negated)),
        confidence,
        binding=links[0].binding,
        by_entry=links[0].by_entry,
        kind=verdict.says.kind or "judgement",
        topic=verdict.says.topic,
        other=bool(verdict.says.other),
        extra=verdict.says.extra,
        basis=verdict.basis,
        status=status,
        cause=cause,
    )


def _ordered(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    return tuple(sorted(set(evidence), key=lambda item: (_SOURCE_ORDER.get(item.source, 2), item)))


def findings(graph: Graph) -> list[Finding]:
    """All findings of a graph that has been through the stages, reported or dropped."""
    links = (*graph.links.get(names.OPINIONS, ()), *graph.links.get(names.DROPPED, ()))
    return sorted((link for link in links if isinstance(link, Finding)), key=Link.order)


def standing(graph: Graph) -> list[Finding]:
    """The findings that nothing rules out, however doubtful or repeated."""
    return [f for f in findings(graph) if f.status in ("reported", "doubtful", "repeated")]
