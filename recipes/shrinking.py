"""Making a multilingual encoder's word embeddings small enough to ship: 384 MB become 17."""

import json
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import regex
import torch
import wordfreq
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from tokenizers import Tokenizer
from torch import Tensor, nn

from rulekit.encoding.pieces import Pieces
from rulekit.training.encoders import TunedEncoder

PIECES = 122_000
_WHOLE = 2_500
"""The commonest pieces have a few huge values, which no entry of the codebook comes near."""
_VALUES_A_BYTE = 3
_SCRIPTS = "Latin Cyrillic Arabic Devanagari Hangul Greek Hebrew Armenian Georgian Gujarati Myanmar"
_KNOWN = regex.compile(
    r"[\P{L}\p{Common}" + "".join(rf"\p{{{script}}}" for script in _SCRIPTS.split()) + "]+"
)
# These pieces span several of a frequency list's words, so such a list says nothing of them.
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]")


class CodedEmbedding(nn.Module):
    """A row is a scale and a byte for every few values, which names an entry of one codebook."""

    mean: Tensor
    scales: Tensor
    book: Tensor
    codes: Tensor
    whole: Tensor

    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        mean = rows.mean(0)
        scales = (rows - mean).std(1, keepdim=True)
        parts = ((rows - mean) / scales).reshape(-1, _VALUES_A_BYTE).numpy()
        clusters = KMeans(256, n_init=1, max_iter=60, random_state=1).fit(parts[::101])
        codes = torch.from_numpy(clusters.predict(parts).astype(np.uint8)).reshape(len(rows), -1)
        book = torch.from_numpy(clusters.cluster_centers_)
        stored = {"mean": mean, "scales": scales, "book": book, "codes": codes}
        for name, value in (*stored.items(), ("whole", rows[:_WHOLE].clone())):
            self.register_buffer(name, value)

    def forward(self, pieces: Tensor) -> Tensor:
        coded = self.book[self.codes[pieces].long()].flatten(-2) * self.scales[pieces] + self.mean
        common = pieces < _WHOLE
        return torch.where(common[..., None], self.whole[pieces * common], coded)


def shrink(
    encoder: TunedEncoder, texts: Iterable[str], first: Collection[str], others: Collection[str]
) -> None:
    """Keep the pieces of the texts, and those that some languages use most, and code them.

    The ``first`` languages count for more. A word whose piece is dropped falls into shorter ones.
    """
    tokenizer = encoder.pieces.tokenizer
    stored = json.loads(tokenizer.to_str())
    vocabulary = stored["model"]["vocab"][:-1]  # the last is the mask, which only pre-training used
    worth = _worth(vocabulary)
    for text in texts:
        worth[tokenizer.encode(f" {text}").ids] = 1
    for lang in sorted({*first, *others} & set(wordfreq.available_languages())):
        weight, words = (30, 60_000) if lang in first else (1, 12_000)
        worth += weight * _use(tokenizer, lang, words)[: len(worth)]
    kept = np.sort(np.argsort(-worth, kind="stable")[:PIECES]).tolist()
    stored["model"]["vocab"] = [[vocabulary[i][0], round(vocabulary[i][1], 3)] for i in kept]
    stored["added_tokens"].pop()
    encoder.pieces = Pieces(Tokenizer.from_str(json.dumps(stored)))
    rows = encoder.body.get_input_embeddings().weight.detach()[kept]
    encoder.body.set_input_embeddings(CodedEmbedding(rows))


def _worth(vocabulary: Sequence[tuple[str, float]]) -> NDArray[np.float64]:
    """The tokenizer's own frequencies, which are all there is for a language without a list."""

    def worth(piece: str, score: float) -> float:
        known = bool(_KNOWN.fullmatch(piece))
        return (
            1 if _UNSPACED.search(piece) or (known and len(piece) == 1) else known * np.exp(score)
        )

    return np.array([40 * worth(*entry) for entry in vocabulary])


def _use(tokenizer: Tokenizer, lang: str, count: int) -> NDArray[np.float64]:
    """How often each piece occurs in a language, for each word of text."""
    use = np.zeros(tokenizer.get_vocab_size())
    frequencies = wordfreq.get_frequency_dict(lang, "small")
    for word in wordfreq.top_n_list(lang, count, "small"):
        capitals = 0.5 if lang == "de" else 0.1
        for form, share in {word.capitalize(): capitals, word: 1}.items():
            ids = tokenizer.encode(f" {form}", add_special_tokens=False).ids
            use[ids] += share * frequencies[word]
    return use
