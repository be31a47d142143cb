"""``rules explain``: what the rules make of one text, and why."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from rulekit.batch.pipeline import Pipeline
from rulekit.engine.misses import Binding, Diagnosis, Miss
from rulekit.engine.propagation import Match, barred_words, lessons
from rulekit.engine.view import View
from rulekit.errors import RulekitError
from rulekit.graph import Basis, Evidence, Finding, Graph, Status
from rulekit.graph.drawing import draw
from rulekit.opinions.candidates import RuleStage
from rulekit.opinions.layers import COMPARISONS, OPINIONS
from rulekit.opinions.scope import ScopeStage, marks_of
from rulekit.opinions.selection import findings
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context
from rulekit.plugin.rule_selection import named
from rulekit.records import Opinion, Review
from rulekit.rules.rule import Rule
from rulekit.tools.testing import as_stated, show_comparisons, show_findings

_REASONS: dict[Status, str] = {
    "reported": "in the output, {polarity}",
    "vetoed": "vetoed by {cause}",
    "struck": "left out by {cause}, which says that it is no opinion",
    "unasserted": "left out by {cause}: the review does not claim it",
    "unread": "left out: no lexicon gives it a polarity",
    "doubtful": "left out at confidence {confidence:.2f}",
    "repeated": "part of a fuller opinion",
}
_BASES: dict[Basis, str] = {
    "set": "by a rule's set",
    "user": "by your own rule or entry",
    "comparison": "by a comparison",
    "lexicons": "by the lexicons and the grammar",
    "scorer": "by a scorer",
    "unasserted": "since the review claims nothing",
    "none": "since nothing gives it a polarity",
}


def reason(finding: Finding) -> str:
    """What became of a finding, in words."""
    cause = " and ".join(item.name for item in finding.cause)
    wording = _REASONS[finding.status]
    return wording.format(polarity=finding.polarity, confidence=finding.confidence, cause=cause)


@dataclass(frozen=True)
class Account:
    """What one rule did. Each binding has a line that says what became of it."""

    rule: Rule
    bindings: list[Binding] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    miss: Miss | None = None

    def __str__(self) -> str:
        if self.miss is None:
            return "\n".join([f"{self.rule.id}:", *(f"  {line}" for line in self.lines)])
        clause = self.miss.clause
        heading = f"{self.rule.id}: no match. This clause fails ({clause.place}):"
        return "\n".join([heading, f"  {clause.text}", *(f"    {r}" for r in self.miss.reasons)])


@dataclass(frozen=True)
class Explanation:
    graph: Graph
    opinions: list[Opinion]
    accounts: list[Account]

    def __str__(self) -> str:
        names: dict[int, dict[str, None]] = {}
        for binding in self.accounts[0].bindings if len(self.accounts) == 1 else ():
            for name, word in binding.items():
                names.setdefault(word, {})[name] = None
        tree = draw(self.graph, {word: ",".join(found) for word, found in names.items()})
        rows = [
            (o.aspect and o.aspect.text, o.opinion and o.opinion.text, o.polarity)
            for o in self.opinions
        ]
        output = f"Output: {show_findings(rows)}"
        if relations := self.graph.relations.get(COMPARISONS):
            output += (
                f"\nComparisons: {show_comparisons(as_stated(self.graph, r) for r in relations)}"
            )
        return "\n\n".join([tree, *map(str, self.accounts), *self._decisions(), output])

    def _decisions(self) -> list[str]:
        """Each finding of any source: what gave it its polarity, or why it was dropped."""
        lines = []
        for finding in sorted(findings(self.graph), key=lambda f: f.status != "reported"):
            ends = (span and self.graph.text_of(span) for span in (finding.aspect, finding.opinion))
            basis = f" {_BASES[finding.basis]}" * (finding.status == "reported")
            lines.append(
                f"  [{', '.join(end or 'null' for end in ends)}]: {reason(finding)}{basis}"
            )
        return ["\n".join(["Findings:", *lines])] if lines else []


def explain_with(
    pipeline: Pipeline, parses: Parses, text: str | Review, ids: Collection[str] = ()
) -> Explanation:
    """Account for the named rules; or else for the user's own, and the bundled ones that match."""
    context = pipeline.context
    asked = [rule for name in ids for rule in named(context.rules, name)]
    result = pipeline(next(parses([Review(text) if isinstance(text, str) else text])))
    if (graph := result.graph) is None:
        raise RulekitError(
            result.error or f"the text is in language '{result.language}'; use --lang."
        )
    view = View(graph, context.lexicons)
    holding = pipeline.stage(RuleStage).engine.run(view)
    barred = barred_words(holding)
    learned = {
        (name, graph.term[word]) for match in holding for name, word in lessons(match, barred)
    }
    diagnosis = Diagnosis(view, context.predicates, learned)
    holding += pipeline.stage(ScopeStage).engine.matches(view)
    accounts = []
    for rule in asked or context.rules:
        matches = sorted((m for m in holding if m.compiled.rule is rule), key=lambda m: m.row)
        if absent := rule.layers() - pipeline.layers:
            if ids or rule.own:
                accounts.append(Account(rule, lines=[f"skipped: this run has no '{min(absent)}'"]))
        elif matches:
            bindings = [_binding(match) for match in matches]
            fates = [_fate(graph, match) for match in matches]
            lines = [
                f"{diagnosis.show(b)}: {fate}" for b, fate in zip(bindings, fates, strict=True)
            ]
            accounts.append(Account(rule, bindings, lines))
        elif ids or rule.own:
            accounts.append(Account(rule, miss=diagnosis.miss(rule.pattern)))
    return Explanation(graph, result.opinions, accounts)


