"""The opinions of many records as columns of numbers."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from rulekit.errors import RulekitError
from rulekit.files.columns import cell_text
from rulekit.files.results import Record
from rulekit.graph import POLARITIES, Rating
from rulekit.summary.preferences import Preferences

NO_ASPECT = "(no stated aspect)"
_POLARITY = {name: number for number, name in enumerate(POLARITIES)}
_COLUMNS = ("review", "index", "term", "word", "polarity", "confidence")


def _numbering() -> dict[str, int]:
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    return numbers


def _wording(text: str, negated: bool) -> str:
    """The negator of "not the best" is outside the span, so a lone word is marked."""
    words = text.casefold().split()
    return " ".join([*words, *["(negated)"] * (negated and len(words) == 1)])


class Collection:
    """One entry in each of ``review`` to ``confidence`` for each opinion. No text is kept.

    ``term`` and ``word`` are places in ``terms`` and ``words``, the aspects and opinion words.
    """

    review: Any
    index: Any
    term: Any
    word: Any
    polarity: Any
    confidence: Any

    def __init__(
        self,
        records: Iterable[Record],
        term: Callable[[str], str],
        preferences: Preferences,
        product_column: str | None,
    ) -> None:
        self.fields: dict[str, list[str]] = {}
        self.sentiments: Counter[str] = Counter()
        self.ratings: dict[str, list[tuple[int, Rating]]] = defaultdict(list)
        self.totals = Counter(dict.fromkeys(("reviews", "opinions", "comparisons"), 0))
        terms, words, numbers = _numbering(), _numbering(), array("i")
        values: dict[str, str] = {}
        for number, record in enumerate(records):
            try:
                for index, item in enumerate(record["opinions"]):
                    aspect, opinion = item["aspect"], item["opinion"]
                    numbers.extend(
                        (
                            number,
                            index,
                            terms[term(aspect["text"]) if aspect else NO_ASPECT],
                            words[_wording(opinion["text"], item["negated"]) if opinion else ""],
                            _POLARITY[item["polarity"]],
                            int(item["confidence"] * 1000),
                        )
                    )
                for name, value in record["fields"].items():
                    column, text = self.fields.setdefault(name, []), cell_text(value).strip()[:200]
                    column += [""] * (number - len(column)) + [values.setdefault(text, text)]
                preferences.add(number, record, product_column)
                self._count(number, record)
            except (KeyError, TypeError, AttributeError, ValueError) as error:
                raise RulekitError(
                    f"the record with id {record['id']} is not as extract writes it ({error!r})"
                ) from error
        self.size = self.totals["reviews"]
        for column in self.fields.values():
            column += [""] * (self.size - len(column))
        self.terms, self.words = list(terms), list(words)
        table = np.frombuffer(numbers, np.intc).reshape(-1, len(_COLUMNS))
        # The surest come first, and so do their quotes.
        table = table[np.argsort(-table[:, -1], kind="stable")]
        vars(self).update(zip(_COLUMNS, table.T.astype(np.int64), strict=True))

    def _count(self, number: int, record: Record) -> None:
        self.totals["reviews"] += 1
        self.totals["opinions"] += len(record["opinions"])
        self.totals["comparisons"] += len(record["comparisons"])
        if record.get("error") or record.get("language"):
            self.totals["with an error" if record.get("error") else "in another language"] += 1
        else:
            self.sentiments[record["sentiment"]["label"]] += 1
        for name, rating in (record.get("ratings") or {"aspects": {}})["aspects"].items():
            if rating["rating"] is not None:
                self.ratings[name].append((number, Rating(**rating)))

    def term_counts(self) -> Counter[str]:
        counts = zip(self.terms, np.bincount(self.term).tolist(), strict=True)
        return Counter({term: count for term, count in counts if term != NO_ASPECT})
