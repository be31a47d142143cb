"""Published opinion lexicons, read as they are distributed: Bing Liu's, MPQA and SentiWordNet."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from rulekit.disk.text import read_text
from rulekit.lexicon.entries import Entry

_SIGNS = {"positive": 1, "negative": -1, "weakneg": -1}
_TAGS = {
    name: frozenset({tag})
    for tag, names in {
        "ADJ": "adj a",
        "ADV": "adverb r",
        "NOUN": "noun n",
        "VERB": "verb v",
    }.items()
    for name in names.split()
}
_SYNSET = re.compile(r"^([anrv])[\t ]\d+[\t ]([\d.]+)[\t ]([\d.]+)[\t ]([^\t\n]+)", re.MULTILINE)
_WEAKEST_SYNSETS = 0.4


def read_public(file: Path) -> list[Entry]:
    """The entries of a file in one of these formats; none for any other file."""
    text = read_text(file)
    if "priorpolarity=" in text[:1000]:
        return list(_mpqa(text))
    if _SYNSET.search(text[:20_000]):
        return list(_sentiwordnet(text))
    if sign := re.match(r"(positive|negative)[-_ ]words\.txt", file.name.lower()):
        words = (line.strip() for line in text.split("\n") if not line.startswith(";"))
        return [Entry(word, 2.0 * _SIGNS[sign[1]]) for word in words if word]
    return []


def _mpqa(text: str) -> Iterator[Entry]:
    for line in text.split("\n"):
        clue = dict(re.findall(r"(\w+)=(\S+)", line))
        if "word1" in clue and (sign := _SIGNS.get(clue.get("priorpolarity", ""))):
            strength = 2.5 if clue.get("type") == "strongsubj" else 1.5
            yield Entry(
                clue["word1"], sign * strength, _TAGS.get(clue.get("pos1", ""), frozenset())
            )


def _sentiwordnet(text: str) -> Iterator[Entry]:
    """A word's senses are averaged, the n-th at weight 1/n. Barely polar words are left out."""
    senses = defaultdict(list)
    for tag, positive, negative, terms in _SYNSET.findall(text):
        # The Hindi edition parts its words with commas, and numbers no senses.
        for word, number in re.findall(r"([^\s,#]+)(?:#(\d+))?", terms):
            senses[word, tag].append((1 / int(number or 1), float(positive) - float(negative)))
    for (word, tag), scores in senses.items():
        mean = sum(weight * score for weight, score in scores) / sum(weight for weight, _ in scores)
        if abs(mean) >= _WEAKEST_SYNSETS:
            yield Entry(word.replace("_", " "), round(4 * mean, 2), _TAGS[tag])
