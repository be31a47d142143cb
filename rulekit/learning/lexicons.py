"""From a corpus's counts to the rows of its lexicons."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection

from rulekit.engine.propagation import Term
from rulekit.learning.counts import Counts
from rulekit.learning.fixpoint import Reached, propagate
from rulekit.learning.polarity import judging_words, polarities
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
    usage, opinions = counts.usage, seeds.get("opinions")
    # An opinion word has more witnesses than an aspect has, so it needs fewer mentions.
    words = judging_words(usage, support or max(2, default_support(counts) // 3))
    support = support or default_support(counts)
    forms, tags = _by_word(usage.forms), _by_word(usage.tags)
    # The lemma of a misspelt word is often no word at all, so a word with one form keeps that.
    only = {word: min(forms[word]) for word in words if len(forms[word]) == 1}
    spelling = {word: word if only.get(word, word) in words else only[word] for word in words}
    struck = {entry.term for entry in opinions if entry.removed}
    struck |= {word for name, word in rejected if name == "opinions"}
    words = {word for word in words if struck.isdisjoint((word, spelling[word]))}
    signs = polarities(usage, words, opinions)
    reached = propagate(counts, support, {word for word, _ in signs}, rejected)
    for (head, phrase), count in counts.phrases.items():
        known = reached.get(("aspects", head))
        describes = any(("opinions", word) in reached for word in phrase.split()[:-1])
        if known and count >= support and not describes and ("aspects", phrase) not in rejected:
            weight = known.weight * min(count / known.count, 1)
            reached["aspects", phrase] = Reached(count, weight, ("n-gram", head, *known.chain))
    by_word: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for (word, aspect), sign in sorted(signs.items()):
        by_word[word].append((aspect, sign))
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
            "chain": show_chain(spelling[word] if name == "opinions" else word, found.chain),
            "learned": "yes",
        }
        if name != "opinions":
            rows.append(row | {"rank": str(len(rows) + 1)})
        for aspect, sign in by_word[word] if name == "opinions" else ():
            polarity = {"polarity": _NAMES[sign], "learned": _NAMES[sign], "aspect": aspect}
            entry = {
                "term": spelling[word],
                "count": str(usage.judging[word]),
                "upos": "|".join(sorted(tags[word])),
                "kind": "event" * (2 * usage.events[word] > usage.judging[word]),
            }
            rows.append(row | polarity | entry | {"rank": str(len(rows) + 1)})
    return tables


def _by_word(counts: Counter[tuple[str, str]]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for word, value in counts:
        values[word].add(value)
    return values


def show_chain(term: str, chain: tuple[str, ...]) -> str:
    """``hinge <R11 flimsy <R41 cheap``: each term, the rule that yielded it, and so to a seed."""
    return " ".join([term, *(part if at % 2 else f"<{part}" for at, part in enumerate(chain))])
