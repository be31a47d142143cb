"""Training the scorers' second opinion on topics, which reads MiniLM's own word embeddings."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

import rulekit
from rulekit.encoding.table import WordTable, word_key
from rulekit.gold import Labelled
from rulekit.pipeline.loading import make_context
from rulekit.training.encoders import TunedEncoder
from rulekit_bilstm.examples import extent_in
from rulekit_bilstm.gist import VIEWS, Gist, views
from rulekit_compact import BASE_ENCODER

WIDTH, HIDDEN, EPOCHS, BATCH = 64, 384, 10, 256
COMMON_WORDS = 18_000
"""So many of MiniLM's first pieces join the words of the training data, for unseen domains."""


class Network(nn.Module):
    """``narrow`` is folded into the table once it is trained."""

    def __init__(self, width: int, topics: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, WIDTH, bias=False)
        self.hidden = nn.Linear(VIEWS * WIDTH, HIDDEN)
        self.topics = nn.Linear(HIDDEN, topics)
        self.dropout = nn.Dropout(0.15)

    def forward(self, read: Tensor) -> Tensor:
        hidden = self.hidden(self.dropout(self.narrow(read).flatten(1))).relu()
        logits: Tensor = self.topics(self.dropout(hidden))
        return logits


def _table(texts: list[list[str]]) -> WordTable:
    encoder = TunedEncoder(BASE_ENCODER)
    embeddings = encoder.body.get_input_embeddings().weight.numpy()
    embeddings = (embeddings - embeddings.mean(0)) / embeddings.std()
    pieces = encoder.pieces.tokenizer.get_vocab()
    common = {w for w, at in pieces.items() if at < COMMON_WORDS and w.isascii() and w.isalpha()}
    counts = Counter(word for words in texts for word in set(words))
    words = sorted(common | {word for word, count in counts.items() if count > 1})
    rows = [embeddings[encoder.pieces.encode([word]).pieces[1:-1]] for word in words]
    return WordTable.of(words, np.array([row.sum(0) / len(row) ** 0.5 for row in rows]))


def train_gist(reviews: Sequence[Labelled]) -> Gist:
    """Learn the topics of labelled reviews."""
    torch.manual_seed(1)
    reviews = [review for review in reviews if any(label.topic for label in review.labels)]
    parser = rulekit.Pipeline(make_context(parser="words"), goals=()).parser
    graphs = parser.parse([review.text for review in reviews])
    texts = [list(map(word_key, graph.form)) for graph in graphs]
    table, read, named = _table(texts), [], []
    for review, graph, words in zip(reviews, graphs, texts, strict=True):
        placed = [
            (extent_in(graph, range(len(graph)), label.aspect), opinion, label.topic)
            for label in review.labels
            if label.topic and (opinion := extent_in(graph, range(len(graph)), label.opinion))
        ]
        if placed:
            read.append(views(table.lookup(words), [label[:2] for label in placed]))
            named += [label[2] for label in placed]
    topics = sorted(set(named))
    inputs, wanted = torch.tensor(np.concatenate(read)), torch.tensor([*map(topics.index, named)])
    network = Network(inputs.shape[-1], len(topics))
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.2)
    batches = [b for _ in range(EPOCHS) for b in torch.randperm(len(inputs)).split(BATCH)]
    rates = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, len(batches))
    for batch in batches:
        logits = network(inputs[batch])
        nn.functional.cross_entropy(logits, wanted[batch], label_smoothing=0.03).backward()
        optimizer.step()
        optimizer.zero_grad()
        rates.step()
    layers = {name: weight.numpy() for name, weight in network.state_dict().items()}
    return Gist(
        WordTable(table.rows, table.vectors @ layers.pop("narrow.weight").T), layers, topics
    )
