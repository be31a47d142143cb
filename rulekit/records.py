"""What goes into a pipeline, and the record that comes out."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from rulekit.graph import (
    ComparisonType,
    Direction,
    Evidence,
    Graph,
    Kind,
    Link,
    Polarity,
    Rating,
    Ratings,
    Relation,
    Span,
)
from rulekit.opinions.layers import CLASSIFIED, COMPARISONS, OPINIONS, RATINGS, SENTIMENT


@dataclass(frozen=True)
class Column:
    """A column of the input, which is ``text[start:end]`` of its review."""

    name: str
    start: int
    end: int


@dataclass
class Review:
    """One input row. With a ``graph`` it is not parsed again; with an ``error`` not processed.

    ``layers`` names those of the graph's layers that need not be made again.
    ``aspects`` are character ranges whose polarity is wanted whether or not they would be found.
    ``columns`` says where each of the input's columns lies in a text that was joined from them.
    """

    text: str
    id: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    graph: Graph | None = None
    error: str | None = None
    layers: frozenset[str] = frozenset()
    aspects: Sequence[tuple[int, int]] = ()
    columns: Sequence[Column] = ()


@dataclass(frozen=True)
class Phrase:
    """Part of a review: ``review[start:end] == text``."""

    text: str
    start: int
    end: int

    @classmethod
    def of(cls, graph: Graph, span: Span) -> Phrase:
        return cls(graph.text_of(span), graph.start[span.start], graph.end[span.stop - 1])


@dataclass(frozen=True)
class Opinion:
    """What was said of what.

    ``score`` runs from -1 to 1, and ``polarity`` is after negation. ``other`` marks an opinion of a
    rival, and ``column`` names the column of the input that holds the words.
    """

    aspect: Phrase | None
    opinion: Phrase | None
    polarity: Polarity
    score: float
    negated: bool
    confidence: float
    evidence: tuple[Evidence, ...]
    kind: Kind = "judgement"
    topic: str | None = None
    other: bool = False
    column: str | None = None

    @classmethod
    def of(cls, graph: Graph, link: Link, columns: Sequence[Column] = ()) -> Opinion:
        aspect, opinion = (Phrase.of(graph, s) if s else None for s in (link.aspect, link.opinion))
        polarity = link.polarity or "neutral"
        return cls(
            aspect,
            opinion,
            polarity,
            link.score,
            link.negated,
            link.confidence,
            link.evidence,
            link.kind or _plain_kind(opinion),
            link.topic,
            link.other,
            _column_of(opinion or aspect, columns),
        )


def _plain_kind(opinion: object) -> Kind:
    return "judgement" if opinion else "mention"


def _column_of(phrase: Phrase | None, columns: Sequence[Column]) -> str | None:
    return next((c.name for c in columns if phrase and c.start <= phrase.start < c.end), None)


@dataclass(frozen=True)
class Comparison:
    """What was compared with what, and on what. ``direction`` is the subject's."""

    type: ComparisonType
    subject: Phrase | None
    object: Phrase | None
    feature: Phrase | None
    comparing_word: Phrase
    direction: Direction
    preferred: Phrase | None
    confidence: float = 1.0
    evidence: tuple[Evidence, ...] = ()
    column: str | None = None

    @classmethod
    def of(cls, graph: Graph, relation: Relation, columns: Sequence[Column] = ()) -> Comparison:
        subject, other, feature, preferred = (
            Phrase.of(graph, span) if span else None
            for span in (*relation.roles(), relation.preferred)
        )
        word, direction = Phrase.of(graph, relation.word), relation.direction or "different"
        rest = relation.confidence, relation.evidence, _column_of(word, columns)
        return cls(relation.type, subject, other, feature, word, direction, preferred, *rest)


def _plain(finding: Opinion | Comparison) -> dict[str, Any]:
    values = {k: dict(vars(v)) if isinstance(v, Phrase) else v for k, v in vars(finding).items()}
    return values | {"evidence": [item._asdict() for item in finding.evidence]}


def _typed(finding: Mapping[str, Any]) -> dict[str, Any]:
    values = {k: Phrase(**v) if isinstance(v, dict) else v for k, v in finding.items()}
    return values | {"evidence": tuple(Evidence(**item) for item in finding["evidence"])}


@dataclass(frozen=True)
class Sentiment:
    """The review as a whole. A trained classifier gives its own labels, with a confidence."""

    label: str = "neutral"
    score: float = 0.0
    confidence: float | None = None


@dataclass
class Result:
    """The record of one row. ``language`` is set if the row is not in the language of the run.

    ``graph`` is there when the result was made in this process. ``conllu`` is the parse, for
    writers that ask for it.
    """

    id: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    opinions: list[Opinion] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    sentiment: Sentiment = Sentiment()
    ratings: Ratings | None = None
    language: str | None = None
    error: str | None = None
    conllu: str | None = field(default=None, repr=False)
    graph: Graph | None = field(default=None, repr=False, compare=False)
    columns: list[Column] = field(default_factory=list)

    def fill(self, graph: Graph) -> None:
        """Take the findings from a graph that has been through the stages."""
        self.graph = graph
        links, relations = graph.links.get(OPINIONS, ()), graph.relations.get(COMPARISONS, ())
        self.opinions = [Opinion.of(graph, link, self.columns) for link in links]
        self.comparisons = [Comparison.of(graph, relation, self.columns) for relation in relations]
        self.ratings = graph.ratings.get(RATINGS)
        if label := graph.labels.get(CLASSIFIED) or graph.labels.get(SENTIMENT):
            self.sentiment = Sentiment(label.value, label.score, label.confidence)

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON values."""
        optional = {
            "columns": [dict(vars(column)) for column in self.columns] or None,
            "ratings": self.ratings and asdict(self.ratings),
            "language": self.language,
            "error": self.error,
            "conllu": self.conllu,
        }
        return {
            "id": self.id,
            "text": self.text,
            "fields": self.fields,
            "opinions": list(map(_plain, self.opinions)),
            "comparisons": list(map(_plain, self.comparisons)),
            "sentiment": {k: v for k, v in vars(self.sentiment).items() if v is not None},
        } | {name: value for name, value in optional.items() if value is not None}

    def to_json(self) -> bytes:
        """The record as one line of JSON Lines."""
        line = json.dumps(self.to_dict(), ensure_ascii=False, default=str)
        # Half an emoji has no UTF-8 form; its backslash escape is also its JSON escape.
        return line.encode(errors="backslashreplace") + b"\n"

    def _repr_html_(self) -> str:
        from rulekit.summary.notebook import as_html

        return as_html(self)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Result:
        """The reverse of ``to_dict``."""
        typed: dict[str, Any] = {
            "opinions": [
                Opinion(**{"kind": _plain_kind(item["opinion"]), **_typed(item)})
                for item in record["opinions"]
            ],
            "columns": [Column(**column) for column in record.get("columns", ())],
            "comparisons": [Comparison(**_typed(item)) for item in record["comparisons"]],
            "sentiment": Sentiment(**record["sentiment"]),
        }
        if ratings := record.get("ratings"):
            aspects = {name: Rating(**rating) for name, rating in ratings["aspects"].items()}
            typed["ratings"] = Ratings(ratings["overall"], aspects)
        return cls(**{**record, **typed})
