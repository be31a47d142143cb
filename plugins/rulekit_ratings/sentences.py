"""Levels 2 and 3: a review's sentences as vectors, each with its context."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulekit import Pipeline, Review
from rulekit.api.layers import OPINIONS
from rulekit.api.models import Floats, WordTable, word_key
from rulekit.api.text import ngrams
from rulekit.graph import POLARITIES, Graph
from rulekit_ratings.findings import Finding, Topics, finding_of, phrases_ending, shares_of

GENERAL = "general"
"""The aspect of sentences that mention no other."""
MOST_SENTENCES = 200
_ARGUMENTS = ("nsubj", "obj", "obl", "nmod", "root")


class Sentences(NamedTuple):
    """What the model needs of a graph. ``related`` says which sentences are each one's context."""

    words: list[list[str]]
    terms: list[list[str]]
    related: Floats
    follows: list[bool]
    opinions: Floats
    encoded: NDArray[np.float16]
    aspects: list[str]
    findings: list[Finding]


def sentences_of(graph: Graph, layer: str | None) -> Sentences:
    """Sentences are related if they share a noun as an argument, or if one goes on with "it"."""
    sentences = graph.sentences[:MOST_SENTENCES]
    numbers = {sentence: number for number, sentence in enumerate(sentences)}
    related = np.zeros((len(sentences), len(sentences)), np.float32)
    sharing: dict[str, list[int]] = {}
    follows = [False] * len(sentences)
    for number, sentence in enumerate(sentences):
        for word in sentence:
            if graph.upos[word] in ("NOUN", "PROPN") and graph.relation(word) in _ARGUMENTS:
                sharing.setdefault(graph.term[word], []).append(number)
            elif number and graph.relation(word) == "nsubj" and "Person=3" in graph.feats[word]:
                follows[number] |= graph.deprel[graph.head[word]] == "root"
        related[number, number - 1] = follows[number]
    for group in sharing.values():
        related[np.ix_(group, group)] = 1
    np.fill_diagonal(related, 0)
    opinions = np.zeros((len(sentences), len(POLARITIES) + 1), np.float32)
    links, findings = graph.links.get(OPINIONS, ()), []
    for link in links:
        if (at := numbers.get(graph.sentence_of[link.order()[0]])) is not None:
            opinions[at, [POLARITIES.index(link.polarity or "neutral"), -1]] += (
                link.confidence,
                link.score,
            )
            if link.polarity in ("positive", "negative") and not link.other:
                findings.append(finding_of(graph, link, at))
    vectors = graph.vectors[layer].values if layer else np.zeros((len(graph), 0), np.float32)
    encoded = np.array([vectors[s.start : s.stop].mean(0) for s in sentences], np.float16)
    return Sentences(
        [[word_key(graph.form[word]) for word in sentence] for sentence in sentences],
        [graph.term[sentence.start : sentence.stop] for sentence in sentences],
        related,
        follows,
        opinions,
        encoded,
        [graph.text_of(link.aspect) for link in links if link.aspect],
        findings,
    )


def sentences_in(
    layer: str | None, pipeline: Pipeline, batch: Sequence[Review]
) -> list[Sentences | None]:
    """The same for a batch; none for a review that has no words or was not processed."""
    graphs = (result.graph for result in pipeline.process(batch))
    return [sentences_of(graph, layer) if graph else None for graph in graphs]


def sentence_rows(review: Sentences, table: WordTable) -> Floats:
    """Each sentence's sum of tanh over word pairs, its context's, and the graph's facts."""
    composed = []
    for words in review.words:
        vectors = table.lookup(["", *words, ""])
        composed.append(np.tanh(vectors[:-1] + vectors[1:]).sum(0) / len(words) ** 0.5 / 2)
    own = np.hstack([composed, np.tanh(review.opinions) * 2])
    context = review.related @ own / np.maximum(review.related.sum(1, keepdims=True), 1)
    place = np.linspace(0, 1, len(own))[:, None]
    where = np.hstack([place, place == 0, place == 1])
    return np.hstack([own, context / 2, review.encoded, where], dtype=np.float32)


def _named(review: Sentences, aspects: Mapping[str, int], count: int) -> Floats:
    found = np.zeros((count, len(review.words)), np.float32)
    for number, (words, terms) in enumerate(zip(review.words, review.terms, strict=True)):
        for last in range(len(words)):
            phrases = phrases_ending(words, terms, last)
            if (phrase := next((p for p in phrases if p in aspects), None)) is not None:
                found[aspects[phrase], number] = 1
        if not found[:, number].any():
            found[:, number] = found[:, number - 1] if review.follows[number] else np.eye(count)[-1]
    return found


def evidence(
    review: Sentences, aspects: Mapping[str, int], topics: Topics | None, count: int
) -> tuple[Floats, Floats]:
    """Which sentences speak of which of ``count`` aspects, and each one's praise and blame.

    The last aspect is ``GENERAL``. A model without ``topics`` was trained to give an aspect all
    the opinions in its sentences.
    """
    mentioned = _named(review, aspects, count)
    if topics is None:
        return mentioned, mentioned @ review.opinions[:, :2]
    votes = np.zeros((count, 2), np.float32)
    for finding in review.findings:
        shares, counted = shares_of(finding, aspects, topics, count)
        votes[:, finding.side] += finding.confidence * counted
        if shares[:-1].any():
            mentioned[shares > 0, finding.sentence], mentioned[-1, finding.sentence] = 1, 0
    return mentioned, votes


def grams(review: Sentences) -> set[str]:
    """The review's words and pairs of words, and which topics it praises and blames."""
    said = {f"{finding.topic}:{finding.side}" for finding in review.findings}
    return said | {gram for words in review.words for gram in ngrams(words, 2)}
