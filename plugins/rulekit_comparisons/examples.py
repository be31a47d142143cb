"""Labelled comparisons as training sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rulekit.api.gold import Compared, Element, GoldComparison, Offsets, side_of
from rulekit.api.rules import View
from rulekit.graph import ComparisonType, Relation, Span
from rulekit_comparisons.features import Sentence
from rulekit_comparisons.miner import NONE
from rulekit_comparisons.preference import directed, read


@dataclass(frozen=True)
class Example:
    """``relations`` are ``exact`` as in ``Compared``. ``pair`` has no comparing word."""

    sentence: Sentence
    view: View
    type: str
    relations: list[Relation]
    exact: bool
    pair: GoldComparison | None = None


def examples(text: Compared, sentences: list[Sentence], view: View) -> Iterator[Example]:
    """A comparison belongs to the sentence with its comparing word, or else to the longest."""
    longest = max(sentences, key=lambda sentence: len(sentence.words), default=None)
    for sentence in sentences:
        relations = [r for label in text.comparisons if (r := _relation(sentence, view, label))]
        unplaced = [label for label in text.comparisons if not label.word]
        if relations:
            yield Example(sentence, view, relations[0].type, relations, text.exact)
        elif unplaced and sentence is longest:
            label = unplaced[0]
            pair = label if label.direction in ("better", "worse") else None
            yield Example(sentence, view, label.type or "non-equative", [], False, pair)
        elif not unplaced:
            yield Example(sentence, view, NONE, [], text.exact)


def _span(sentence: Sentence, element: Element) -> Span | None:
    """The element's last run, which in "couldn't ... better" holds the comparing word."""
    words = (
        [w for w in sentence.graph.words_at(*element[-1]) if w in sentence.words] if element else []
    )
    return sentence.graph.span(words[0], words[-1] + 1) if words else None


def _relation(sentence: Sentence, view: View, label: GoldComparison) -> Relation | None:
    word, subject, other, feature = (_span(sentence, element) for element in label[:4])
    if word is None:
        return None
    topmost = any(sentence.graph.degree(w) == "Sup" for w in range(word.start, word.stop))
    kind: ComparisonType = label.type or ("superlative" if topmost else "non-equative")
    relation = Relation(word, subject, other, feature, kind, label.direction)
    return relation if label.direction else directed(relation, read(view, relation))


def sided(example: Example, relation: Relation) -> Relation | None:
    """A found relation with the direction that the example's pair implies, if it is about them."""
    graph, pair = example.sentence.graph, example.pair
    if pair is None or relation.type == "superlative":
        return None
    subject, other = (
        side_of(Offsets(graph.start[span.start], graph.end[span.stop - 1]) if span else None, pair)
        for span in (relation.subject, relation.object)
    )
    if subject == other:
        return None
    wins = (subject > other) == (pair.direction == "better")
    return replace(relation, type="non-equative", direction="better" if wins else "worse")
