"""``rules check`` and ``rules test``."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rulekit.batch.pipeline import Pipeline
from rulekit.errors import RulekitError, unknown
from rulekit.files.inputs import Paths, as_paths
from rulekit.graph import ROLES, Description, Evidence, Graph, Link, Relation, Span, fold
from rulekit.graph.conllu import graph_from_conllu
from rulekit.graph.drawing import draw
from rulekit.messages import silenced
from rulekit.opinions.layers import COMPARISONS, OPINIONS
from rulekit.opinions.selection import findings, standing
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context
from rulekit.plugin.parts import Context
from rulekit.plugin.rule_selection import joined, not_installed, read_packs, replacements
from rulekit.records import Review
from rulekit.rules.doubts import doubts
from rulekit.rules.files import WORD, read_rules
from rulekit.rules.patterns import RuleError
from rulekit.rules.rule import Example, Expected, Rule


@dataclass(frozen=True)
class Check:
    """Rules that load. ``skipped`` pairs each rule that would not run with the layer it lacks.

    ``doubts`` has a line for each part of a pattern that can never match, and ``replacing`` one for
    each file that replaces bundled rules.
    """

    rules: list[Rule]
    skipped: list[tuple[Rule, str]]
    doubts: list[str]
    replacing: list[str]

    def __str__(self) -> str:
        lines = [f"{r.place}: '{r.id}' is skipped in this run: {why}" for r, why in self.skipped]
        tests = sum(len(rule.examples) for rule in self.rules)
        verdict = f"{len(self.doubts)} warning(s)" if self.doubts else "no errors"
        summary = f"{len(self.rules)} rule(s) with {tests} test(s): {verdict}."
        return "\n".join([*self.doubts, *self.replacing, *lines, summary])


def pack_context(paths: Paths, settings: dict[str, Any]) -> Context:
    """A run with the rules of these files, and no bundled ones but the scope rules."""
    return make_context(**settings | {"only_rules": as_paths(paths)})


def check(paths: Paths, **settings: Any) -> Check:
    """Load the rules in files and folders. A fault raises ``RuleError`` with its position."""
    context = pack_context(paths, settings)
    with silenced():
        rules = [rule for rule in context.rules if rule.own]
    layers = {layer for stage in context.stages for layer in stage.provides}
    absent = [(rule, layer) for rule in rules for layer in sorted(rule.layers() - layers)]
    return Check(
        rules,
        [(rule, unknown("layer", layer, layers)) for rule, layer in absent],
        [doubt for rule in rules for doubt in doubts(rule.pattern, context.settings.lang)],
        replacements(read_packs(context), rules),
    )


def list_rules(**settings: Any) -> list[tuple[Rule, str]]:
    """Every bundled rule and every rule of the user's, each with what a run does with it."""
    context = make_context(**settings)
    with silenced():
        in_force = {rule.id: rule for rule in context.rules}
    paths = dict.fromkeys((*context.settings.only_rules, *context.settings.rules))
    own = [rule for path in paths for rule in read_rules(path)]
    packs = read_packs(context)
    ids, taken = {r.id for r in own}, {name for r in packs for name in (r.id, r.family)}
    layers = {layer for stage in context.stages for layer in stage.provides}

    def state(rule: Rule) -> str:
        if not rule.own and rule.is_named(ids):
            return "replaced"
        if rule.id not in in_force:
            return "disabled"
        if rule.layers() - layers or (context.settings.preset == "learned" and not rule.mark):
            return "skipped"
        return "bundled" if not rule.own else "replacing" if rule.id in taken else "yours"

    return [(rule, state(rule)) for rule in (*packs, *own)]


@dataclass(frozen=True)
class Outcome:
    """One test of one rule. ``usual`` is the same text after a run such as ``extract`` makes."""

    rule: Rule
    example: Example
    graph: Graph
    found: list[Link]
    usual: Graph | None = None

    @property
    def passed(self) -> bool:
        if self.example.compares is not None:
            return _covers(self.example.compares, self.compared, self._is_comparison)
        return _covers(self.example.expect, self.found, self._is_finding)

    @property
    def disagreement(self) -> str | None:
        """How the usual run, with all rules and scorers, goes against a test that passes."""
        graph, example = self.usual, self.example
        if graph is None:
            return None
        if example.compares is None:
            agrees = self._bears_out(graph.links[OPINIONS])
            expected, got = show_findings(example.expect), _show_links(graph, graph.links[OPINIONS])
        else:
            relations = graph.relations.get(COMPARISONS, ())
            directions = {None, *(relation.direction for relation in relations)}
            agrees = all(wanted.get("direction") in directions for wanted in example.compares)
            expected = show_comparisons(example.compares)
            got = show_comparisons(as_stated(graph, relation) for relation in relations)
        return None if agrees else f"{self._heading}\n  expected: {expected}\n  extract:  {got}"

    def _bears_out(self, reported: list[Link]) -> bool:
        """Whether the words of each finding that the test gives a polarity are reported with it."""
        if self.rule.mark and not self.found:
            return not any(link.opinion for link in reported)
        for link in self.found:
            if any(want.polarity and self._is_finding(want, link) for want in self.example.expect):
                shared = [(_shared_ends(link, other), other.polarity) for other in reported]
                most = max((ends for ends, _ in shared), default=0)
                if not most or (most, link.polarity) not in shared:
                    return False
        return True

    @property
    def _heading(self) -> str:
        return f"{self.example.place}: {self.rule.id}: {self.graph.text}"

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
        stated = _stated(wanted.says).items() <= _stated(link).items()
        return same and stated and wanted.polarity in (None, link.polarity)

    def _is_comparison(self, wanted: Mapping[str, str | None], relation: Relation) -> bool:
        spans = dict(zip((WORD, *ROLES), (relation.word, *relation.roles()), strict=True))
        return all(
            self._names(value, spans[key]) if key in spans else value == getattr(relation, key)
            for key, value in wanted.items()
        )

    def __str__(self) -> str:
        graph = self.graph
        described = any(_stated(wanted.says) for wanted in self.example.expect)
        expected, got = (
            show_findings(self.example.expect),
            _show_links(graph, self.found, described),
        )
        if self.example.compares is not None:
            expected = show_comparisons(self.example.compares)
            got = show_comparisons(as_stated(graph, relation) for relation in self.compared)
        return f"{self._heading}\n  expected: {expected}\n  found:    {got}\n{draw(graph)}"


