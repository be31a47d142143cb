"""Which product wins: the preference graph, and rankings from it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import networkx as nx
import numpy as np

from rulekit.files.columns import cell_text, find_column, name_key
from rulekit.files.results import Record
from rulekit.graph import fold
from rulekit.opinions.agreement import is_rival
from rulekit.pipeline.parts import Context
from rulekit.summary.names import REVIEWED, Mention, Names, merge_spellings
from rulekit.summary.quotes import excerpt
from rulekit.summary.sections import Place, Row, Section
from rulekit.summary.terms import Terms

_WHOLE = ("verdicts", "winning_verbs", "choosing_verbs", "rankings", "likenesses")
_PRODUCT_NAMES = ("product", "product name", "model", "item", "hotel", "brand")
_MOST_QUOTES = 12


class Contest(NamedTuple):
    """One comparison of two named products. In a ``tie`` neither is the winner."""

    winner: str
    loser: str
    tie: bool
    feature: str
    quote: str
    place: Place


class Preferences:
    """Collects the comparisons of records."""

    def __init__(self, context: Context) -> None:
        lang = context.settings.lang
        self._names, self._term = Names(context.lexicons, lang), Terms(lang)
        self._whole = [context.lexicons.get(name) for name in _WHOLE]
        self._lexicons = context.lexicons
        self._said: list[tuple[Mention, Mention, str, str, str, str, Place]] = []
        self._known: set[str] = set()

    def add(self, number: int, record: Record, product_column: str | None) -> None:
        """Take in a record. A comparison with no subject is about the reviewed product."""
        if not record["comparisons"]:
            return
        fields = record["fields"]
        column = next((n for n in fields if name_key(n) in _PRODUCT_NAMES), None)
        if product_column:
            column = find_column(product_column, list(fields), "the results", "--product-column")
        reviewed = cell_text(fields.get(column)).strip() or REVIEWED
        self._known.add(fold(reviewed))
        text, seen = record["text"], set()
        for index, item in enumerate(record["comparisons"]):
            if (
                not item["object"]
                or item["direction"] == "different"
                or item["type"] == "superlative"
            ):
                continue
            if not self._is_rival(text, item):
                continue
            spans = item["subject"], item["object"]
            mentions = self._names.read(text, spans[0]), self._names.read(text, spans[1])
            self._known.update(fold(mention.name) for mention in mentions if mention.named)
            if (said := (*mentions, item["direction"], self._feature(item))) not in seen:
                seen.add(said)
                start, end = excerpt(text, [*filter(None, spans), item["comparing_word"]])
                quote, place = (
                    " ".join(text[start:end].split()),
                    Place(number, "comparisons", index),
                )
                self._said.append((*said, reviewed, quote, place))

    def _is_rival(self, text: str, item: Record) -> bool:
        ruled = any(e["source"] == "rule" for e in item.get("evidence", ()))
        return is_rival(text, item["object"]["start"], ruled, self._lexicons)

    def _feature(self, item: Record) -> str:
        """The feature, or else the quality that is compared, if it is a particular one."""
        if item["feature"]:
            return self._term(item["feature"]["text"])
        word = self._term(item["comparing_word"]["text"].split()[-1])
        return "" if any(word in lexicon for lexicon in self._whole) else word

    def contests(self) -> list[Contest]:
        """The comparisons of two products, with one spelling for each."""
        found = []
        for subject, other, direction, feature, reviewed, quote, place in self._said:
            named = [m.named or fold(m.name) in self._known for m in (subject, other)]
            pair = [reviewed if m.name == REVIEWED else m.name for m in (subject, other)]
            if not named[1]:
                # "Than usual" names no rival. "The red kettle" beside "the blue kettle" does.
                if fold(subject.name).split()[-1] != fold(other.name).split()[-1]:
                    continue
            elif not named[0] and subject.named is False:  # "the price is lower than at Zed"
                pair[0], feature = reviewed, self._term(subject.name)
            winner, loser = reversed(pair) if direction == "worse" else pair
            found.append(Contest(winner, loser, direction == "equal", feature, quote, place))
        usual = merge_spellings(name for contest in found for name in contest[:2])
        merged = (c._replace(winner=usual[c.winner], loser=usual[c.loser]) for c in found)
        return [contest for contest in merged if contest.winner != contest.loser]


def preference_graph(contests: Iterable[Contest]) -> nx.DiGraph:
    """An edge leads from the loser to the winner, and counts ``wins`` and ``ties``."""
    graph: nx.DiGraph = nx.DiGraph()
    for winner, loser, tie, *_ in contests:
        for edge in [(loser, winner), (winner, loser)][: 1 + tie]:
            if not graph.has_edge(*edge):
                graph.add_edge(*edge, wins=0, ties=0)
            graph.edges[edge]["ties" if tie else "wins"] += 1
    return graph


def strengths(graph: nx.DiGraph) -> dict[str, float]:
    """Each product's chance to beat an average one, by Bradley and Terry's model.

    Each is given one win and one loss against that average, so that a single win proves little.
    """
    numbers = {name: number for number, name in enumerate(graph)}
    edges = list(graph.edges(data=True))
    losers, winners = (np.array([numbers[edge[side]] for edge in edges], int) for side in (0, 1))
    games = np.array([counts["wins"] + counts["ties"] / 2 for *_, counts in edges])
    won, power = np.bincount(winners, games, len(numbers)) + 1, np.ones(len(numbers))
    for _ in range(200):
        shares = games / (power[winners] + power[losers])
        played = sum(np.bincount(side, shares, len(numbers)) for side in (winners, losers))
        before, power = power, won / (played + 2 / (power + 1))
        if np.abs(np.log(power / before)).max(initial=0) < 1e-4:
            break
    return dict(zip(numbers, (power / (power + 1)).tolist(), strict=True))


def _ranking(contests: list[Contest], feature: str | None = None) -> list[Row]:
    chances = strengths(preference_graph(contests))
    sides: dict[str, dict[str, list[Contest]]] = defaultdict(lambda: defaultdict(list))
    for contest in contests:
        sides[contest.winner]["ties" if contest.tie else "wins"].append(contest)
        sides[contest.loser]["ties" if contest.tie else "losses"].append(contest)
    rows = []
    for rank, name in enumerate(sorted(chances, key=lambda n: (-round(chances[n], 3), n)), 1):
        results = {kind: sides[name][kind] for kind in ("wins", "losses", "ties")}
        cells = {"product": name, **({"feature": feature} if feature else {}), "rank": rank}
        cells |= {"strength": round(chances[name], 3)} | {k: len(v) for k, v in results.items()}
        cells["quote"] = max(results.values(), key=len)[0].quote
        rows.append(
            Row(cells, {k: [c.place for c in v[:_MOST_QUOTES]] for k, v in results.items()})
        )
    return rows


def ranking_sections(contests: list[Contest], least: int | None = None) -> list[Section]:
    """Rankings of the products in at ``least`` so many comparisons; by default, 1 in 200."""
    counts = Counter(name for contest in contests for name in contest[:2])
    least = least or max(1, min(len(contests) // 200, 10))
    by_feature: dict[str, list[Contest]] = defaultdict(list)
    for contest in contests:
        if contest.feature and max(counts[contest.winner], counts[contest.loser]) >= least:
            by_feature[contest.feature].append(contest)

    def shown(rows: list[Row]) -> list[Row]:
        kept = [row for row in rows if counts[row.cells["product"]] >= least]
        return [Row(row.cells | {"rank": rank}, row.quotes) for rank, row in enumerate(kept, 1)]

    features = sorted(by_feature, key=lambda feature: (-len(by_feature[feature]), feature))
    note = (
        "Strength is the chance of being preferred to an average product. Shown are products in "
        f"at least {least} comparison(s)."
    )
    each = [row for feature in features for row in shown(_ranking(by_feature[feature], feature))]
    return [
        Section("products", "Which product wins", note, "products", shown(_ranking(contests))),
        Section("features", "Which product wins, by feature", "", "", each),
    ]
