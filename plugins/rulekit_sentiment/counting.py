"""Fitting the voters that count features: naive Bayes, the MLP and maximum entropy."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize

from rulekit.api.models import Linear, Model
from rulekit.api.regression import fit_bag, indicator_matrix, vocabulary
from rulekit.api.word2vec import train_vectors
from rulekit_sentiment.text import cluster_features, gram_features

Texts = Sequence[list[str]]
_MLP_STEPS = 250


def fit_bayes(texts: Texts, labels: Sequence[int], names: list[str], model: Model) -> None:
    table = train_vectors(texts)
    clustering = MiniBatchKMeans(max(len(table.rows) // 20, 1), random_state=0, n_init=1)
    found = clustering.fit_predict(normalize(table.vectors[1:])).tolist()
    clusters = dict(zip(table.rows, found, strict=True))
    features = [cluster_features(words, clusters) for words in texts]
    rows = vocabulary(features, least=1)
    fitted = MultinomialNB(alpha=0.7).fit(indicator_matrix(features, rows), labels)
    logs = fitted.feature_log_prob_.T
    nothing = np.zeros((0, len(names)), np.float32)
    # Bayes counts related features as if apart, and halving its logits takes that certainty back.
    weights = (logs - logs.mean(1, keepdims=True)) / 2
    Linear(names, rows, weights, nothing, fitted.class_log_prior_).save(model, "bayes")
    model.write_json("clusters.json", clusters)


def fit_perceptrons(texts: Texts, labels: Sequence[int], model: Model) -> None:
    """The MLP and maximum entropy, on one bag of n-grams."""
    bag, inputs = fit_bag(texts, gram_features)
    bag.save(model)
    batch = min(max(len(texts) // 40, 8), 200, len(texts))
    epochs = max(_MLP_STEPS * batch // len(texts), 2)
    mlp = MLPClassifier((64,), batch_size=batch, max_iter=epochs, random_state=0)
    maxent = LogisticRegression(C=4)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mlp.fit(inputs, labels)
        maxent.fit(inputs, labels)
    _save_layers(model, "mlp", mlp.coefs_, mlp.intercepts_)
    _save_layers(model, "maxent", [maxent.coef_.T], [maxent.intercept_])


def _save_layers(model: Model, name: str, weights: list[Any], biases: list[Any]) -> None:
    if len(biases[-1]) == 1:  # with two labels scikit-learn scores only the second
        weights[-1], biases[-1] = np.pad(weights[-1], ((0, 0), (1, 0))), np.pad(biases[-1], (1, 0))
    arrays = {f"weights {layer}": array for layer, array in enumerate(weights)}
    model.write_arrays(
        name, arrays | {f"bias {layer}": array for layer, array in enumerate(biases)}
    )
