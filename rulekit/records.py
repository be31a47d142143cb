"""What goes into a pipeline, and the record that comes out."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rulekit.errors import RulekitError
from rulekit.graph import (
    ComparisonType,
    Direction,
    Evidence,
    Field,
    Graph,
    Kind,
    Link,
    Polarity,
    Rating,
    Ratings,
    Relation,
    Span,
)
from rulekit.graph.fields import FINDING_KEYS, REVIEW_KEYS
from rulekit.opinions.layers import CLASSIFIED, COMPARISONS, OPINIONS, SENTIMENT

_COMPARED = ("subject", "object", "feature", "comparing_word", "preferred")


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
        start, end = graph.start[span.start], graph.end[span.stop - 1]
        return cls(graph.text[start:end], start, end)


@dataclass(frozen=True)
class Opinion:
    """What was said of what.

    ``score`` runs from -1 to 1, and ``polarity`` is after negation. ``other`` marks an opinion of a
    rival, and ``column`` names the column of the input that holds the words. ``extra`` has the
    fields that plugins and rules add.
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
    extra: dict[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, graph: Graph, link: Link, columns: Sequence[Column] = ()) -> Opinion:
        aspect = Phrase.of(graph, link.aspect) if link.aspect else None
        opinion = Phrase.of(graph, link.opinion) if link.opinion else None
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
            dict(link.extra),
        )


def _plain_kind(opinion: object) -> Kind:
    return "judgement" if opinion else "mention"


def _column_of(phrase: Phrase | None, columns: Sequence[Column]) -> str | None:
    for column in columns:
        if phrase and column.start <= phrase.start < column.end:
            return column.name
    return None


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


def _plain(finding: Opinion | Comparison, phrases: Iterable[str]) -> dict[str, Any]:
    values = vars(finding).copy()
    for name in phrases:
        if phrase := values[name]:
            values[name] = {"text": phrase.text, "start": phrase.start, "end": phrase.end}
    values["evidence"] = [{"source": source, "name": name} for source, name in finding.evidence]
    values.update(values.pop("extra", ()))
    return values


def extra_of(item: Mapping[str, Any]) -> dict[str, Any]:
    """The fields that plugins and rules added to a record, or to one of its opinions, as JSON."""
    own = REVIEW_KEYS if "opinions" in item else FINDING_KEYS
    return {name: value for name, value in item.items() if name not in own}


def _opinion(item: Mapping[str, Any]) -> Opinion:
    own = {name: value for name, value in item.items() if name in FINDING_KEYS}
    return Opinion(**{"kind": _plain_kind(item["opinion"]), **_typed(own)}, extra=extra_of(item))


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
    writers that ask for it. ``fields`` has the input's kept columns, and ``extra`` the fields that
    plugins add to the review.
    """

    id: str
    text: str
    fields: dict[str, Any] = field(default_factory=dict)
    opinions: list[Opinion] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    sentiment: Sentiment = Sentiment()
    extra: dict[str, Any] = field(default_factory=dict)
    language: str | None = None
    error: str | None = None
    conllu: str | None = field(default=None, repr=False)
    graph: Graph | None = field(default=None, repr=False, compare=False)
    columns: list[Column] = field(default_factory=list)

    @property
    def ratings(self) -> Ratings | None:
        """The field ``ratings`` as an object, if a model of ratings was in the run."""
        if not (ratings := self.extra.get("ratings")):
            return None
        aspects = {name: Rating(**rating) for name, rating in ratings["aspects"].items()}
        return Ratings(ratings["overall"], aspects)

    def fill(self, graph: Graph, fields: Collection[Field] = ()) -> None:
        """Take the findings, and the values of the fields, from a graph that is complete."""
        links, relations = graph.links.get(OPINIONS, ()), graph.relations.get(COMPARISONS, ())
        opinions = [Opinion.of(graph, link, self.columns) for link in links]
        self.extra = _add_fields(graph, opinions, fields)
        self.graph, self.opinions = graph, opinions
        self.comparisons = [Comparison.of(graph, relation, self.columns) for relation in relations]
        if label := graph.labels.get(CLASSIFIED) or graph.labels.get(SENTIMENT):
            self.sentiment = Sentiment(label.value, label.score, label.confidence)

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON values."""
        optional = {
            "columns": [dict(vars(column)) for column in self.columns] or None,
            **self.extra,
            "language": self.language,
            "error": self.error,
            "conllu": self.conllu,
        }
        return {
            "id": self.id,
            "text": self.text,
            "fields": self.fields,
            "opinions": [_plain(opinion, ("aspect", "opinion")) for opinion in self.opinions],
            "comparisons": [_plain(comparison, _COMPARED) for comparison in self.comparisons],
            "sentiment": {k: v for k, v in vars(self.sentiment).items() if v is not None},
        } | {name: value for name, value in optional.items() if value is not None}

    def to_json(self) -> bytes:
        """The record as one line of JSON Lines."""
        line = json.dumps(self.to_dict(), ensure_ascii=False, default=str)
        # Half an emoji has no UTF-8 form; its backslash escape is also its JSON escape.
        return line.encode(errors="backslashreplace") + b"\n"

    def _repr_html_(self) -> str:
        from rulekit.display.notebook import as_html

        return as_html(self.to_dict())

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Result:
        """The reverse of ``to_dict``."""
        typed: dict[str, Any] = {
            "opinions": list(map(_opinion, record["opinions"])),
            "columns": [Column(**column) for column in record.get("columns", ())],
            "comparisons": [Comparison(**_typed(item)) for item in record["comparisons"]],
            "sentiment": Sentiment(**record["sentiment"]),
        }
        own = {name: value for name, value in record.items() if name in REVIEW_KEYS}
        return cls(**own | typed, extra=extra_of(record))


def _add_fields(
    graph: Graph, opinions: Sequence[Opinion], fields: Collection[Field]
) -> dict[str, Any]:
    """Give each opinion the checked values of its fields, and return those of the review."""
    of_review: dict[str, Any] = {}
    given = [dict(opinion.extra) for opinion in opinions]
    for opinion in opinions:
        opinion.extra.clear()
    for declared in fields:
        name, values = declared.name, graph.values.get(declared.name)
        if declared.of == "review":
            of_review |= {} if values is None else {name: declared.checked(values)}
            continue
        if values is None:
            values = [None] * len(opinions)
        if not isinstance(values, list) or len(values) != len(opinions):
            raise RulekitError(f"the field '{name}' needs a list with a value for each finding")
        for opinion, carried, written in zip(opinions, given, values, strict=True):
            # What a candidate carries may be from the user's rule, which outranks a model.
            if (value := carried.pop(name, written)) is not None:
                opinion.extra[name] = declared.checked(value)
    for name in (name for carried in given for name in carried):
        raise RulekitError(f"a candidate has the field '{name}', which no stage declares")
    return of_review
