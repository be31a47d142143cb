"""Pooling corpora that share sentences."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rulekit.files.labels import Gold, Labelled, Offsets, fingerprint

_TELLING_WORDS = 5
"""Shorter sentences recur by chance."""


def without(reviews: Iterable[Labelled], others: Iterable[Labelled]) -> list[Labelled]:
    """The reviews that share neither their text nor a longer sentence with any of the others.

    Texts are compared on their letters and digits, so tokenisation and case do not hide a repeat.
    """
    banned = {mark for review in others for mark in _marks(review.text)}
    return [review for review in reviews if banned.isdisjoint(_marks(review.text))]


def _marks(text: str) -> list[str]:
    sentences = (s for s in re.split(r"[.!?\n]+", text) if len(s.split()) >= _TELLING_WORDS)
    return [fingerprint(part) for part in (text, *sentences)]


def merge_repeats(reviews: Iterable[Labelled]) -> list[Labelled]:
    """Keep each text once: with its first opinion labels, and aspects that only others name."""
    groups: dict[str, list[Labelled]] = {}
    for review in reviews:
        groups.setdefault(fingerprint(review.text) or review.text, []).append(review)
    merged = []
    for group in groups.values():
        main = next((review for review in group if review.has_opinions), group[0])
        other = next((review for review in group if not review.has_opinions), main)
        if other is not main:
            # Corpora of aspects keep the text as typed, where the others are tokenised.
            labels = [_move(label, main.text, other.text) for label in main.labels]
            named = [label.aspect for label in labels if label.aspect]
            labels += [
                g for g in other.labels if g.aspect and not any(map(g.aspect.overlaps, named))
            ]
            main = replace(main, text=other.text, labels=tuple(labels))
        merged.append(main)
    return merged


def _move(label: Gold, source: str, target: str) -> Gold:
    """Carry a label to another tokenisation of its text, by counting letters and digits."""
    places = [at for at, character in enumerate(target) if character.isalnum()]

    def move(span: Offsets | None) -> Offsets | None:
        if span is None:
            return None
        first, stop = (len(fingerprint(source[:offset])) for offset in span)
        return Offsets(places[first], places[stop - 1] + 1) if stop > first else None

    return label._replace(aspect=move(label.aspect), opinion=move(label.opinion))
