"""What goes into a pipeline, and the record that comes out."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rulekit.graph import Evidence, Graph, Link, Polarity, Span
from rulekit.opinions.layers import OPINIONS, SENTIMENT


@dataclass
class Review:
    """One input row. With a ``graph`` it is not parsed again; with an ``error`` not processed.

    ``layers`` names those of the graph's layers that need not be made again.
    ``aspects`` are character ranges whose polarity is wanted whether or not they would be found.
    """

    text: str
    id: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    graph: Graph | None = None
    error: str | None = None
    layers: frozenset[str] = frozenset()
    aspects: Sequence[tuple[int, int]] = ()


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
    """What was said of what. ``score`` runs from -1 to 1, and ``polarity`` is after negation."""

    aspect: Phrase | None
    opinion: Phrase | None
    polarity: Polarity
    score: float
    negated: bool
    confidence: float
    evidence: tuple[Evidence, ...]

    @classmethod
    def of(cls, graph: Graph, link: Link) -> Opinion:
        aspect, opinion = (Phrase.of(graph, s) if s else None for s in (link.aspect, link.opinion))
        polarity = link.polarity or "neutral"
        return cls(
            aspect, opinion, polarity, link.score, link.negated, link.confidence, link.evidence
        )


@dataclass(frozen=True)
class Sentiment:
    """The review as a whole."""

    label: str = "neutral"
    score: float = 0.0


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
    comparisons: list[Any] = field(default_factory=list)
    sentiment: Sentiment = Sentiment()
    language: str | None = None
    error: str | None = None
    conllu: str | None = field(default=None, repr=False)
    graph: Graph | None = field(default=None, repr=False, compare=False)

    def fill(self, graph: Graph) -> None:
        """Take the findings from a graph that has been through the stages."""
        self.graph = graph
        self.opinions = [Opinion.of(graph, link) for link in graph.links.get(OPINIONS, ())]
        if label := graph.labels.get(SENTIMENT):
            self.sentiment = Sentiment(label.value, label.score)

    def to_dict(self) -> dict[str, Any]:
        """The record as JSON values."""
        opinions = [
            vars(opinion)
            | {
                "aspect": opinion.aspect and dict(vars(opinion.aspect)),
                "opinion": opinion.opinion and dict(vars(opinion.opinion)),
                "evidence": [item._asdict() for item in opinion.evidence],
            }
            for opinion in self.opinions
        ]
        optional = {"language": self.language, "error": self.error, "conllu": self.conllu}
        return {
            "id": self.id,
            "text": self.text,
            "fields": self.fields,
            "opinions": opinions,
            "comparisons": self.comparisons,
            "sentiment": dict(vars(self.sentiment)),
        } | {name: value for name, value in optional.items() if value is not None}

    def to_json(self) -> bytes:
        """The record as one line of JSON Lines."""
        line = json.dumps(self.to_dict(), ensure_ascii=False, default=str)
        # Half an emoji has no UTF-8 form; its backslash escape is also its JSON escape.
        return line.encode(errors="backslashreplace") + b"\n"

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Result:
        """The reverse of ``to_dict``."""
        opinions = [
            Opinion(
                item["aspect"] and Phrase(**item["aspect"]),
                item["opinion"] and Phrase(**item["opinion"]),
                item["polarity"],
                item["score"],
                item["negated"],
                item["confidence"],
                tuple(Evidence(**evidence) for evidence in item["evidence"]),
            )
            for item in record["opinions"]
        ]
        return cls(
            **{**record, "opinions": opinions, "sentiment": Sentiment(**record["sentiment"])}
        )
