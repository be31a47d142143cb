"""Aspect groups: "screen", "display" and "LCD" as one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from rulekit.encoding.bilingual import KIND
from rulekit.encoding.table import WordTable
from rulekit.errors import RulekitError
from rulekit.files.cells import unguard
from rulekit.files.columns import ERROR, find_column
from rulekit.files.paths import format_of, replacing
from rulekit.files.sheets import write_delimited, write_sheets
from rulekit.files.tables import tables
from rulekit.linear import Floats
from rulekit.pipeline.parts import Context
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
            row += weights @ _unit(self._table.lookup(words))
        return _unit(rows)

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
                centres[place] = (firsts[place] + _unit(sums[place])) / 2
        return groups

    def read(self, file: Path) -> dict[str, str]:
        """The groups in a table with the columns ``group`` and ``term``. Commas part terms."""
        groups: dict[str, str] = {}
        spellings: dict[str, str] = {}
        for source, names, rows in tables(file, "group"):
            group, term = (
                find_column(n, names, source, "A table of groups") for n in ("group", "term")
            )
            for row in rows:
                if ERROR in row:
                    raise RulekitError(row[ERROR])
                for written in filter(str.strip, unguard(row[term]).split(",")):
                    name = unguard(row[group]).strip() or self.term(written)
                    name = spellings.setdefault(name.casefold(), name)
                    if groups.setdefault(self.term(written), name) != name:
                        raise RulekitError(
                            f"{source}: '{written.strip()}' is in both '{name}' and "
                            f"'{groups[self.term(written)]}'. Keep one."
                        )
        return groups


def _unit(rows: Floats) -> Floats:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6)  # type: ignore[no-any-return]


def group_sizes(groups: Mapping[str, str], counts: Counter[str]) -> Counter[str]:
    sizes = Counter[str]()
    for term, name in groups.items():
        sizes[name] += counts[term]
    return sizes


def write_groups(file: Path, groups: Mapping[str, str], counts: Counter[str]) -> None:
    """The largest group first, and in each the most frequent term."""
    sizes = group_sizes(groups, counts)
    order = sorted(groups, key=lambda t: (-sizes[groups[t]], groups[t], -counts[t], t))
    sheet = ["group", "term", "count"], ([groups[term], term, counts[term]] for term in order)
    with replacing(file) as partial, partial.open("wb") as stream:
        if format_of(file) == ".xlsx":
            write_sheets({"groups": sheet}, stream)
        else:
            write_delimited(sheet, stream, "," if format_of(file) == ".csv" else "\t")
