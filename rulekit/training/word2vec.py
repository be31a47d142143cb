"""Training and reading word vectors, with gensim."""

import zlib
from collections.abc import Sequence
from pathlib import Path

from gensim.models import KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors

from rulekit.disk.paths import format_of
from rulekit.disk.text import open_bytes
from rulekit.encoding.table import WordTable, word_key
from rulekit.errors import RulekitError

_FASTTEXT = (793712314).to_bytes(4, "little")
_MOST_WORDS = 200_000
_WORDS_TO_SEE = 12_000_000


def train_vectors(
    sentences: Sequence[Sequence[str]], *, skip_gram: bool = True, window: int = 5, width: int = 100
) -> WordTable:
    """A small corpus gets more passes. One thread, so that the same text gives the same vectors."""
    count = sum(map(len, sentences))
    model = Word2Vec(
        vector_size=width,
        window=window,
        min_count=2 if count > 20_000 else 1,
        max_final_vocab=_MOST_WORDS,
        sg=int(skip_gram),
        sample=2e-4 if count > 20_000 else 0,
        workers=1,
        epochs=max(3, min(_WORDS_TO_SEE // max(count, 1), 20)),
    )
    model.build_vocab(sentences)
    if not len(model.wv):
        raise RulekitError("the training text has no words.")
    model.train(sentences, total_examples=len(sentences), epochs=model.epochs)
    return WordTable.of(model.wv.index_to_key, model.wv.vectors)


def read_vectors(file: Path) -> WordTable:
    """The first 200,000 words of a word2vec or fastText file, binary (``.bin``) or text."""
    with open_bytes(file) as stream:
        start = stream.readline(200)
    try:
        if start.startswith(_FASTTEXT):
            read = load_facebook_vectors(str(file))
        else:
            read = KeyedVectors.load_word2vec_format(
                file,
                binary=format_of(file) == ".bin",
                no_header=len(start.split()) != 2,
                limit=_MOST_WORDS,
                unicode_errors="replace",
            )
    except (ValueError, EOFError, IndexError, TypeError, zlib.error) as error:
        raise RulekitError(f"{file} is not a word2vec or fastText file: {error}") from error
    # Such files list frequent words first, so the usual spelling of a word wins.
    first: dict[str, int] = {}
    for row, word in enumerate(read.index_to_key[:_MOST_WORDS]):
        if word:
            first.setdefault(word_key(word), row)
    return WordTable.of(first, read.vectors[list(first.values())])
