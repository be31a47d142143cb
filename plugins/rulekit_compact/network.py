"""The parser's heads, and how they learn: tags, sentence starts, and biaffine arcs."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, gelu
from torch.nn.utils.rnn import pad_sequence

from rulekit.api.models import Pieces
from rulekit.api.networks import PieceEncoder, Task
from rulekit_compact.treebank import Passage, Tree, inventory, passages

_REACH = 24
_UNKNOWN = -100


class Heads(nn.Module):
    """Everything that the parser computes from word vectors before it chooses a tree.

    ``arc`` is the size of the vectors that score an arc. Those that label it have half of it.
    """

    def __init__(self, width: int, tags: int, relations: int, arc: int = 256) -> None:
        super().__init__()
        label = arc // 2
        self._parts = [arc] * 2 + [label] * 4
        self.tags = nn.Linear(width, tags)
        self.project = nn.Linear(width, sum(self._parts))
        self.bilinear = nn.Linear(arc, arc)
        self.distance = nn.Embedding(2 * _REACH + 1, 1)
        self.root = nn.Linear(arc, 1)
        self.start = nn.Linear(3 * label, 1)
        self.relations = nn.Linear(3 * label, relations)
        self.dropout = nn.Dropout(0.15)
        nn.init.zeros_(self.distance.weight)

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor, Tensor]:
        """Return tag, start and arc scores, and each word's part as dependent and as head."""
        vectors = self.dropout(vectors)
        parts = self.dropout(gelu(self.project(vectors))).split(self._parts, -1)
        dependent, head, below, above, opens, closes = parts
        position = torch.arange(vectors.shape[1], device=vectors.device)
        offset = position[None] - position[:, None]
        arcs = self.bilinear(dependent) @ head.transpose(1, 2) / 4
        arcs = arcs + 4 * self.distance(offset.clamp(-_REACH, _REACH) + _REACH)[..., 0]
        arcs = torch.where(offset == 0, 4 * self.root(dependent), arcs)
        before = closes[:, (position - 1).clamp(min=0)]
        starts = self.start(torch.cat([opens, before, opens * before], -1))[..., 0]
        return self.tags(vectors), starts, arcs, below, above

    def label(self, below: Tensor, above: Tensor, heads: Tensor) -> Tensor:
        """Score the relation of each word to the given head."""
        above = above.gather(1, heads[..., None].expand_as(above))
        scores: Tensor = self.relations(torch.cat([below, above, below * above], -1))
        return scores


class ParserTask(Task[Passage]):
    """Learns the heads from paragraphs of trees. Its score is LAS with gold words and sentences."""

    name = "parser"
    share = 1.0
    """The part of the treebank that an epoch covers."""

    def __init__(
        self, encoder: PieceEncoder, train: Sequence[list[Tree]], development: Sequence[list[Tree]]
    ) -> None:
        super().__init__()
        self.tags, self.relations = inventory(train)
        self.heads = Heads(encoder.width, len(self.tags), len(self.relations))
        self.development = list(passages(development, encoder.pieces))
        self._train = train
        self._pieces: Pieces = encoder.pieces
        self._tag_ids = {tag: index for index, tag in enumerate(self.tags)}
        self._relation_ids = {relation: index for index, relation in enumerate(self.relations)}

    def epoch(self, chance: random.Random) -> list[Passage]:
        drawn = list(passages(self._train, self._pieces, chance))
        return drawn if self.share == 1 else chance.sample(drawn, int(self.share * len(drawn)))

    def _gold(self, batch: Sequence[Passage], device: torch.device) -> Tensor:
        """Each word's tag, head, relation, and the first word of its sentence."""
        rows = []
        for passage in batch:
            row: list[tuple[int, int, int, int]] = []
            for tree in passage.trees:
                first = len(row)
                tags = (self._tag_ids.get(tag, _UNKNOWN) for tag in tree.tags)
                relations = (self._relation_ids.get(name, _UNKNOWN) for name in tree.relations)
                row += [
                    (tag, first + head, relation, first)
                    for tag, head, relation in zip(tags, tree.heads, relations, strict=True)
                ]
            rows.append(torch.tensor(row))
        return pad_sequence(rows, True, _UNKNOWN).to(device).permute(2, 0, 1)

    def loss(self, vectors: Tensor, batch: Sequence[Passage]) -> Tensor:
        return self.tree_loss(vectors, self._gold(batch, vectors.device))

    def tree_loss(self, vectors: Tensor, gold: Tensor) -> Tensor:
        """The loss, given the four columns that ``_gold`` describes, padded with -100."""
        tag, head, relation, first = gold
        tags, starts, arcs, below, above = self.heads(vectors)
        real = first >= 0
        position = torch.arange(first.shape[1], device=first.device)
        inner = real & (position > 0)
        # Heads outside the sentence are wrong too, so that arcs can vouch for a boundary.
        arcs = arcs.masked_fill(~real[:, None], -1e4)
        labels = self.heads.label(below, above, head.clamp(min=0))
        boundary = binary_cross_entropy_with_logits(
            starts[inner], (first == position)[inner].float(), reduction="sum"
        )
        total: Tensor = (
            0.7 * cross_entropy(tags[real], tag[real])
            + cross_entropy(arcs[real], head[real])
            + cross_entropy(labels[real], relation[real])
            + 2 * boundary / real.sum()
        )
        return total

    def validate(self, batches: Iterator[tuple[Tensor, Sequence[Passage]]]) -> float:
        right = total = 0
        for vectors, batch in batches:
            _, head, relation, first = self._gold(batch, vectors.device)
            _, _, arcs, below, above = self.heads(vectors)
            chosen = arcs.masked_fill(first[:, None] != first[..., None], -1e4).argmax(-1)
            labels = self.heads.label(below, above, chosen).argmax(-1)
            right += int(((chosen == head) & (labels == relation)).sum())
            total += int((first >= 0).sum())
        return right / max(total, 1)
