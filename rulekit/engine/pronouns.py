"""What a pronoun stands for, going by agreement and by how prominent each noun is."""

from rulekit.engine.view import View
from rulekit.graph import ROOT

_PROMINENCE = {"nsubj": 0, "obj": 1, "root": 1, "conj": 2, "obl": 2, "nmod": 2}
_FARTHEST = 60


def antecedent(view: View, word: int) -> int | None:
    """The noun behind a relative or third-person pronoun, in its sentence or the one before.

    It agrees in number and gender. The nearer sentence wins, then a subject over an object over
    the rest, and then the nearer word.
    """
    graph, columns = view.graph, view.columns
    head = graph.head[word]
    if graph.upos[word] != "PRON" or graph.relation(word) == "expl":
        return None
    if "Rel" in columns["PronType"][word]:
        noun = graph.head[head] if head != ROOT and graph.relation(head) == "acl" else ROOT
        return None if noun == ROOT else noun
    if columns["Person"][word] != "3":
        return None

    def fits(noun: int) -> bool:
        if graph.upos[noun] not in ("NOUN", "PROPN") or graph.relation(noun) not in _PROMINENCE:
            return False
        pairs = ((columns[name][word], columns[name][noun]) for name in ("Number", "Gender"))
        agrees = all(mine == its or not (mine and its) for mine, its in pairs)
        # In "the lid scratched it", "it" is something else.
        return agrees and noun != head and graph.head[noun] != head

    for words in (range(graph.sentence_of[word].start, word), view.sentence_before(word)):
        view.spend(len(near := words[-_FARTHEST:]))
        if nouns := list(filter(fits, near)):
            return min(nouns, key=lambda noun: (_PROMINENCE[graph.relation(noun)], -noun))
    return None
