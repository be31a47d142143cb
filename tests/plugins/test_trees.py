import networkx as nx
import numpy as np
import pytest

from rulekit_compact.trees import best_trees, sentence_starts


@pytest.mark.parametrize("count", [1, 2, 3, 5, 8, 13])
def test_the_tree_is_the_best_one_with_a_single_root(count):
    random = np.random.default_rng(count)
    for root_bonus in random.normal(0, 2, 12):
        arcs = (random.normal(size=(count, count)) + root_bonus * np.eye(count)).astype("float32")
        graph = nx.DiGraph()
        for (word, head), score in np.ndenumerate(arcs.astype(float)):
            graph.add_edge(
                *(("root", word) if word == head else (head, word)),
                weight=score - 100 * (word == head),
            )
        best = {
            word: word if head == "root" else head
            for head, word in nx.maximum_spanning_arborescence(graph).edges
        }
        assert dict(enumerate(best_trees(arcs, [(0, count)]).tolist())) == best
        twice = best_trees(np.tile(arcs, (2, 2)), [(0, count), (count, 2 * count)])
        assert dict(enumerate((twice[count:] - count).tolist())) == best


@pytest.mark.parametrize("count", [1, 2, 5, 13])
def test_a_sentence_starts_where_the_tagger_outweighs_the_arcs_that_are_cut(count):
    random = np.random.default_rng(count)
    for _ in range(12):
        arcs = random.normal(size=(count, count)).astype("float32")
        scores = random.normal(1, 4, count).astype("float32")
        losses = {
            at: arcs.max(1).sum() - arcs[:at, :at].max(1).sum() - arcs[at:, at:].max(1).sum()
            for at in range(1, count)
        }
        starts = [at for at, loss in losses.items() if scores[at] + 0.5 > loss]
        assert sentence_starts(scores, arcs) == [0, *starts]
