"""Hu and Liu's customer reviews: ``feature[+2],feature[-1]##sentence``."""

import re
from collections.abc import Iterable, Iterator

from rulekit.files.labels import Labelled
from rulekit.files.placing import Stated, place_all

_FEATURE = re.compile(r"([^,\[\]{}]+)[\[{]\s*([+-]?)\d?(?=[\]}\[])")


def read_liu(lines: Iterable[tuple[str, str]]) -> Iterator[Labelled]:
    """Features have no offsets, and one that is not in its sentence counts as misaligned."""
    for place, line in lines:
        tags, marked, text = line.partition("##")
        if marked and text.strip():
            stated = [
                (Stated(feature), None, "negative" if sign == "-" else "positive")
                for feature, sign in _FEATURE.findall(tags)
            ]
            labels, problems = place_all(text, stated)
            yield Labelled(text, labels, place, has_opinions=False, misaligned=problems)
