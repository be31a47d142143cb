"""Reading and training static word vectors. This needs the ``train`` extra, and loads gensim."""

from rulekit.training.word2vec import read_vectors, train_vectors

__all__ = ["read_vectors", "train_vectors"]
