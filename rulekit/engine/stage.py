"""The stage that runs rules, and writes what they emit, veto and set into the graph."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

from rulekit.engine.propagation import Engine, Match
from rulekit.engine.relations import relations_of, vetoed_words
from rulekit.engine.view import View
from rulekit.graph import Evidence, Graph, Link, Span
from rulekit.lexicon.entries import USER
from rulekit.opinions.layers import (
    MATCHES,
    NEVER_COMPARING,
    NOT_COMPARING,
    RULE_RELATIONS,
    SET_POLARITIES,
    VETOES,
)
from rulekit.pipeline.parts import SYNTAX, Context, Stage
from rulekit.rules.rule import Action

_LAYERS = {"emit": MATCHES, "veto": VETOES, "set": SET_POLARITIES}


class RuleStage(Stage):
    """Its links join head words. A rule that tests a layer absent from the run is skipped."""

    name = "rules"
    needs = frozenset({SYNTAX})
    provides = frozenset({*_LAYERS.values(), RULE_RELATIONS, NOT_COMPARING, NEVER_COMPARING})

    def __init__(self, context: Context) -> None:
        self._context = context

    @cached_property
    def uses(self) -> set[str]:  # type: ignore[override]
        return {layer for rule in self._context.rules for layer in rule.layers()}

    def load(self, layers: Collection[str]) -> None:
        rules = [rule for rule in self._context.rules if rule.layers() <= set(layers)]
        self.engine = Engine(rules, self._context.plugins.named("predicates"))
        self._listed = {
            rule.id: [
                (node.name, test.values[0])
                for clause in rule.pattern
                for node in clause.nodes
                for test in node.tests
                if test.kind in ("lexicon", "listed") and not test.negated and node.name[0] != "_"
            ]
            for rule in rules
        }

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            view = View(graph, self._context.lexicons)
            found: dict[str, dict[object, Link]] = {kind: {} for kind in _LAYERS}
            matches = self.engine.run(view)
            graph.relations[RULE_RELATIONS] = relations_of(matches)
            graph.spans[NOT_COMPARING] = vetoed_words(view, matches, own=False)
            graph.spans[NEVER_COMPARING] = vetoed_words(view, matches, own=True)
            for match in matches:
                for action in match.compiled.rule.actions:
                    if link := self._link(view, match, action):
                        key = link.aspect, link.opinion, link.polarity, link.binding
                        if earlier := found[action.kind].get(key):
                            link = replace(link, evidence=earlier.evidence + link.evidence)
                        found[action.kind][key] = link
            for kind, layer in _LAYERS.items():
                graph.links[layer] = sorted(found[kind].values(), key=Link.order)

    def _link(self, view: View, match: Match, action: Action) -> Link | None:
        rule = match.compiled.rule
        aspect, opinion = match.word(action.aspect), match.word(action.opinion)
        unbound = (action.aspect and aspect is None) or (action.opinion and opinion is None)
        # In a veto a missing role means any, so an unmatched optional name must not widen it.
        if (aspect is None and opinion is None) or (unbound and action.kind != "emit"):
            return None
        evidence, binding = [Evidence("rule", rule.id)], rule.own or self._context.rules_speak_alone
        # A user's entry vouches for what it is the reason for: not an aspect for its opinions.
        subject = aspect if opinion is None else opinion
        for name, lexicon in self._listed[rule.id]:
            word = match.word(name)
            if word is not None and (found := view.terms[lexicon].get(word)):
                if lexicon != "opinions":  # the polarity stage names the entry that it goes by
                    evidence.append(found.entries[0].evidence)
                binding |= word == subject and found.entries[0].rank == USER
        spans = [None if word is None else Span(word, word + 1, word) for word in (aspect, opinion)]
        return Link(spans[0], spans[1], tuple(evidence), action.polarity, binding=binding)
