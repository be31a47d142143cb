"""Lemmas: the treebank's own for words that it has, and simplemma's for the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import TypedDict

from rulekit.graph import Graph


class LemmaTable(TypedDict):
    """``known`` maps a tag and a form to the lemma; ``inflected`` tags seldom keep their form."""

    known: dict[str, dict[str, str]]
    inflected: list[str]


def _key(form: str) -> str:
    return form.lower().replace("\u2019", "'")


def learn_lemmas(graphs: Iterable[Graph]) -> LemmaTable:
    """Tabulate a treebank's commonest lemma for each form and tag."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for graph in graphs:
        for form, upos, xpos, lemma in zip(
            graph.form, graph.upos, graph.xpos, graph.lemma, strict=True
        ):
            if lemma != "_":
                counts[f"{upos} {xpos}"][_key(form)][lemma] += 1
    table = LemmaTable(known={}, inflected=[])
    for tag, forms in sorted(counts.items()):
        lemmas = {form: forms[form].most_common(1)[0][0] for form in sorted(forms)}
        changed = {form: lemma for form, lemma in lemmas.items() if lemma.lower() != form}
        inflected = 2 * len(changed) > len(lemmas)
        if inflected:
            table["inflected"].append(tag)
        if inflected or changed:
            table["known"][tag] = lemmas if inflected else changed
    return table


class Lemmatiser:
    def __init__(self, table: LemmaTable, lang: str) -> None:
        self._known = table["known"]
        self._endings = {tag: _usual_ending(self._known[tag]) for tag in table["inflected"]}
        self._lang = lang
        self._cached = lru_cache(maxsize=100_000)(self._lemma)

    def __call__(self, forms: Iterable[str], upos: Iterable[str], xpos: Iterable[str]) -> list[str]:
        return list(map(self._cached, forms, upos, xpos))

    def _lemma(self, form: str, upos: str, xpos: str) -> str:
        tag, key = f"{upos} {xpos}", _key(form)
        if lemma := self._known.get(tag, {}).get(key):
            return lemma
        if upos == "PROPN":
            return form
        if tag not in self._endings:
            return key
        import simplemma

        try:
            if simplemma.is_known(key, self._lang, low_memory=True):
                return simplemma.lemmatize(key, self._lang, low_memory=True).lower()
        except ValueError:  # simplemma has no dictionary for this language
            pass
        return key.removesuffix(self._endings[tag]) or key


def _usual_ending(lemmas: dict[str, str]) -> str:
    endings = (form.removeprefix(lemma) for form, lemma in lemmas.items() if form.startswith(lemma))
    return next(iter(Counter(endings).most_common(1)), ("", 0))[0]
