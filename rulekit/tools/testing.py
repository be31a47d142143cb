"""``rules check`` and ``rules test``."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rulekit.errors import RulekitError, unknown
from rulekit.files.inputs import Paths, as_paths
from rulekit.graph import Evidence, Graph, Link, Span, fold, read_conllu
from rulekit.graph.drawing import draw
from rulekit.opinions.fusion import FusionStage
from rulekit.opinions.layers import OPINIONS
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.parts import Context
from rulekit.pipeline.pipeline import Pipeline
from rulekit.records import Review
from rulekit.rules.patterns import RuleError
from rulekit.rules.rule import Example, Expected, Rule
from rulekit.tools.cache import Parses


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
        return _covers(list(self.example.expect), self.found, self.graph)

    def __str__(self) -> str:
        graph = self.graph
        found = [
            (*(span and graph.text_of(span) for span in (link.aspect, link.opinion)), link.polarity)
            for link in self.found
        ]
        return (
            f"{self.example.place}: {self.rule.id}: {graph.text}\n"
            f"  expected: {show_findings(self.example.expect)}\n"
            f"  found:    {show_findings(found)}\n{draw(graph)}"
        )


def show_findings(findings: Any) -> str:
    """Findings as a test states them."""
    rows = ([a or "null", o or "null", *filter(None, [p])] for a, o, p in findings)
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def _covers(expected: list[Expected], found: list[Link], graph: Graph) -> bool:
    """Whether expectations and findings can be paired off."""
    if len(expected) != len(found) or not expected:
        return len(expected) == len(found)
    import networkx as nx

    def names(words: str | None, span: Span | None) -> bool:
        if words is None or span is None:
            return words is None and span is None
        return fold(words) in (graph.folded[span.head], fold(graph.text_of(span)))

    fits = nx.Graph(
        (-1 - wanted, index)
        for wanted, (aspect, opinion, polarity) in enumerate(expected)
        for index, link in enumerate(found)
        if names(aspect, link.aspect) and names(opinion, link.opinion)
        if polarity in (None, link.polarity)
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
            # Tabs are hard to type in YAML, so spaces may part the fields.
            lines = [x if "\t" in x else "\t".join(x.split()) for x in example.conllu.split("\n")]
            graphs = read_conllu(["# newdoc", *lines], f"{example.place}: conllu")
            graph = next(graphs, (None, Graph("")))[1]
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
