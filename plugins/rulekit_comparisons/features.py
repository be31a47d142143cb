"""What the classifiers and the CRFs see of a sentence."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from rulekit.api.models import Floats
from rulekit.api.text import ngrams
from rulekit.graph import ROLES, ROOT, Graph, Relation, Span
from rulekit_comparisons.patterns import Matched
from rulekit_comparisons.preference import Reading

Item = dict[str, float]
_GAPS = (-20, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 21)
_LONGEST_PATH = 4


@lru_cache(20_000)
def _shape(form: str) -> str:
    digits = any(map(str.isdigit, form))
    case = (
        "A"
        if form.isupper()
        else "Aa"
        if form[0].isupper()
        else "aA"
        if form != form.lower()
        else ""
    )
    return f"{case}{'9' * digits}{'.' * (not any(map(str.isalnum, form)))}"


def pooled(vectors: Floats, sentences: Sequence[range]) -> Floats:
    """A row for each sentence: the greatest of its words' values, and then their mean."""
    rows = np.empty((len(sentences), 2, vectors.shape[1]), np.float32)
    for at, words in enumerate(sentences):
        own = vectors[words.start : words.stop]
        rows[at, 0], rows[at, 1] = np.maximum.reduce(own), np.add.reduce(own)
    rows /= np.array([(4, 2 * len(words)) for words in sentences], np.float32).reshape(-1, 2, 1)
    return rows.reshape(len(rows), 2 * vectors.shape[1])


