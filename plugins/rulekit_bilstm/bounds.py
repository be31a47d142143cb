"""The spans that cannot be a phrase, whatever they score."""

import re

from rulekit.api.models import Floats
from rulekit.graph import Graph
from rulekit_bilstm.decoding import ASPECT, OPINION

_PARTING = re.compile(r"<|&lt;|\n\s*\n")
"""Between two words, only a tag leaves its first character."""
_LINKING = ("case", "cc", "mark", "cop", "det")
_EMPTY = ("AUX", "CCONJ", "SCONJ", "PUNCT", "NUM", "PRON", "SYM")


def rule_out(graph: Graph, window: range, chances: Floats) -> None:
    """Clear chances that go by (first word, length - 1, role).

    No span crosses a tag or a blank line, no aspect ends in "of" or "and", and no opinion is just
    "what" or "is".
    """
    longest = chances.shape[1]
    for at, word in enumerate(window):
        reach = range(min(at + 1, longest))
        if graph.relation(word) in _LINKING:
            for extra in reach:
                chances[at - extra, extra, ASPECT] = 0
        if graph.upos[word] in _EMPTY and "Neg" not in graph.feats[word]:
            chances[at, 0, OPINION] = 0
        if at and _PARTING.search(graph.text, graph.end[word - 1], graph.start[word]):
            for back in reach[1:]:
                chances[at - back, back:] = 0
