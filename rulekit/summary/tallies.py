"""Counting opinions by aspect group, by phrase and by any column."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from rulekit.graph import POLARITIES
from rulekit.summary.collection import Collection
from rulekit.summary.sections import Place, Row, Section

POSITIVE, NEGATIVE = 0, 1
QUOTED_ROWS = 40
"""Only the first rows of a table have quotes, and only they are on the page."""
_QUOTES, _CANDIDATES, _PHRASES, _Z = 12, 120, 20, 1.96


def wilson(share: float, count: int) -> tuple[float, float]:
    """The 95% interval of a share."""
    middle = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    reach = (
        _Z * math.sqrt(share * (1 - share) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    )
    return middle - reach, middle + reach


def partition(keys: Any, count: int) -> list[Any]:
    """For each key from 0 up, the places that hold it, in order."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.searchsorted(keys[order], range(1, count))) if count else []


class Tallies:
    """``group`` has each opinion's place in ``names``."""

    def __init__(self, opinions: Collection, groups: Mapping[str, str]) -> None:
        self.opinions = opinions
        named = [groups.get(term, term) for term in opinions.terms]
        self.names = sorted(set(named))
        places = {name: place for place, name in enumerate(self.names)}
        self.group = np.array([places[name] for name in named], int)[opinions.term]
        self.members = dict(zip(self.names, partition(self.group, len(self.names)), strict=True))

    def quotes(self, chosen: Any) -> dict[str, list[Place]]:
        """The surest of the chosen opinions by polarity, in as many wordings as there are."""
        opinions = self.opinions
        found: dict[str, list[Place]] = {}
        for number in (NEGATIVE, POSITIVE, 2, 3):
            wordings: dict[tuple[int, int], list[Place]] = {}
            for at in chosen[opinions.polarity[chosen] == number][:_CANDIDATES].tolist():
                place = Place(int(opinions.review[at]), "opinions", int(opinions.index[at]))
                wordings.setdefault((opinions.term[at], opinions.word[at]), []).append(place)
            turns = sorted(
                ((n, p) for same in wordings.values() for n, p in enumerate(same)),
                key=lambda x: x[0],
            )
            found[POLARITIES[number]] = [p for _, p in turns[: _QUOTES if number < 2 else 3]]
        return found

    def counts(self, chosen: Any) -> dict[str, Any]:
        """The share is of opinions that take a side. Its interval counts each review once."""
        polarity = self.opinions.polarity[chosen]
        counts = np.bincount(polarity, minlength=len(POLARITIES)).tolist()
        cells: dict[str, Any] = {
            "opinions": len(chosen),
            **dict(zip(POLARITIES, counts, strict=True)),
        }
        shares: Sequence[float | None] = (None, None, None)
        if sided := counts[POSITIVE] + counts[NEGATIVE]:
            reviews = len(set(self.opinions.review[chosen[polarity <= NEGATIVE]].tolist()))
            share = counts[POSITIVE] / sided
            shares = [abs(round(100 * value, 1)) for value in (share, *wilson(share, reviews))]
        return cells | dict(zip(("% positive", "% low", "% high"), shares, strict=True))

    def by_size(self) -> list[str]:
        """The groups from the largest down."""
        return sorted(self.names, key=lambda name: -len(self.members[name]))

    def aspects(self) -> Section:
        rows = []
        for rank, name in enumerate(self.by_size()):
            chosen = self.members[name]
            terms = ", ".join(
                self.opinions.terms[t] for t in _commonest(self.opinions.term[chosen], 4)
            )
            terms = terms * (terms != name)
            cells = {"aspect": name, **self.counts(chosen), "terms": terms}
            rows.append(Row(cells, self.quotes(chosen) if rank < QUOTED_ROWS else {}))
        note = "The share is of positive and negative opinions, with its 95% interval."
        return Section("aspects", "What people talk about", note, "aspects", rows)

    def phrases(self, polarity: int, name: str, title: str, skipped: str) -> Section:
        """The commonest pairs of a group and an opinion word."""
        opinions = self.opinions
        stated = np.array([bool(word) for word in opinions.words], bool)[opinions.word]
        aimed = np.array([group != skipped for group in self.names], bool)[self.group]
        fitting = np.flatnonzero((opinions.polarity == polarity) & stated & aimed)
        keys = self.group[fitting] * len(opinions.words) + opinions.word[fitting]
        rows = []
        for key in _commonest(keys, _PHRASES):
            group, word = divmod(key, len(opinions.words))
            chosen = fitting[keys == key]
            cells = {
                "phrase": f"{self.names[group]}: {opinions.words[word]}",
                "opinions": len(chosen),
            }
            rows.append(Row(cells, self.quotes(chosen)))
        return Section(name, title, "", POLARITIES[polarity], rows)

    def by_value(self, values: Sequence[str], order: Sequence[str], skipped: str) -> Iterator[Row]:
        """A row for each value in ``order``, of which each review has one."""
        opinions, places = self.opinions, {value: place for place, value in enumerate(order)}
        of_review = np.array([places[value] for value in values], int)
        sizes = np.bincount(of_review, minlength=len(order)).tolist()
        for value, size, chosen in zip(
            order, sizes, partition(of_review[opinions.review], len(order)), strict=True
        ):
            blamed = _commonest(self.group[chosen[opinions.polarity[chosen] == NEGATIVE]], 4)
            worst = [self.names[group] for group in blamed if self.names[group] != skipped][:3]
            cells = {"value": value, "reviews": size, **self.counts(chosen)}
            yield Row(cells | {"most complaints": ", ".join(worst)}, self.quotes(chosen))


def _commonest(keys: Any, most: int) -> list[int]:
    if len(keys) == 1:
        return keys.tolist()  # type: ignore[no-any-return]
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:most]].tolist()  # type: ignore[no-any-return]
