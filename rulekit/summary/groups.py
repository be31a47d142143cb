"""Aspect groups: "screen", "display" and "LCD" as one."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rulekit.encoding.bilingual import KIND
from rulekit.encoding.table import WordTable
from rulekit.linear import Floats
from rulekit.plugin.parts import Context
from rulekit.summary.meanings import unit
from rulekit.summary.terms import Terms

SIMILARITY = 0.6
_MOST_LEADERS = 3000
_GENERIC = 0.35
_STRICTER = 0.35
"""A frequent term must close this much more of the gap: "screen" is near "keyboard", and not it."""
_FREQUENT = 0.08


class Grouper:
    """Groups terms by lemma, and by word vectors where the language has any."""

    def __init__(self, context: Context, similarity: float = SIMILARITY) -> None:
        self.term = Terms(context.settings.lang)
        model = context.model(KIND)
        self._table = WordTable.load(model, f"words.{model.lang}") if model else None
        self._attributes = context.lexicons.get("attributes")
        self.synonyms = {
            e.term: min(e.aspects) for e in context.lexicons.get("synonyms") if e.aspects
        }
        self._similarity = similarity

    def vectors(self, terms: Sequence[str]) -> Floats:
        """A vector of length 1 for each term, or of length 0 if its words are unknown."""
        if self._table is None:
            return np.zeros((len(terms), 1), np.float32)
        rows = np.zeros((len(terms), self._table.vectors.shape[1]), np.float32)
        for row, term in zip(rows, terms, strict=True):
            words = [self.synonyms.get(word, word) for word in term.split()] or [""]
            # The last word names the thing, unless it is only a side of it: "battery life".
            weights = [_GENERIC if word in self._attributes else 1.0 for word in words]
            weights[-1] *= 1.5
            row += weights @ unit(self._table.lookup(words))
        return unit(rows)

    def group(self, counts: Counter[str], fixed: Mapping[str, str]) -> dict[str, str]:
        """Each term's group. Those in ``fixed`` keep theirs, and draw others to them.

        From the most frequent down, a term joins the group that is most like it, or else founds
        one. Likeness is to both the group's first term and its mean, so groups do not drift.
        """
        terms = sorted({*counts, *fixed}, key=lambda term: (term not in fixed, -counts[term], term))
        vectors = self.vectors(terms)
        firsts = np.zeros((_MOST_LEADERS + len(fixed), vectors.shape[1]), np.float32)
        sums, centres = firsts.copy(), firsts.copy()
        names: list[str] = []
        leaders: list[str] = []
        places: dict[str, int] = {}
        groups = {}
        for term, vector in zip(terms, vectors, strict=True):
            name = fixed.get(term, term)
            if term not in fixed and names and vector.any():
                likeness = centres[: len(names)] @ vector
                rivalry = min(
                    counts[term] / max(counts[leaders[likeness.argmax()]], 1) / _FREQUENT, 1
                )
                if likeness.max() >= self._similarity + _STRICTER * rivalry * (
                    1 - self._similarity
                ):
                    name = names[likeness.argmax()]
            groups[term] = name
            if name not in places and len(names) < len(firsts):
                places[name], firsts[len(names)] = len(names), vector
                names.append(name)
                leaders.append(term)
            if (place := places.get(name)) is not None:
                sums[place] += vector * np.log2(counts[term] + 2)
                centres[place] = (firsts[place] + unit(sums[place])) / 2
        return groups


def group_sizes(groups: Mapping[str, str], counts: Counter[str]) -> Counter[str]:
    sizes = Counter[str]()
    for term, name in groups.items():
        sizes[name] += counts[term]
    return sizes