@dataclass(eq=False)
class Sentence:
    """``vectors`` has a row for each word, of no width if the model reads no encoder."""

    graph: Graph
    words: range
    matched: Matched
    vectors: Floats

    def summary(self) -> tuple[list[str], Floats]:
        """Unit 1- to 3-grams, degrees and pattern matches, and the pooled vectors."""
        graph, words = self.graph, self.words
        named = ngrams(graph.folded[words.start : words.stop])
        named += [f"tag={tag}" for tag in graph.xpos[words.start : words.stop]]
        named += [f"veto={rule}" for rule in self.matched.vetoed.values()]
        for relation in self.matched.relations:
            filled = "".join("01"[bool(role)] for role in relation.roles())
            named += [f"rule={item.name}" for item in relation.evidence]
            named += [f"rule={relation.type}", f"roles={filled}", "rule"]
        return named, pooled(self.vectors, [range(len(words))])[0]

    @cached_property
    def _own(self) -> list[list[str]]:
        """Each word's features that depend on no comparing word."""
        graph, words = self.graph, self.words
        forms = ["<", "<", *graph.folded[words.start : words.stop], ">", ">"]
        tags = ["<", *graph.xpos[words.start : words.stop], ">"]
        shapes = ["<", *map(_shape, graph.form[words.start : words.stop]), ">"]
        rows = []
        for at, word in enumerate(words):
            far, before, form, after, beyond = forms[at : at + 5]
            head = graph.head[word]
            rows.append(
                [
                    "bias",
                    f"w={form}",
                    f"-1={before}",
                    f"+1={after}",
                    f"-2={far}",
                    f"+2={beyond}",
                    f"-1w={before} {form}",
                    f"w+1={form} {after}",
                    f"-2-1={far} {before}",
                    f"+1+2={after} {beyond}",
                    f"end={form[-2:]}",
                    f"shape={shapes[at + 1]}",
                    f"shapes={' '.join(shapes[at : at + 3])}",
                    f"tag={tags[at + 1]}",
                    f"tags-={tags[at]} {tags[at + 1]}",
                    f"tags+={tags[at + 1]} {tags[at + 2]}",
                    f"arc={graph.deprel[word]} {graph.upos[word]}",
                    f"head={graph.deprel[word]} {graph.term[head] if head != ROOT else ''}",
                    *(
                        f"has={graph.term[c]}"
                        for c in graph.dependents(word, "case", "det", "advmod")
                    ),
                ]
            )
        return rows

    def word_items(self) -> list[Item]:
        """For the CRF that tags comparing words."""
        graph, first = self.graph, self.words.start
        items = [dict.fromkeys(row, 1.0) for row in self._own]
        for word, item in zip(self.words, items, strict=True):
            item[f"degree={graph.degree(word)}"] = item[f"lemma={graph.term[word]}"] = 1
            later = graph.folded[word + 3 : min(word + 7, self.words.stop)]
            item |= {f"later={form}": 0.5 for form in later}
        for word in self.matched.vetoed:
            items[word - first]["vetoed"] = 1
        for relation in self.matched.relations:
            for word in range(relation.word.start, relation.word.stop):
                place = "BI"[word > relation.word.start]
                items[word - first] |= {f"rule={place}": 1, f"{place}{bool(relation.object)}": 1}
                items[word - first] |= {f"rule={item.name}": 1 for item in relation.evidence}
        return items

    def role_items(self, word: Span) -> list[Item]:
        """For the CRF that tags the entities and features of one comparing word."""
        graph, first = self.graph, self.words.start
        above = graph.ancestors(word.head, _LONGEST_PATH + 1)
        edge = graph.folded[word.stop - 1]
        items = []
        for other, row in zip(self.words, self._own, strict=True):
            gap = other - word.stop + 1 if other >= word.stop else min(other - word.start, 0)
            side, near = (gap > 0) - (gap < 0), bisect_right(_GAPS, gap)
            path = _path(graph, above, other)
            between = (
                graph.folded[word.stop : other]
                if side > 0
                else graph.folded[other + 1 : word.start]
            )
            added = [
                f"gap={near}",
                f"side={side} {graph.folded[other]}",
                f"side shape={side} {_shape(graph.form[other])} {graph.xpos[other]}",
                f"side-1={side} {graph.folded[other - 1] if other > first else ''}",
                f"gap tag={near} {graph.xpos[other]}",
                f"gap word={near} {edge}",
                f"path={path}",
                f"path tags={graph.upos[word.head]} {path} {graph.upos[other]}",
                f"path word={graph.term[word.head]} {path}",
                f"pauses={side} {min(between.count(','), 3)}",
            ]
            if graph.relation(other) in ("compound", "amod", "flat", "nummod", "det", "conj"):
                added.append(
                    f"within={graph.deprel[other]} {_path(graph, above, graph.head[other])}"
                )
            item = dict.fromkeys(row + added, 1.0)
            item |= {f"between={side} {form}": 0.3 for form in between[-8:]}
            items.append(item)
        for relation in self.matched.relations:
            whose = "own" if relation.word.overlaps(word) else "other"
            for role, span in zip(ROLES, relation.roles(), strict=True):
                for other in range(span.start, span.stop) if span else ():
                    items[other - first][f"rule={whose} {role}"] = 1
        return items

    def role_vectors(self, word: Span) -> Floats:
        """Each word's vector as it is, if before the comparing word, and times that word's.

        Those of its two neighbours and its head follow.
        """
        vectors, first = self.vectors, self.words.start
        places = np.arange(len(vectors))
        before = (places < word.start - first)[:, None]
        together = vectors * vectors[word.head - first]
        heads = [max(head - first, -1) for head in self.graph.head[first : self.words.stop]]
        padded = 0.7 * np.vstack([vectors, np.zeros_like(vectors[:1])])  # its last row is for none
        around = (padded[rows] for rows in (places - 1, places + 1, heads))
        return np.hstack([vectors, vectors * before, together, *around])

    def verdict_features(self, relation: Relation, reading: Reading) -> tuple[list[str], Floats]:
        """For the classifier of type and direction."""
        graph, word = self.graph, relation.word
        terms = graph.term[word.start : word.stop]
        feature = graph.term[relation.feature.head] if relation.feature else ""
        before = graph.folded[max(word.start - 3, self.words.start) : word.start]
        after = graph.folded[word.stop : min(word.stop + 3, self.words.stop)]
        lexical = [*ngrams(terms, 2), f"{graph.term[word.head]} of {feature}", f"of {feature}"]
        rules = [r for r in self.matched.relations if r.word.overlaps(word)]
        kinds = [f"rule={r.type} {r.direction}" for r in rules]
        named = [
            *lexical,
            *(f"{reading.turn} {name}" for name in lexical + kinds),
            *(f"before={form}" for form in before),
            *(f"after={form}" for form in after),
            *(f"{reading.negated} {kind}" for kind in kinds),
            *(f"{reading.sign * reading.turn} {kind}" for kind in kinds),
            f"degree={graph.degree(word.head)}",
            f"object={bool(relation.object)}",
            f"grammar={reading.negated} {reading.lessened}",
            f"sign={reading.sign * reading.turn}",
            f"firm={reading.sign * reading.turn} {reading.firm}",
        ]
        vector = self.vectors[word.head - self.words.start] / 3
        return named, np.concatenate([vector, vector * reading.turn])


def _path(graph: Graph, above: list[int], word: int) -> str:
    """The relations up from the first of ``above`` and down to a word."""
    chain = graph.ancestors(word, _LONGEST_PATH + 1) if word != ROOT else []
    for down, shared in enumerate(chain):
        if shared in above and above.index(shared) + down <= _LONGEST_PATH:
            ups = [f"<{graph.relation(w)}" for w in above[: above.index(shared)]]
            return "".join(ups + [f">{graph.deprel[w]}" for w in reversed(chain[:down])])
    return "far"
