"""``rules explain``: what the rules make of one text, and why."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from rulekit.engine.misses import Binding, Diagnosis, Miss
from rulekit.engine.propagation import Match, barred_words, lessons
from rulekit.engine.stage import RuleStage
from rulekit.engine.view import View
from rulekit.errors import RulekitError, unknown
from rulekit.graph import Evidence, Graph, Link, Span
from rulekit.graph.drawing import draw
from rulekit.opinions.fusion import FusionStage
from rulekit.opinions.layers import COMPARISONS, OPINIONS, READINGS
from rulekit.opinions.phrases import Vetoes
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context
from rulekit.pipeline.pipeline import Pipeline
from rulekit.records import Opinion, Review
from rulekit.rules.rule import Rule
from rulekit.tools.testing import as_stated, show_comparisons, show_findings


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
        return "\n\n".join([tree, *map(str, self.accounts), output])


def explain_with(
    pipeline: Pipeline, parses: Parses, text: str, ids: Collection[str] = ()
) -> Explanation:
    """Account for the named rules; or else for the user's own, and the bundled ones that match."""
    context = pipeline.context
    rules = {rule.id: rule for rule in context.rules}
    for name in ids:
        if name not in rules:
            raise RulekitError(unknown("rule", name, rules))
    result = pipeline(next(parses([Review(text)])))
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
    diagnosis = Diagnosis(view, context.plugins.named("predicates"), learned)
    weighed = [link for _, link in pipeline.stage(FusionStage).weigh(graph)]
    accounts = []
    for rule in [rules[name] for name in ids] or context.rules:
        matches = sorted((m for m in holding if m.compiled.rule is rule), key=lambda m: m.row)
        if absent := rule.layers() - pipeline.layers:
            if ids or rule.own:
                accounts.append(Account(rule, lines=[f"skipped: this run has no '{min(absent)}'"]))
        elif matches:
            bindings = [_binding(match) for match in matches]
            fates = [_fate(graph, match, weighed) for match in matches]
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


def _fate(graph: Graph, match: Match, weighed: Sequence[Link]) -> str:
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
    if emit is None:
        return " and ".join(
            [*(action.kind for action in rule.actions), *["learn"] * bool(rule.learn)]
        )
    aspect, opinion = (
        None if (w := match.word(n)) is None else Span(w, w + 1, w)
        for n in (emit.aspect, emit.opinion)
    )
    link = Link(aspect, opinion, ())

    def is_it(other: Link) -> bool:
        ends = ((aspect, other.aspect), (opinion, other.opinion))
        same = all(a is b if a is None or b is None else a.overlaps(b) for a, b in ends)
        return same and Evidence("rule", rule.id) in other.evidence

    if kept := next(filter(is_it, graph.links[OPINIONS]), None):
        return f"in the output, {kept.polarity}"
    if vetoes := Vetoes(graph).against(link):
        return f"vetoed by {vetoes[0].evidence[0].name}"
    if dropped := next(filter(is_it, weighed), None):
        if (aspect is None or opinion is None) and any(
            (aspect and other.aspect and aspect.head in other.aspect)
            or (opinion and other.opinion and opinion.head in other.opinion)
            for other in graph.links[OPINIONS]
        ):
            return "part of a fuller opinion"
        return f"left out at confidence {dropped.confidence:.2f}"
    reading = next((r for r in graph.links.get(READINGS, ()) if r.heads() == link.heads()), None)
    if reading is None:
        return "left out: the opinion word is part of a listed aspect"
    if reading.evidence:
        return f"left out by {reading.evidence[0].name}"
    return "left out: no lexicon gives it a polarity"


def explain(text: str, rule: Collection[str] = (), **settings: Any) -> Explanation:
    """Explain a text under the pipeline that ``load(**settings)`` gives."""
    context = make_context(**settings)
    if context.settings.preset == "learned":
        raise RulekitError("the preset 'learned' runs no rule, so there is nothing to explain.")
    ids = [rule] if isinstance(rule, str) else rule
    return explain_with(Pipeline(context, [OPINIONS]), Parses(context), text, ids)
