"""Which product wins: the preference graph, and rankings from it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rulekit.disk.columns import find_column, name_key
from rulekit.display.quotes import excerpt, marks_of
from rulekit.files.results import Record
from rulekit.graph import fold
from rulekit.opinions.agreement import is_rival
from rulekit.plugin.parts import Context
from rulekit.summary.collection import Collection, Numbers, checking
from rulekit.summary.names import REVIEWED, Mention, Names, merge_spellings
from rulekit.summary.sections import Row, Section
from rulekit.summary.terms import Terms

if TYPE_CHECKING:
    import networkx as nx

FEWEST_REVIEWS = 3
_WHOLE = """overall_comparing_words winning_verbs choosing_verbs ranking_words
likeness_words""".split()


class Contest(NamedTuple):
    """One comparison of two named products. In a ``tie`` neither is the winner."""

    winner: str
    loser: str
    tie: bool
    feature: str
    quote: str
    review: int
    comparison: Record


class Preferences:
    """The comparisons of two products in a collection. ``products`` are the reviewed ones."""

    def __init__(self, findings: Collection, context: Context, product_column: str | None) -> None:
        lang, self._lexicons, self._findings = context.settings.lang, context.lexicons, findings
        self._names, self._term = Names(context.lexicons, lang), Terms(lang)
        self._whole = [context.lexicons.get(name) for name in _WHOLE]
        usual = context.lexicons.get("product_columns")
        column = next((name for name in findings.fields if name_key(name) in usual), None)
        if product_column:
            names = list(findings.fields)
            column = find_column(product_column, names, "the results", "--product-column")
        cells = findings.fields[column] if column else [""] * findings.size
        self.products = set(cells) - {""}
        said = [(review, *one) for review in findings.comparisons for one in self._said(review)]
        self._known = {fold(m.name) for _, _, pair in said for m in pair if m.named}
        self._known.update(map(fold, self.products))
        found = [self._contest(cells[one[0]] or REVIEWED, *one) for one in said]
        self._contests = self._of_products([contest for contest in found if contest])

    def _said(self, review: int) -> Iterator[tuple[Record, tuple[Mention, Mention]]]:
        """A review's comparisons with a rival, each once."""
        text, seen = self._findings.texts[review], set()
        for item in self._findings.comparisons[review]:
            with checking({"id": self._findings.ids[review]}):
                sided = item["direction"] != "different" and item["type"] != "superlative"
                if not (item["object"] and sided and self._is_rival(text, item)):
                    continue
                read = self._names.read
                mentions = read(text, item["subject"]), read(text, item["object"])
                said = mentions, item["direction"], self._feature(item)
            if said not in seen:
                seen.add(said)
                yield item, mentions

    def _is_rival(self, text: str, item: Record) -> bool:
        ruled = any(e["source"] == "rule" for e in item.get("evidence", ()))
        return is_rival(text, item["object"]["start"], ruled, self._lexicons)

    def _feature(self, item: Record) -> str:
        """The feature, or else the quality that is compared, if it is a particular one."""
        if item["feature"]:
            return self._term(item["feature"]["text"])
        word = self._term(item["comparing_word"]["text"].split()[-1])
        return "" if any(word in lexicon for lexicon in self._whole) else word

    def _contest(
        self, reviewed: str, review: int, item: Record, mentions: tuple[Mention, Mention]
    ) -> Contest | None:
        """A comparison with no subject is about the ``reviewed`` product."""
        subject, feature = mentions[0], self._feature(item)
        named = [mention.named or fold(mention.name) in self._known for mention in mentions]
        pair = [reviewed if mention.name == REVIEWED else mention.name for mention in mentions]
        if not named[1]:  # "than usual"
            return None
        if not named[0] and subject.named is False:  # "the price is lower than at Zed"
            pair[0], feature = reviewed, self._term(subject.name)
        winner, loser = reversed(pair) if item["direction"] == "worse" else pair
        text = self._findings.texts[review]
        start, end = excerpt(text, [span for span, _ in marks_of(item)])
        quote = " ".join(text[start:end].split())
        return Contest(winner, loser, item["direction"] == "equal", feature, quote, review, item)

    def _of_products(self, contests: list[Contest]) -> list[Contest]:
        """Those between two real names, with one spelling for each."""
        written = {name for contest in contests for name in contest[:2]}
        products = {REVIEWED, *map(fold, self.products)}
        real = self._names.real(written, self._findings.texts)
        real |= {name for name in written if fold(name) in products}
        contests = [contest for contest in contests if real.issuperset(contest[:2])]
        usual = merge_spellings(name for contest in contests for name in contest[:2])
        merged = (c._replace(winner=usual[c.winner], loser=usual[c.loser]) for c in contests)
        return [contest for contest in merged if contest.winner != contest.loser]

    def contests(self, reviews: Numbers) -> list[Contest]:
        """Those in some of the reviews."""
        chosen = set(reviews.tolist())
        return [contest for contest in self._contests if contest.review in chosen]


def preference_graph(contests: Iterable[Contest]) -> nx.DiGraph:
    """An edge leads from the loser to the winner, and counts ``wins`` and ``ties``."""
    import networkx as nx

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


def _ranking(contests: list[Contest], listed: set[str], feature: str | None = None) -> list[Row]:
    if not listed:
        return []
    chances = strengths(preference_graph(contests))
    sides: dict[str, dict[str, list[Contest]]] = defaultdict(lambda: defaultdict(list))
    for contest in contests:
        sides[contest.winner]["ties" if contest.tie else "wins"].append(contest)
        sides[contest.loser]["ties" if contest.tie else "losses"].append(contest)
    order, rows = sorted(listed & set(chances), key=lambda n: (-round(chances[n], 3), n)), []
    for rank, name in enumerate(order, 1):
        results = {kind: sides[name][kind] for kind in ("wins", "losses", "ties")}
        row: Row = {"product": name, **({"feature": feature} if feature else {}), "rank": rank}
        row |= {"strength": round(chances[name], 3)} | {k: len(v) for k, v in results.items()}
        row["quote"] = max(results.values(), key=len)[0].quote
        rows.append(row | {"reviews": len({c.review for some in results.values() for c in some})})
    return rows


def listed_products(contests: list[Contest], least: int | None = None) -> set[str]:
    """Those compared in at ``least`` so many reviews: by default 1 in 200, from 3 to 10."""
    counts = Counter(name for name, _ in {(n, c.review) for c in contests for n in c[:2]})
    least = least or max(FEWEST_REVIEWS, min(len(contests) // 200, 10))
    listed = {name for name, count in counts.items() if count >= least}
    return listed if listed - {REVIEWED} else set()


def ranking_sections(contests: list[Contest], least: int | None = None) -> list[Section]:
    """The rankings, overall and by feature."""
    listed = listed_products(contests, least)
    by_feature: dict[str, list[Contest]] = defaultdict(list)
    for contest in contests:
        if contest.feature and (listed - {REVIEWED}).intersection(contest[:2]):
            by_feature[contest.feature].append(contest)
    features = sorted(by_feature, key=lambda feature: (-len(by_feature[feature]), feature))
    each = [row for feature in features for row in _ranking(by_feature[feature], listed, feature)]
    return [
        Section("products", "Which product wins", _ranking(contests, listed)),
        Section("features", "Which product wins, by feature", each),
    ]
