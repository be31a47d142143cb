"""The stage that weighs all sources and settles a review's opinions."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from fnmatch import filter as matching

from rulekit.engine.view import View
from rulekit.graph import Evidence, Graph, Link, Span
from rulekit.opinions import layers as names
from rulekit.opinions.agreement import agreeing
from rulekit.opinions.findings import RULES, Finding, gather, polarity_features, trust_features
from rulekit.opinions.phrases import Vetoes
from rulekit.opinions.priors import USUAL_SCORE
from rulekit.opinions.weights import Weights, chance
from rulekit.pipeline.parts import Context, Stage

_UNFITTED = 0.5
"""The confidence of a rule, and the threshold for a scorer, where no weights were fitted."""
_HALVES = 0.15
"""The confidence at which a pair replaces its aspect and opinion, each reported alone."""
_SCORES = {"positive": USUAL_SCORE, "negative": -USUAL_SCORE}
_SOURCE_ORDER = {"rule": 0, "lexicon": 1}


class FusionStage(Stage):
    name = "fusion"
    provides = frozenset({names.OPINIONS})

    def __init__(self, context: Context) -> None:
        self._context = context
        self._pattern = names.RULE_CANDIDATES if context.rules_speak_alone else names.CANDIDATES
        self.uses = {self._pattern, names.READINGS, names.VETOES, names.SET_POLARITIES}
        self.uses.add(names.COMPARISONS)

    def load(self, layers: Collection[str]) -> None:
        self.layers = sorted(matching(layers, self._pattern))
        self.weights = Weights.of(self._context)

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            opinions = self.select(self.weigh(graph))
            graph.links[names.OPINIONS] = agreeing(View(graph, self._context.lexicons), opinions)

    def weigh(self, graph: Graph) -> list[tuple[Finding, Link]]:
        """Every finding that is not ruled out, with the opinion that it would be."""
        settings = Vetoes(graph, names.SET_POLARITIES)
        # "If the strap is sturdy" names the strap, and says nothing for or against it.
        readings = graph.links.get(names.READINGS, ())
        unjudged = _words(r.aspect for r in readings if r.evidence and r.polarity is None)
        weighed = []
        for finding in gather(graph, self.layers):
            own_rule = any(link.binding for link in finding.sources.get(RULES, ()))
            reading = finding.reading
            struck = reading and reading.binding and reading.polarity is None
            if not own_rule and (struck or any(veto.binding for veto in finding.vetoes)):
                continue
            link = self._with_polarity(finding, settings.against(finding.link))
            if link.aspect and not (link.opinion or link.binding) and link.aspect.head in unjudged:
                link = replace(link, polarity=None, score=0.0)
            if link.polarity is None:
                if link.opinion and not link.binding:
                    continue
                link = replace(link, polarity="neutral")
            weighed.append((finding, replace(link, confidence=self._trust(graph, finding))))
        return weighed

    def select(self, weighed: list[tuple[Finding, Link]]) -> list[Link]:
        """Keep what is confident enough. An aspect or opinion that is in a pair is not repeated."""
        least = self._context.settings.min_confidence

        def passes(finding: Finding, link: Link) -> bool:
            usual = self.weights.thresholds.get(finding.kind, _UNFITTED)
            return link.confidence >= (usual if least is None else min(usual, least))

        pairs = [link for f, link in weighed if f.kind == "pair" and passes(f, link)]
        lone = _outside(
            pairs, [link for f, link in weighed if f.kind != "pair" and passes(f, link)]
        )
        # A doubtful pair is worth more than its two halves, where each would be reported anyway.
        aspects, opinions = _words(x.aspect for x in lone), _words(x.opinion for x in lone)
        for _, link in sorted(weighed, key=lambda item: -item[1].confidence):
            aspect, opinion = link.heads()
            if aspect in aspects and opinion in opinions and link.confidence >= _HALVES:
                pairs.append(link)
                opinions.remove(opinion)
        kept = (link for link in pairs + _outside(pairs, lone) if link.confidence >= (least or 0))
        return sorted(kept, key=Link.order)

    def _trust(self, graph: Graph, finding: Finding) -> float:
        if finding.link.binding:
            return 1.0
        fitted = self.weights.sources if finding.kind in self.weights.trust else []
        chances = [
            _UNFITTED if source == RULES else link.confidence
            for source, links in finding.sources.items()
            if source not in fitted
            for link in links
        ]
        if any(source in fitted for source in finding.sources):
            chances.append(chance(self.weights.trust[finding.kind], trust_features(graph, finding)))
        return round(max(chances), 3)

    def _with_polarity(self, finding: Finding, settings: list[Link]) -> Link:
        link, reading, judged = finding.link, finding.reading, finding.judged()
        evidence = [item for other in finding.links() for item in other.evidence]
        ruled = next((other for other in finding.links() if other.polarity), link)
        verdict = judged or reading or ruled
        if reading and reading.polarity and self._reading_wins(finding, reading, judged):
            verdict = reading
        if verdict is reading:
            evidence += verdict.evidence
        score = verdict.score if verdict is reading else verdict.score / 2
        if setting := max(settings, key=lambda setting: setting.binding, default=None):
            verdict, score = setting, 0.0
            evidence += setting.evidence
        usual = _SCORES.get(verdict.polarity or "", 0.0)
        opinion = link.opinion
        if opinion and reading and reading.opinion:  # the reading takes in an adjacent negator
            opinion = replace(opinion, start=min(opinion.start, reading.opinion.start))
        return Link(
            link.aspect,
            opinion,
            _ordered(evidence),
            verdict.polarity,
            round(score, 3) if score * usual > 1e-3 else usual,
            reading.negated if reading else verdict.negated,
            binding=link.binding,
        )

    def _reading_wins(self, finding: Finding, reading: Link, judged: Link | None) -> bool:
        if judged is None or reading.binding or reading.polarity == judged.polarity:
            return True
        return chance(self.weights.polarity, polarity_features(finding)) > 0.5


def _words(spans: Iterable[Span | None]) -> set[int]:
    return {word for span in spans if span for word in range(span.start, span.stop)}


def _outside(pairs: list[Link], lone: list[Link]) -> list[Link]:
    aspects, opinions = _words(x.aspect for x in pairs), _words(x.opinion for x in pairs)
    return [
        link
        for link in lone
        if aspects.isdisjoint(_words([link.aspect])) and opinions.isdisjoint(_words([link.opinion]))
    ]


def _ordered(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    return tuple(sorted(set(evidence), key=lambda item: (_SOURCE_ORDER.get(item.source, 2), item)))
