"""The line formats of ASTE, DMASTE, OATS and ACOS."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rulekit.disk.text import read_text
from rulekit.errors import RulekitError
from rulekit.files.labels import Labelled
from rulekit.files.placing import Stated, place_all
from rulekit.gold.corrected import read_table
from rulekit.gold.liu import read_liu

_ACOS_LABEL = re.compile(r"(-?\d+),(-?\d+) \S+ ([012]) (-?\d+),(-?\d+)")


def _lines(file: Path) -> list[tuple[str, str]]:
    lines = enumerate(read_text(file).split("\n"), 1)
    return [(f"{file}:{number}", line) for number, line in lines if line.strip()]


def _tokens(text: str, first: int, last: int) -> Stated | None:
    """The span from one space-separated token to another; none for index -1."""
    tokens = list(re.finditer(r"\S+", text))
    if first < 0:
        return None
    if not first <= last < len(tokens):
        return Stated(f"<tokens {first} to {last}>")
    return Stated(text[tokens[first].start() : tokens[last].end()], tokens[first].start())


def _span(text: str, label: str | Sequence[int]) -> Stated | None:
    if isinstance(label, str):
        return None if label == "NULL" else Stated(label)
    return _tokens(text, label[0], label[-1])


def read_triplets(file: Path) -> Iterator[Labelled]:
    """``text####labels``, with token indexes (ASTE; DMASTE adds a field) or with words (OATS).

    M-ABSA has words too, and a category in place of the opinion.
    """
    lines = _lines(file)
    start = "".join(line for _, line in lines[:50])
    if "##" in start and "####[" not in start and re.search(r"\[[+-]\d\]|\[t\]", start):
        yield from read_liu(lines)
        return
    for place, line in lines:
        try:
            text, written, *more = re.split(r"####(?=\[)|(?<=\])####", line)
            labels = ast.literal_eval(written.strip())
            quadruples = any(len(label) == 4 for label in labels)
            named = any(len(label) == 3 and isinstance(label[1], str) for label in labels)
            opinions = ("NULL" if named else label[3 if quadruples else 1] for label in labels)
            stated = [
                (_span(text, label[0]), _span(text, opinion), str(label[2]))
                for label, opinion in zip(labels, opinions, strict=True)
            ]
        except (ValueError, SyntaxError, TypeError, IndexError):
            example = "Good strap####[([1], [0], 'POS')]"
            raise RulekitError(f"{place}: expected a line such as {example}") from None
        placed, problems = place_all(text, stated)
        yield Labelled(text, placed, place, not named, bool(more) or quadruples, problems)


def read_acos(file: Path) -> Iterator[Labelled]:
    """ACOS quadruples. Any other tab-separated file is taken for a table of rulekit's output."""
    lines = _lines(file)
    if not lines or not _ACOS_LABEL.search(lines[0][1]):
        yield from read_table(file)
        return
    for place, line in lines:
        text, _, rest = line.partition("\t")
        stated = []
        for match in _ACOS_LABEL.finditer(rest):
            a, a_stop, polarity, o, o_stop = map(int, match.groups())
            name = ("negative", "neutral", "positive")[polarity]
            stated.append((_tokens(text, a, a_stop - 1), _tokens(text, o, o_stop - 1), name))
        placed, problems = place_all(text, stated)
        yield Labelled(text, placed, place, misaligned=problems)
