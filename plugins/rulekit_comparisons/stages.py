"""The stages: the learned miner, and the one that settles a review's comparisons."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from rulekit import Context, Stage
from rulekit.api.layers import (
    COMPARISONS,
    NEVER_COMPARING,
    NOT_COMPARING,
    RULE_RELATIONS,
    SYNTAX,
    WORDS,
    vector_layer,
)
from rulekit.api.models import Model
from rulekit.api.rules import View
from rulekit.graph import Graph, Relation
from rulekit_comparisons.cues import cued_sentences
from rulekit_comparisons.patterns import Patterns
from rulekit_comparisons.phrases import whole_relations
from rulekit_comparisons.preference import NOT_CLAIMED, as_asserted, directed, read

MINED = "comparatives.relations"
_RULE_ALONE = 0.5
"""The confidence of a bundled rule that no model backs."""


class MinerStage(Stage):
    name = "comparatives"
    learned = True
    provides = frozenset({MINED})

    def __init__(self, context: Context, model: Model) -> None:
        self._context, self._model = context, model
        self._own = model in context.own_models
        self._layer = vector_layer(model) if model.encoder else None
        self.needs = {WORDS if model.splitter else SYNTAX, *filter(None, [self._layer])}

    def load(self, layers: Collection[str]) -> None:
        from rulekit_comparisons.miner import Miner

        miner = self._miner = Miner(self._model)
        if self._own:  # a damaged folder stops the run before its first row
            _ = miner.words, miner.roles, miner.verdicts, self._patterns

    @cached_property
    def _patterns(self) -> Patterns:
        return Patterns(self._context, self._model.folder)

    def run(self, graphs: Sequence[Graph]) -> None:
        from rulekit_comparisons.miner import sentences_of

        for graph in graphs:
            view = View(graph, self._context.lexicons)
            wanted = self._worth_mining(view)
            sentences = sentences_of(graph, self._patterns, self._layer, wanted) if wanted else []
            graph.relations[MINED] = [r for s in sentences for r in self._miner.mine(s, view)]

    def _worth_mining(self, view: View) -> set[range]:
        """A user's labels may count anything as a comparison, so that model reads it all."""
        graph = view.graph
        if self._own or not self._layer:
            return set(graph.sentences)
        cued = cued_sentences(view)
        rest = [sentence for sentence in graph.sentences if sentence not in cued]
        return cued.union(self._miner.promising(graph.vectors[self._layer].values, rest))


class ComparisonStage(Stage):
    """Weighs rules against the miner. The user's rules and vetoes outrank both."""

    name = "comparisons"
    uses = frozenset({MINED, RULE_RELATIONS, NOT_COMPARING, NEVER_COMPARING, *NOT_CLAIMED})
    provides = frozenset({COMPARISONS})

    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self, graphs: Sequence[Graph]) -> None:
        least = self._context.settings.min_confidence or 0
        for graph in graphs:
            settled = settle(View(graph, self._context.lexicons))
            kept = (relation for relation in settled if relation.confidence >= least)
            graph.relations[COMPARISONS] = sorted(kept, key=Relation.order)


def settle(view: View) -> list[Relation]:
    graph = view.graph
    never, usually_not = view.covered[NEVER_COMPARING], view.covered[NOT_COMPARING]
    matched = whole_relations(view, graph.relations.get(RULE_RELATIONS, ()))
    mined = graph.relations.get(MINED)
    mined_at, matched_at = _by_word(mined or ()), _by_word(matched)
    kept = []
    replaced: set[Relation] = set()
    for relation in matched:
        backing = mined_at(relation)
        if relation.binding or mined is None or _knows_better(view, relation, backing):
            confidence = max([_RULE_ALONE, relation.binding, *(r.confidence for r in backing)])
            relation = directed(relation, read(view, relation))
            evidence = relation.evidence + (backing[0].evidence[-1:] if backing else ())
            kept.append(replace(relation, confidence=float(confidence), evidence=evidence))
            replaced.update(backing)
    # A false comparative can make the miner look for a comparison elsewhere in its sentence.
    misled = {graph.sentence_of[word] for word in usually_not}
    for relation in mined or ():
        ruled, head = matched_at(relation), relation.word.head
        founded = ruled or relation.object or graph.degree(head)
        if relation not in replaced and (founded or graph.sentence_of[head] not in misled):
            kept.append(_backed(relation, ruled))
    return [
        relation if relation.binding else as_asserted(view, relation)
        for relation in kept
        if never.isdisjoint(range(relation.word.start, relation.word.stop))
        and (relation.binding or relation.word.head not in usually_not)
    ]


def _by_word(relations: Iterable[Relation]) -> Callable[[Relation], list[Relation]]:
    """Looks up those of the relations that share a comparing word with another."""
    index: dict[int, list[Relation]] = {}
    for relation in relations:
        for word in range(relation.word.start, relation.word.stop):
            index.setdefault(word, []).append(relation)
    return lambda other: [
        relation
        for word in range(other.word.start, other.word.stop)
        for relation in index.get(word, ())
        if word == max(other.word.start, relation.word.start)
    ]


def _knows_better(view: View, ruled: Relation, mined: list[Relation]) -> bool:
    """Whether a bundled rule states who wins, or has entities that the miner missed or mixed up."""
    if not (ruled.object or (ruled.subject and ruled.direction)):
        return False
    others = list(filter(None, (ruled.feature, ruled.object)))
    confused = any(r.subject and any(map(r.subject.overlaps, others)) for r in mined)
    if (subject := ruled.subject) and mined and not any(r.subject for r in mined):
        # It is no feature if the rule has another, or if it is "these boots".
        pointed = view.graph.dependents(subject.head, "det")
        if ruled.feature or any(word in view.terms["this_product_words"] for word in pointed):
            confused = any(r.feature and r.feature.overlaps(subject) for r in mined)
    return ruled.direction in ("better", "worse") or confused or not mined


def _backed(mined: Relation, ruled: list[Relation]) -> Relation:
    """The miner's relation with the rules as evidence, and with any entity that only they name."""
    for relation in ruled:
        for role in ("subject", "object"):
            span = getattr(relation, role)
            taken = filter(None, (mined.word, *mined.roles()))
            if span and not getattr(mined, role) and not any(map(span.overlaps, taken)):
                mined = replace(mined, **{role: span})
    rules = {item for relation in ruled for item in relation.evidence}
    return replace(mined, evidence=(*sorted(rules), *mined.evidence))
