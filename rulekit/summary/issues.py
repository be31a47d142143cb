"""Findings that say the same thing, as one issue."""

from collections import Counter
from collections.abc import Collection as Among
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from rulekit.graph import KINDS
from rulekit.linear import Floats
from rulekit.summary.collection import NEITHER, Collection, Numbers, chunks, partition
from rulekit.summary.meanings import Meanings, unit
from rulekit.summary.naming import Namer

_ALIKE = 0.46
"""The least mean likeness of two findings of one issue."""
_TWINS = 0.86
"""The likeness at which two issues are one, even if their topics differ."""
_SENTENCE, _VERDICT = 0.25, 0.25
"""The weights of a finding's sentence, and of an opinion like "awful" or "please add"."""
_MOST_CLUSTERED, _FEW_REVIEWS = 2000, 60


@dataclass(frozen=True)
class Issue:
    """``side`` is a place in ``SIDES``, and ``topic`` in the collection's ``topics``."""

    name: str
    side: int
    topic: int


class _Cluster(NamedTuple):
    members: Numbers
    total: Floats


class Issues:
    """For each finding, ``of`` is its place in ``all`` or -1, and ``fit`` how typical it is."""

    def __init__(
        self,
        findings: Collection,
        meanings: Meanings,
        namer: Namer,
        *,
        verdicts: Numbers,
        wholes: Among[str],
        across_topics: bool,
    ) -> None:
        """``verdicts`` marks findings on the whole, and ``wholes`` are the terms that name it."""
        self._findings, self._meanings, self._wholes = findings, meanings, wholes
        self.all: list[Issue] = []
        self.of = np.full(len(findings.review), -1)
        self.fit = np.zeros(len(findings.review), np.float32)
        self._first = findings.original == np.arange(findings.size)
        self._weights = _aspect_weights(findings, wholes)
        fewest = 1 if self._first.sum() < _FEW_REVIEWS else 2
        open_ = ~verdicts & (findings.other == 0)
        # An aspect alone names no fault, but a model that finds only aspects gives nothing else.
        if (mentions := findings.kind == KINDS.index("mention")).sum() < len(mentions) / 2:
            open_ &= ~mentions
        for side in range(NEITHER):
            topics = np.where(open_ & (findings.side == side), findings.topic, -1)
            clusters = [
                cluster
                for members in partition(topics, len(findings.topics))
                for cluster in self._clusters(self._telling(members))
            ]
            named: dict[tuple[str, int], list[Numbers]] = {}
            for members, total in self._without_twins(clusters, across_topics):
                if len(set(findings.original[findings.review[members]].tolist())) >= fewest:
                    name = namer.name(
                        np.random.default_rng(1).permutation(members), unit(total), side
                    )
                    apart = 0 if across_topics else findings.topic[members[0]]
                    named.setdefault((name, apart), []).append(members)
            for (name, _), parts in named.items():
                self.of[members := np.concatenate(parts)] = len(self.all)
                topic = Counter(findings.topic[members].tolist()).most_common(1)[0][0]
                self.all.append(Issue(name, side, topic))

    def _telling(self, members: Numbers) -> Numbers:
        """Without those that say no more than "annoying" or "terrible app"."""
        particular = self._meanings.particular
        keep = [
            bool(particular(opinion) or (aspect not in self._wholes and particular(aspect)))
            for part in chunks(members)
            for aspect, opinion, _ in self._findings.said(part)
        ]
        return members[np.array(keep, bool)]

    def _vectors(self, members: Numbers) -> Floats:
        aspects, opinions, sentences = zip(*self._findings.said(members), strict=True)
        of_texts = self._meanings.of_texts
        telling = [[1 if self._meanings.particular(words) else _VERDICT] for words in opinions]
        vectors = self._weights[members, None] * unit(of_texts(aspects))
        vectors = unit(vectors + np.array(telling, np.float32) * unit(of_texts(opinions)))
        if self._meanings.topics:  # only phrase vectors know which of a sentence's words matter
            vectors += _SENTENCE * unit(of_texts(sentences))
        return unit(vectors)

    def _clusters(self, members: Numbers) -> list[_Cluster]:
        """Average linkage on a sample. Then each finding goes to the nearest cluster, if near."""
        if not len(members):
            return []
        firsts = members[self._first[self._findings.review[members]]]
        sample = np.random.default_rng(1).permutation(firsts if len(firsts) else members)
        vectors = self._vectors(sample[:_MOST_CLUSTERED])
        groups = partition(labels := _linked(vectors, _ALIKE), labels.max() + 1)
        centres = unit(np.array([vectors[group].sum(0) for group in groups]))
        sizes = np.array(list(map(len, groups)))
        # A lone finding is most like itself, so it could never go over to a larger cluster.
        handicap = 0.3 / sizes.astype(np.float32)
        nearest, totals = [], np.zeros_like(centres)
        for part in chunks(members, 5000):
            likeness = (vectors := self._vectors(part)) @ centres.T
            best = (likeness - handicap).argmax(1)
            self.fit[part] = likeness[np.arange(len(part)), best]
            near = self.fit[part] >= _ALIKE**0.5
            np.add.at(totals, best[near], vectors[near])
            nearest.append(np.where(near, best, -1))
        found = zip(partition(np.concatenate(nearest), len(groups)), totals, strict=True)
        return [_Cluster(members[places], total) for places, total in found if len(places)]

    def _without_twins(self, clusters: list[_Cluster], across_topics: bool) -> list[_Cluster]:
        """From the largest down, a cluster takes in those that point the same way."""
        if not clusters:
            return []
        clusters.sort(key=lambda cluster: -len(cluster.members))
        centres = unit(np.array([cluster.total for cluster in clusters]))
        topics = self._findings.topic[[cluster.members[0] for cluster in clusters]]
        free, joined = np.ones(len(clusters), bool), []
        for number, centre in enumerate(centres):
            if free[number]:
                twins = free & (centres @ centre >= _TWINS)
                twins &= across_topics | (topics == topics[number])
                twins[number] = True
                members, totals = zip(*(clusters[at] for at in twins.nonzero()[0]), strict=True)
                joined.append(_Cluster(np.concatenate(members), np.sum(totals, 0)))
                free &= ~twins
        return joined


def _aspect_weights(findings: Collection, wholes: Among[str]) -> Floats:
    """An aspect counts as far as it goes with the finding's topic.

    "Room" comes with every topic, so "noisy room" is about the noise.
    """
    pairs = findings.term.astype(np.int64) * len(findings.topics) + findings.topic
    _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
    shares = (counts[places] + 1) / (np.bincount(findings.term)[findings.term] + 2)
    whole = np.array([term in wholes for term in findings.terms], bool)[findings.term]
    return np.where(whole, 0, 0.3 + 0.6 * shares).astype(np.float32)


def _linked(vectors: Floats, alike: float) -> Numbers:
    if len(vectors) == 1:
        return np.zeros(1, int)
    distances = squareform((1 - vectors @ vectors.T).clip(0), checks=False)
    return fcluster(linkage(distances, "average"), 1 - alike, "distance") - 1
