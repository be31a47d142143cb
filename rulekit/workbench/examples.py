"""Making a rule's test of a sentence: one that passes now, and fails if the rule breaks."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from rulekit.engine.misses import Diagnosis
from rulekit.engine.view import View
from rulekit.errors import RulekitError
from rulekit.graph import ROOT, Graph, Link, Span
from rulekit.rules.rule import Example, Rule
from rulekit.tools.testing import Outcome, Tester, as_stated
from rulekit.workbench.versions import Version, idle


def new_test(version: Version, rule: Rule, graph: Graph, words: Collection[int]) -> dict[str, Any]:
    """The keys of a test of the sentences with these ``words``, or else of the whole text.

    It expects what the rule does now. Where the parser would read the sentences otherwise once they
    stand alone, it has their tree.
    """
    tester = Tester(version.base.with_rules(version.own))
    if absent := rule.layers() - tester.pipeline_for(rule).layers:
        raise RulekitError(f"'{rule.id}' cannot be tested: this run has no '{min(absent)}'.")
    if not len(graph):
        raise RulekitError("Type a sentence first.")
    first, last = (graph.sentence_of[pick(words or range(len(graph)))] for pick in (min, max))
    span = Span(first.start, last.stop, first.start)
    finds = rule.compare or any(action.kind == "emit" for action in rule.actions)
    text = " ".join(graph.text_of(span).split())
    example = Example(text, None, (), rule.place, with_bundled=not (finds or rule.mark))
    outcome = tester.run(rule, example)
    test: dict[str, Any] = {"text": text}
    if (tree := _conllu(graph, span)) != _conllu(outcome.graph, Span(0, len(outcome.graph), 0)):
        example = replace(example, conllu=tree)
        outcome = tester.run(rule, example)
        test = {"conllu": tree}
    if example.with_bundled:
        test["with_bundled"] = True
    test |= (expected := _expected(outcome))
    if not finds:
        others = [idle(other) if other is rule else other for other in version.own]
        broken = Tester(version.base.with_rules(others)).run(rule, example)
        # With nothing to find, or to take away, a test would pass whatever became of the rule.
        if _expected(broken) == expected and (
            _matches(tester, rule, outcome) or not any(expected.values())
        ):
            raise RulekitError(
                f"'{rule.id}' changes nothing that rules find in this sentence, so the test could "
                "never fail. Try another sentence. (In a test, no model makes findings.)"
            )
    return test


def _matches(tester: Tester, rule: Rule, outcome: Outcome) -> bool:
    context = tester.pipeline.context
    diagnosis = Diagnosis(View(outcome.graph, context.lexicons), context.predicates, set())
    return bool(diagnosis.bindings(rule.pattern))


def _expected(outcome: Outcome) -> dict[str, list[Any]]:
    rule, graph = outcome.rule, outcome.graph
    if rule.compare or (rule.not_comparing and not rule.actions):
        return {"compares": [as_stated(graph, relation) for relation in outcome.compared]}
    return {"expect": [_row(rule, graph, link) for link in outcome.found]}


def _row(rule: Rule, graph: Graph, link: Link) -> list[Any]:
    """A finding by its heads, with whatever else the rule has a say in."""
    aspect, opinion = (graph.form[s.head] if s else None for s in (link.aspect, link.opinion))
    if link.opinion and any(action.parts for action in rule.actions):
        opinion = graph.text_of(link.opinion)
    said = [action.says for action in rule.actions]
    stated = {
        key: value
        for key in ("kind", "topic", "other")
        if (value := getattr(link, key)) is not None
        if any(getattr(says, key) is not None for says in said)
    }
    if link.extra and any(says.extra for says in said):
        stated["fields"] = dict(link.extra)
    return [aspect, opinion, link.polarity, *filter(None, [stated])]


def _conllu(graph: Graph, span: Span) -> str:
    lines = []
    for word in range(span.start, span.stop):
        first = graph.sentence_of[word].start
        head = 0 if graph.head[word] == ROOT else graph.head[word] - first + 1
        tags = (getattr(graph, c)[word] for c in ("form", "lemma", "upos", "xpos", "feats"))
        cells = [word - first + 1, *tags, head, graph.deprel[word], "_", "_"]
        lines += [""] * (word == first != span.start) + ["\t".join(map(str, cells))]
    return "\n".join(lines) + "\n"
