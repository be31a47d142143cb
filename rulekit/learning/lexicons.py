"""From a corpus's counts to the rows of its lexicons."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection

from rulekit.engine.propagation import Term
from rulekit.learning.counts import Counts
from rulekit.learning.fixpoint import Reached, propagate
from rulekit.learning.polarity import polarities
from rulekit.learning.tables import Row
from rulekit.lexicon import Lexicons

_NAMES = {1: "positive", -1: "negative"}


def default_support(counts: Counts) -> int:
    """Chance pairings multiply with the corpus, so the support grows too, but more slowly."""
    return max(2, round(math.sqrt(counts.mentions.total()) / 60))


def learned_rows(
    counts: Counts, seeds: Lexicons, support: int | None = None, rejected: Collection[Term] = ()
) -> dict[str, list[Row]]:
    """Each lexicon's new terms, best first."""
    support = support or default_support(counts)
    # A word with no polarity is no opinion word, and must not pass anything on.
    candidates = propagate(counts, support, rejected)
    opinions = seeds.get("opinions")
    words = {word for name, word in candidates if name == "opinions" and word not in opinions}
    signs = polarities(counts, words, opinions)
    unsigned = {("opinions", word) for word in words - {word for word, _ in signs}}
    reached = propagate(counts, support, {*rejected, *unsigned})
    for (head, phrase), count in counts.phrases.items():
        known = reached.get(("aspects", head))
        describes = any(("opinions", word) in reached for word in phrase.split()[:-1])
        if known and count >= support and not describes and ("aspects", phrase) not in rejected:
            weight = known.weight * min(count / known.count, 1)
            reached["aspects", phrase] = Reached(count, weight, ("n-gram", head, *known.chain))
    by_word: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for (word, aspect), sign in sorted(signs.items()):
        by_word[word].append((aspect, sign))
    tags: dict[Term, Counter[str]] = defaultdict(Counter)
    for (term, tag), count in sorted(counts.tags.items()):
        tags[term][tag] = count
    tables: dict[str, list[Row]] = {"aspects": [], "opinions": []}
    for term, found in sorted(
        reached.items(), key=lambda item: (-round(item[1].weight, 9), item[0])
    ):
        name, word = term
        if name != "opinions" and word in seeds.get(name):
            continue
        rows = tables.setdefault(name, [])
        row = {
            "term": word,
            "count": str(found.count),
            "example": counts.examples[term][1],
            "chain": show_chain(word, found.chain),
            "learned": "yes",
        }
        if name != "opinions":
            rows.append(row | {"rank": str(len(rows) + 1)})
        for aspect, sign in by_word[word] if name == "opinions" else ():
            polarity = {"polarity": _NAMES[sign], "learned": _NAMES[sign], "aspect": aspect}
            upos = tags[term].most_common(1)[0][0]
            rows.append(row | polarity | {"upos": upos, "rank": str(len(rows) + 1)})
    return tables


def show_chain(term: str, chain: tuple[str, ...]) -> str:
    """``hinge <R11 flimsy <R41 cheap``: each term, the rule that yielded it, and so to a seed."""
    return " ".join([term, *(part if at % 2 else f"<{part}" for at, part in enumerate(chain))])
