"""The texts that the teacher labels for the student."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path

from corpora import FOR_FUSION, Corpora
from more_feedback import respaced, rows_of

from rulekit.gold import Labelled
from rulekit.gold.pooling import without
from rulekit.pipeline.loading import make_context

WORDS_A_DOMAIN, WORDS_A_SHOP_DOMAIN, WORDS_A_REVIEW = 210_000, 75_000, 160
IN_SENTENCES = 0.15
"""The share of reviews whose sentences are taught one by one, as the shortest reviews come."""
RARE, SENTENCES_A_CUE, LONGEST_SENTENCE = 6, 400, 28
_TURNING = (
    "negators negating_verbs negation_passing_verbs wishing_verbs hoping_words exception_markers "
    "excess enough_words lessening_words spending_verbs mending_verbs"
).split()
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
        return self._fresh(_rare(self.reviews, self._rest))

    def turning_sentences(self) -> list[str]:
        """As many sentences for each word that can turn a sign, since most of those are rare."""
        lexicons = make_context().lexicons
        terms = sorted({term for name in _TURNING for term in lexicons.get(name).terms()})
        cue = re.compile(rf"\b({'|'.join(map(re.escape, terms))}|than|[a-z]{{3,}}ier)(?:s|e?d)?\b")
        taken, chosen = Counter[str](), []
        for sentence in _sentences(random.Random(1).sample(self._rest, len(self._rest))):
            cues = cue.findall(sentence.lower())
            if any(taken[term] < SENTENCES_A_CUE for term in cues):
                taken.update(cues)
                chosen.append(sentence)
        return self._fresh(chosen)

    def _fresh(self, sentences: Iterable[str]) -> list[str]:
        chosen = (Labelled(text, (), "unlabelled") for text in sentences)
        texts = [sentence.text for sentence in without(chosen, self._apart)]
        return random.Random(1).sample(texts, len(texts))


def _sentences(texts: Sequence[str]) -> Iterator[str]:
    every = chain.from_iterable(map(_SENTENCE_END.split, texts))
    return (sentence for sentence in every if len(sentence.split()) <= LONGEST_SENTENCE)


def _rare(taught: Sequence[str], others: Sequence[str]) -> Iterator[str]:
    seen, spare = (Counter(_WORD.findall(" ".join(texts).lower())) for texts in (taught, others))
    for sentence in _sentences(others):
        words = _WORD.findall(sentence.lower())
        # A word that occurs once or twice is mostly a slip or a name.
        if any(seen[w] < RARE and spare[w] > 2 for w in words):
            seen.update(words)
            yield sentence