def _shared_ends(one: Link, other: Link) -> int:
    """How many of their aspects and opinions overlap; none if they name different aspects."""
    if one.aspect and other.aspect and not one.aspect.overlaps(other.aspect):
        return 0
    ends = ((one.aspect, other.aspect), (one.opinion, other.opinion))
    return sum(bool(ours and theirs and ours.overlaps(theirs)) for ours, theirs in ends)


def _stated(said: Description | Link) -> dict[str, object]:
    given = {"kind": said.kind, "topic": said.topic, "other": said.other, **dict(said.extra)}
    return {name: value for name, value in given.items() if value is not None}


def _show_links(graph: Graph, links: Iterable[Link], described: bool = False) -> str:
    return show_findings(
        (
            *(span and graph.text_of(span) for span in (link.aspect, link.opinion)),
            link.polarity,
            *[link] * described,
        )
        for link in links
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
    rows = (
        [a or "null", o or "null", *filter(None, [p, *map(_show_stated, more)])]
        for a, o, p, *more in findings
    )
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def _show_stated(said: Description | Link) -> str:
    cells = (f"{k}: {str(v).lower() if k == 'other' else v}" for k, v in _stated(said).items())
    return f"{{{text}}}" if (text := ", ".join(cells)) else ""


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
    """Runs the tests of a context's own rules, where only rules make findings.

    Those rules run alone, with the scope rules, unless ``with_bundled``. A scope rule finds nothing
    itself, so its tests always have the bundled rules.
    """

    def __init__(self, context: Context, with_bundled: bool = False) -> None:
        self._context, self._packs = context, read_packs(context)
        self._own = [rule for rule in context.rules if rule.own]
        beside = [rule for rule in self._packs if with_bundled or rule.mark]
        self.pipeline = self._pipeline(beside, self._own, speak_alone=True)
        self._parses = Parses(context)

    def _pipeline(self, bundled: list[Rule], own: list[Rule], speak_alone: bool) -> Pipeline:
        disabled = self._context.settings.disable_rule
        rules = [rule for rule in joined(bundled, own) if not rule.is_named(disabled)]
        context = self._context.with_rules(rules)
        context.rules_speak_alone = speak_alone
        return Pipeline(context, [OPINIONS])

    @cached_property
    def _with_bundled(self) -> Pipeline:
        return self._pipeline(self._packs, self._own, speak_alone=True)

    @cached_property
    def _usual(self) -> Pipeline:
        """As ``extract`` runs. There an installed pack's rules do not count as the user's."""
        return self._pipeline(self._packs, not_installed(self._packs, self._own), speak_alone=False)

    def pipeline_for(self, rule: Rule) -> Pipeline:
        """The pipeline that a rule's tests run in."""
        return self._with_bundled if rule.mark else self.pipeline

    def findings(self, rule: Rule, graph: Graph) -> list[Link]:
        """What a rule emitted; or, for one that emits nothing, all that is left."""
        if rule.mark:
            reported = (f for f in findings(graph) if f.status == "reported")
            return [f for f in reported if f.opinion and f.basis not in ("none", "unasserted")]
        if all(action.kind != "emit" for action in rule.actions):
            return graph.links[OPINIONS]
        return [f for f in standing(graph) if Evidence("rule", rule.id) in f.evidence]

    def run_all(self) -> Iterator[Outcome]:
        """The tests of the user's rules, but for those of rules that this run skips."""
        for rule in self.pipeline.context.rules:
            if rule.own and rule.layers() <= self.pipeline.layers:
                yield from (self.run(rule, example) for example in rule.examples)

    def parsed(self, review: Review) -> Review:
        """The review with its parse, from the cache if it is there."""
        return next(self._parses([review]))

    def run(self, rule: Rule, example: Example) -> Outcome:
        review = Review(example.text)
        if example.conllu:
            graph = graph_from_conllu(example.conllu, f"{example.place}: conllu")
            review = Review(graph.text, graph=graph)
        review = self.parsed(review)
        result = (self._with_bundled if example.with_bundled else self.pipeline_for(rule))(review)
        if result.graph is None:
            raise RuleError(example.place, f"the test cannot run: {result.error}")
        outcome = Outcome(rule, example, result.graph, self.findings(rule, result.graph))
        return replace(outcome, usual=self._usual(review).graph) if outcome.passed else outcome


def run_tests(paths: Paths, *, with_bundled: bool = False, **settings: Any) -> Iterator[Outcome]:
    """Run the tests in rule files, with those files' rules alone unless ``with_bundled``."""
    context = make_context(
        **settings | {"rules" if with_bundled else "only_rules": as_paths(paths)}
    )
    if context.settings.preset == "learned":
        raise RulekitError("the preset 'learned' runs no rule, so there is nothing to test.")
    return Tester(context, with_bundled).run_all()
