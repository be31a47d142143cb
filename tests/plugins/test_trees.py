import networkx as nx
import numpy as np
import pytest

from rulekit_compact.trees import best_tree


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
        assert dict(enumerate(best_tree(arcs).tolist())) == best
