"""Edge paths, compiled into walks. A walk moves a set of words, so it ends even on a cycle."""

from collections.abc import Callable, Collection

from rulekit.engine.pronouns import antecedent
from rulekit.engine.view import RelationSet, View
from rulekit.graph import ROOT
from rulekit.rules.patterns import Jump, Route, Step

Walk = Callable[[View, Collection[int]], Collection[int]]


def compile_walk(path: Route) -> Walk:
    """The walk from some words to all the words that the path reaches, each once."""
    if isinstance(path, Step):
        return _step(path)
    if isinstance(path, Jump):
        return _jump(path)
    walks = [compile_walk(part) for part in path.parts]

    def row(view: View, words: Collection[int]) -> Collection[int]:
        for walk in walks:
            if not (words := walk(view, words)):
                break
        return words

    def choice(view: View, words: Collection[int]) -> Collection[int]:
        return {word for walk in walks for word in walk(view, words)}

    def maybe(view: View, words: Collection[int]) -> Collection[int]:
        further = walks[0](view, words)
        return {*words, *further} if further else words

    def repeat(view: View, words: Collection[int]) -> Collection[int]:
        reached = set(words) if path.kind == "*" else set()
        while words := set(walks[0](view, words)) - reached:
            view.spend(len(words))
            reached |= words
        return reached

    return {"row": row, "choice": choice, "?": maybe}.get(path.kind, repeat)


def _jump(jump: Jump) -> Walk:
    def reached(view: View, word: int) -> list[int]:
        if jump.kind == "previous":
            before = view.sentence_before(word)
            view.spend(len(before))
            return [other for other in before if view.head[other] == ROOT]
        noun = antecedent(view, word)
        return [] if noun is None else [noun]

    def forth(view: View, words: Collection[int]) -> Collection[int]:
        return {other for word in words for other in reached(view, word)}

    def back(view: View, words: Collection[int]) -> Collection[int]:
        sentence_of, count = view.graph.sentence_of, len(view.head)
        sentences = {sentence_of[word] for word in words}
        sentences |= {sentence_of[s.stop] for s in sentences if s.stop < count}
        near = (word for sentence in sentences for word in sentence)
        return [word for word in near if any(other in words for other in reached(view, word))]

    return back if jump.up else forth


def _step(step: Step) -> Walk:
    relations = RelationSet(step.relations, step.excluded)

    def up(view: View, words: Collection[int]) -> Collection[int]:
        head, deprel = view.head, view.deprel
        return {head[word] for word in words if relations[deprel[word]] and head[word] != ROOT}

    def down(view: View, words: Collection[int]) -> Collection[int]:
        children, deprel = view.children, view.deprel
        return [child for word in words for child in children[word] if relations[deprel[child]]]

    return up if step.up else down
