"""Where each spelling stands in a graph, so that no lexicon or rule reads all of its words."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from weakref import WeakKeyDictionary

from rulekit.graph import Graph


class Spellings:
    """``present`` has a graph's forms and lemmas, and their parts between hyphens and spaces."""

    def __init__(self, graph: Graph) -> None:
        places = self._places = defaultdict[str, list[int]](list)
        for word, form, term in zip(count(), graph.folded, graph.term):
            places[form].append(word)
            if term != form:
                places[term].append(word)
        self.present = {*places, *" ".join(places).replace("-", " ").split()}

    def words(self, spellings: Iterable[str]) -> list[int]:
        """The words that have any of these as their form or lemma, in order."""
        words: list[int] = []
        for spelling in spellings:
            words += self._places.get(spelling, ())
        return sorted(set(words)) if len(words) > 1 else words


_known = WeakKeyDictionary[Graph, Spellings]()


def spellings_of(graph: Graph) -> Spellings:
    """The run's lexicons and each model's own share them."""
    return _known.get(graph) or _known.setdefault(graph, Spellings(graph))
