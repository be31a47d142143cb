"""The two parts of TextBlob that rulekit uses, reached without importing the package.

Importing ``textblob`` imports NLTK, which takes longer than the rest of start-up together. Neither
part needs NLTK. The tests compare both with TextBlob's public interface.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from math import fsum
from pathlib import Path
from xml.etree import ElementTree

from rulekit.api.lexicons import Entry

_ADJECTIVE = frozenset({"ADJ"})
_WEAKEST = 0.5


def _folder() -> Path:
    package = find_spec("textblob")
    assert package and package.origin
    return Path(package.origin).parent


@cache
def chunker() -> Callable[[list[list[str]]], list[list[str]]]:
    """The pattern chunker: it appends ``B-NP``, ``I-NP`` and so on to each [word, Penn tag]."""
    spec = PathFinder.find_spec("_text", [str(_folder())])
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.find_chunks  # type: ignore[no-any-return]


def opinion_entries() -> Iterator[Entry]:
    """Its adjectives that are clearly polar over all their senses, on VADER's scale."""
    senses = defaultdict(list)
    for word in ElementTree.parse(_folder() / "en" / "en-sentiment.xml").iter("word"):
        if word.get("pos") == "JJ":
            senses[word.attrib["form"]].append(float(word.attrib["polarity"]))
    for form, polarities in senses.items():
        if abs(polarity := fsum(polarities) / len(polarities)) >= _WEAKEST:
            yield Entry(form, round(3 * polarity, 2), _ADJECTIVE)
