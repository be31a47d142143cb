"""Aspect spans as tags, and the window of words around one."""

from collections.abc import Iterable, Sequence

from rulekit_bilstm.features import Extent

OUTSIDE, INSIDE, BEGIN = 0, 1, 2
REACH = 5


def to_tags(count: int, spans: Iterable[Extent], scheme: str) -> list[int]:
    """``scheme`` is ``bio`` or ``io``."""
    tags = [OUTSIDE] * count
    for first, last in spans:
        tags[first : last + 1] = [BEGIN if scheme == "bio" else INSIDE] + [INSIDE] * (last - first)
    return tags


def from_chances(chances: Sequence[Sequence[float]]) -> dict[Extent, float]:
    """The spans, each with its words' mean chance of lying in one."""
    runs: list[list[int]] = []
    for word, row in enumerate(chances):
        if row[OUTSIDE] < 0.6:
            if runs and runs[-1][-1] == word - 1 and row[INSIDE] >= row[BEGIN]:
                runs[-1].append(word)
            else:
                runs.append([word])
    return {(r[0], r[-1]): 1 - sum(chances[w][OUTSIDE] for w in r) / len(r) for r in runs}


def around(span: Extent, count: int) -> range:
    """An aspect with five words on each side."""
    return range(max(span[0] - REACH, 0), min(span[1] + 1 + REACH, count))