def _binding(match: Match) -> Binding:
    words = {name: match.word(name) for name in match.compiled.slots if name[0].isalpha()}
    return {name: word for name, word in words.items() if word is not None}


def _fate(graph: Graph, match: Match) -> str:
    """What became of a match on its way to the output."""
    rule = match.compiled.rule
    emit = next((action for action in rule.actions if action.kind == "emit"), None)
    if rule.compare:
        word, mine = match.word(rule.compare.word), Evidence("rule", rule.id)
        for relation in graph.relations.get(COMPARISONS, ()):
            if word is not None and word in relation.word and mine in relation.evidence:
                return f"in the output, {relation.direction}"
        return "left out: vetoed, outweighed, or part of a fuller comparison"
    if rule.not_comparing:
        return "veto"
    if rule.mark:
        marked = [graph.form[word] for word in sorted(m.opinion for m in marks_of(graph, match))]
        return f"marks {', '.join(marked) or 'nothing'} as {rule.mark.name}"
    if emit is None:
        return " and ".join(
            [*(action.kind for action in rule.actions), *["learn"] * bool(rule.learn)]
        )
    heads = match.aspect(emit), match.word(emit.opinion)

    def shared(finding: Finding) -> int:
        ends = zip(heads, (finding.aspect, finding.opinion), strict=True)
        return sum(
            word is None if span is None else word is not None and word in span
            for word, span in ends
        )

    # Where another source proposes the same words, its spans may not hold the rule's heads.
    made = [finding for finding in findings(graph) if Evidence("rule", rule.id) in finding.evidence]
    return reason(max(made, key=shared)) if made and heads != (None, None) else "emits nothing"


def explain(text: str, rule: Collection[str] = (), **settings: Any) -> Explanation:
    """Explain a text under the pipeline that ``load(**settings)`` gives."""
    context = make_context(**settings)
    if context.settings.preset == "learned":
        raise RulekitError("the preset 'learned' runs no rule, so there is nothing to explain.")
    ids = [rule] if isinstance(rule, str) else rule
    return explain_with(Pipeline(context, [OPINIONS]), Parses(context), text, ids)
