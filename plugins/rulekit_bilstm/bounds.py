"""The spans that cannot be a phrase, whatever they score."""

import re
from bisect import bisect_left
from functools import lru_cache
from itertools import compress, count

import numpy as np

from rulekit.api.models import Floats
from rulekit.graph import Graph
from rulekit_bilstm.decoding import ASPECT, OPINION

_PARTING = re.compile(r"<|&lt;|\n\s*\n")
"""Between two words, only a tag leaves its first character."""
_LINKING = ("case", "cc", "mark", "cop", "det")
_EMPTY = frozenset({"AUX", "CCONJ", "SCONJ", "PUNCT", "NUM", "PRON", "SYM"})


def rule_out(graph: Graph, window: range, chances: Floats) -> None:
    """Clear chances that go by (first word, length - 1, role).

    No span crosses a tag or a blank line, no aspect ends in "of" or "and", and no opinion is just
    "what" or "is".
    """
    start, stop, longest = window.start, window.stop, chances.shape[1]
    extras = np.arange(longest)
    ends = np.fromiter(compress(count(), map(_is_linking, graph.deprel[start:stop])), np.intp)
    # A span that would start before the window wraps round to one that runs past its end.
    chances[(ends[:, None] - extras) % len(window), extras, ASPECT] = 0
    tags = enumerate(graph.upos[start:stop])
    empty = [at for at, tag in tags if tag in _EMPTY and "Neg" not in graph.feats[start + at]]
    chances[empty, 0, OPINION] = 0
    for parting in _PARTING.finditer(graph.text, graph.end[start], graph.start[stop - 1]):
        after = bisect_left(graph.start, parting.end())
        if graph.end[after - 1] <= parting.start():
            for back in range(1, min(after - start + 1, longest)):
                chances[after - start - back, back:] = 0


@lru_cache(maxsize=256)
def _is_linking(deprel: str) -> bool:
    return deprel.partition(":")[0] in _LINKING
