"""The texts that the teacher labels for the student."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path

from corpora import FOR_FUSION, Corpora
from more_feedback import respaced, rows_of

from rulekit.gold import Labelled
from rulekit.gold.pooling import without

WORDS_A_DOMAIN, WORDS_A_SHOP_DOMAIN, WORDS_A_REVIEW = 210_000, 75_000, 160
IN_SENTENCES = 0.15
"""The share of reviews whose sentences are taught one by one, as the shortest reviews come."""
RARE, LONGEST_SENTENCE = 6, 30
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_WORD = re.compile(r"[a-z]+")


class Syllabus:
    """``reviews`` are the labelled ones, and as much of each domain of the unlabelled."""

    def __init__(self, data: Path, corpora: Corpora) -> None:
        chance, taken = random.Random(1), Counter[tuple[Path, str]]()
        chosen: list[Labelled] = []
        self._rest: list[str] = []
        for file in sorted(data.glob("unlabelled/*.jsonl.gz")):
            chance.shuffle(rows := rows_of(file))
            tokenised = "tokenised" in file.name
            most = WORDS_A_SHOP_DOMAIN if tokenised else WORDS_A_DOMAIN
            for row in rows:
                text = respaced(row["text"]) if tokenised else row["text"]
                if taken[file, row["domain"]] < most:
                    taken[file, row["domain"]] += min(len(text.split()), WORDS_A_REVIEW)
                    chosen.append(Labelled(text, (), file.name))
                else:
                    self._rest.append(text)
        labelled = [*corpora.without_fusion(), *(r for p in corpora.by_people for r in p.reviews)]
        self._apart = [*corpora.held, *corpora.domains(FOR_FUSION)]
        self.reviews = [review.text for review in without(labelled, self._apart)]
        for review in without(chosen, [*self._apart, *labelled]):
            sentences = _SENTENCE_END.split(review.text)
            before = accumulate((len(sentence.split()) for sentence in sentences), initial=0)
            kept = [
                s for s, count in zip(sentences, before, strict=False) if count < WORDS_A_REVIEW
            ]
            self.reviews += kept if chance.random() < IN_SENTENCES else [" ".join(kept)]
        chance.shuffle(self.reviews)

    def rare_sentences(self) -> list[str]:
        """Sentences of the other reviews, for the words that the ``reviews`` seldom have."""
        chosen = (Labelled(text, (), "unlabelled") for text in _rare(self.reviews, self._rest))
        texts = [sentence.text for sentence in without(chosen, self._apart)]
        return random.Random(1).sample(texts, len(texts))


def _rare(taught: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    seen, spare = (Counter(_WORD.findall(" ".join(texts).lower())) for texts in (taught, others))
    for sentence in chain.from_iterable(map(_SENTENCE_END.split, others)):
        words = _WORD.findall(sentence.lower())
        # A word that occurs once or twice is mostly a slip or a name.
        if len(words) <= LONGEST_SENTENCE and any(seen[w] < RARE and spare[w] > 2 for w in words):
            seen.update(words)
            yield sentence
