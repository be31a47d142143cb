"""``rules check`` and ``rules test``."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rulekit.errors import RulekitError, unknown
from rulekit.files.inputs import Paths, as_paths
from rulekit.graph import ROLES, Evidence, Graph, Link, Relation, Span, fold
from rulekit.graph.conllu import graph_from_conllu
from rulekit.graph.drawing import draw
from rulekit.opinions.fusion import FusionStage
from rulekit.opinions.layers import COMPARISONS, OPINIONS
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.parts import Context
from rulekit.pipeline.pipeline import Pipeline
from rulekit.records import Review
from rulekit.rules.files import WORD
from rulekit.rules.patterns import RuleError
from rulekit.rules.rule import Example, Expected, Rule


@dataclass(frozen=True)
class Check:
    """Rules that load. ``skipped`` pairs each rule that would not run with the layer it lacks."""

    rules: list[Rule]
    skipped: list[tuple[Rule, str]]

    def __str__(self) -> str:
        lines = [f"{r.place}: '{r.id}' is skipped in this run: {why}" for r, why in self.skipped]
        tests = sum(len(rule.examples) for rule in self.rules)
        return "\n".join([*lines, f"{len(self.rules)} rule(s) with {tests} test(s): no errors."])


def pack_context(paths: Paths, with_bundled: bool, settings: dict[str, Any]) -> Context:
    """A run in which only rules make findings."""
    key = "rules" if with_bundled else "only_rules"
    context = make_context(**settings | {key: as_paths(paths)})
    context.rules_speak_alone = True
    return context


def check(paths: Paths, **settings: Any) -> Check:
    """Load the rules in files and folders. A fault raises ``RuleError`` with its position."""
    context = pack_context(paths, False, settings)
    rules = context.rules
    layers = {layer for stage in context.stages for layer in stage.provides}
    absent = [(rule, layer) for rule in rules for layer in sorted(rule.layers() - layers)]
    return Check(rules, [(rule, unknown("layer", layer, layers)) for rule, layer in absent])


@dataclass(frozen=True)
class Outcome:
    """One test of one rule."""

    rule: Rule
    example: Example
    graph: Graph
    found: list[Link]

    @property
    def passed(self) -> bool:
        if self.example.compares is not None:
            return _covers(self.example.compares, self.compared, self._is_comparison)
        return _covers(self.example.expect, self.found, self._is_finding)

    @property
    def compared(self) -> list[Relation]:
        """The rule's comparisons; or, for a rule that makes none, all that are left."""
        mine = Evidence("rule", self.rule.id)
        relations = self.graph.relations.get(COMPARISONS, ())
        return [r for r in relations if mine in r.evidence or not self.rule.compare]

    def _names(self, words: str | None, span: Span | None) -> bool:
        if words is None or span is None:
            return words is None and span is None
        return fold(words) in (self.graph.folded[span.head], fold(self.graph.text_of(span)))

    def _is_finding(self, wanted: Expected, link: Link) -> bool:
        same = self._names(wanted.aspect, link.aspect) and self._names(wanted.opinion, link.opinion)
        return same and wanted.polarity in (None, link.polarity)

    def _is_comparison(self, wanted: Mapping[str, str | None], relation: Relation) -> bool:
        spans = dict(zip((WORD, *ROLES), (relation.word, *relation.roles()), strict=True))
        return all(
            self._names(value, spans[key]) if key in spans else value == getattr(relation, key)
            for key, value in wanted.items()
        )

    def __str__(self) -> str:
        graph = self.graph
        found = [
            (*(span and graph.text_of(span) for span in (link.aspect, link.opinion)), link.polarity)
            for link in self.found
        ]
        expected, got = show_findings(self.example.expect), show_findings(found)
        if self.example.compares is not None:
            expected = show_comparisons(self.example.compares)
            got = show_comparisons(as_stated(graph, relation) for relation in self.compared)
        return (
            f"{self.example.place}: {self.rule.id}: {graph.text}\n"
            f"  expected: {expected}\n  found:    {got}\n{draw(graph)}"
        )


def as_stated(graph: Graph, relation: Relation) -> dict[str, str | None]:
    """A comparison's fields as a test gives them."""
    spans = zip((WORD, *ROLES), (relation.word, *relation.roles()), strict=True)
    return {key: graph.text_of(s) for key, s in spans if s} | {"direction": relation.direction}


def show_comparisons(comparisons: Iterable[Mapping[str, str | None]]) -> str:
    rows = (", ".join(f"{k}: {v or 'null'}" for k, v in row.items()) for row in comparisons)
    return "[" + ", ".join(f"{{{row}}}" for row in rows) + "]"


def show_findings(findings: Any) -> str:
    """Findings as a test states them."""
    rows = ([a or "null", o or "null", *filter(None, [p])] for a, o, p in findings)
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def _covers(expected: Sequence[Any], found: Sequence[Any], fit: Callable[[Any, Any], bool]) -> bool:
    """Whether expectations and findings can be paired off."""
    if len(expected) != len(found) or not expected:
        return len(expected) == len(found)
    import networkx as nx

    fits = nx.Graph(
        (-1 - number, index)
        for number, wanted in enumerate(expected)
        for index, item in enumerate(found)
        if fit(wanted, item)
    )
    return len(nx.max_weight_matching(fits, maxcardinality=True)) == len(expected)


class Tester:
    """Runs tests with the rules of a context."""

    def __init__(self, context: Context) -> None:
        self.pipeline = Pipeline(context, [OPINIONS])
        self._parses = Parses(context)

    def findings(self, rule: Rule, graph: Graph) -> list[Link]:
        """What a rule emitted; or, for one that only vetoes, sets or learns, all that is left."""
        if all(action.kind != "emit" for action in rule.actions):
            return graph.links[OPINIONS]
        fusion = self.pipeline.stage(FusionStage)
        mine = Evidence("rule", rule.id)
        return [link for _, link in fusion.weigh(graph) if mine in link.evidence]

    def run_all(self) -> Iterator[Outcome]:
        """The tests of the user's rules, but for those of rules that this run skips."""
        for rule in self.pipeline.context.rules:
            if rule.own and rule.layers() <= self.pipeline.layers:
                yield from (self.run(rule, example) for example in rule.examples)

    def run(self, rule: Rule, example: Example) -> Outcome:
        review = Review(example.text)
        if example.conllu:
            graph = graph_from_conllu(example.conllu, f"{example.place}: conllu")
            review = Review(graph.text, graph=graph)
        result = self.pipeline(next(self._parses([review])))
        if result.graph is None:
            raise RuleError(example.place, f"the test cannot run: {result.error}")
        return Outcome(rule, example, result.graph, self.findings(rule, result.graph))


def run_tests(paths: Paths, *, with_bundled: bool = False, **settings: Any) -> Iterator[Outcome]:
    """Run the tests in rule files, with those files' rules alone unless ``with_bundled``."""
    context = pack_context(paths, with_bundled, settings)
    if context.settings.preset == "learned":
        raise RulekitError("the preset 'learned' runs no rule, so there is nothing to test.")
    return Tester(context).run_all()
