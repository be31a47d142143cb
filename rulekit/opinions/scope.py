"""What the grammar does to an opinion word: negation, wishes and conditions.

The words that act as cues come from the run's lexicons, so this holds for any UD language.
"""

from collections.abc import Iterator
from typing import Literal

from rulekit.engine.view import View
from rulekit.graph import ROOT, Span

Mood = Literal["asserted", "wished", "unasserted"]
_WITHIN_PHRASE = ("amod", "advmod", "compound")
_COMPLEMENTS = ("obj", "xcomp", "ccomp")
_SKIPPED = ("DET", "ADV")
_MOST_STEPS = 6


class Scope:
    """Answers questions about the words of one graph."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._graph = view.graph

    def has(self, lexicon: str, word: int) -> bool:
        return word in self._view.terms[lexicon]

    def modifiers(self, word: int, lexicon: str) -> list[int]:
        """The listed words that modify a word, directly or through another modifier."""
        near = self._graph.dependents(word, "advmod", "obl", "amod", "cc")
        far = [
            grandchild for child in near for grandchild in self._graph.dependents(child, "advmod")
        ]
        return [other for other in near + far if other < word and self.has(lexicon, other)]

    def is_comparative(self, word: int) -> bool:
        return "Degree=Cmp" in self._graph.feats[word] or bool(
            self.modifiers(word, "comparative_markers")
        )

    def negators(self, span: Span) -> list[Span]:
        """The negators whose scope holds the opinion. An odd number reverses it."""
        found = self._denials(span)
        return [] if found and self._is_emphatic(span.head) else found

    def is_wanting(self, word: int) -> bool:
        """Whether a lack of a quality is a fault, as in "not spicy enough".

        "Not loud enough to bother me" and "couldn't be helpful enough" may be praise.
        """
        graph = self._graph
        follows = word + 1 in graph.children[word] and self.has("enough_words", word + 1)
        if not follows or graph.upos[word] not in ("ADJ", "ADV"):
            return False
        purpose = any(graph.dependents(w, "xcomp", "advcl") for w in (word, word + 1))
        stressed = any(
            self.has("emphatic_denial_markers", w) for w in graph.dependents(word, "aux")
        )
        return not (purpose or stressed)

    def is_excepted(self, aspect: int, opinion: int) -> bool:
        """As in "all was fine except the bed" and "I like the pool but not the gym"."""
        graph = self._graph
        if aspect < opinion or graph.dependents(aspect, "cop"):
            return False
        above = graph.ancestors(aspect, 4)
        if opinion not in above and graph.head[opinion] not in above[1:]:
            return False
        first = above[1] if graph.relation(aspect) == "conj" and above[1] > opinion else aspect
        marks = [w for w in graph.children[first] if w < first]
        turned = any(self.has("contrasts", w) and self._is_negator(w + 1) for w in marks)
        led = (w for w in range(max(first - 5, opinion), first) if self.has("exception_markers", w))
        tied = (w for w in led if first in graph.ancestors(w, 3) or w == graph.head[first])
        return turned or any(graph.relation(w) != "cc" for w in tied)

    def _denials(self, span: Span) -> list[Span]:
        graph, listed = self._graph, self._view.terms["negators"]
        words: dict[int, Span] = {}
        for word, below in self._climb(span.head):
            if below is not None and self.has("negating_verbs", word):
                words[word] = Span(word, word + 1, word)
            for other in self._negating(word, below):
                words[other] = (
                    listed[other].span if other in listed else Span(other, other + 1, other)
                )
        # "Far from" and its like parse in many ways, so their place in the row decides.
        at = span.start - 1
        while at in graph.sentence_of[span.head] and at >= span.start - 4:
            ending = [listed[w] for w in range(at - 2, at + 1) if w in listed]
            if phrase := next((f.span for f in ending if f.span.stop == at + 1), None):
                if phrase.stop - phrase.start > 1 or at == span.start - 1:
                    words[phrase.head] = phrase
                break
            if graph.upos[at] not in (*_SKIPPED, "AUX") and not self.has("intensifiers", at):
                break
            at -= 1
        found = [s for s in words.values() if s.head not in span and not self._adds(s)]
        # "Neither fast nor cheap" and "don't need no help" each deny once.
        chorus = any(graph.upos[s.head] in ("CCONJ", "DET") for s in found)
        return found[:1] if chorus and all(self.has("negators", s.head) for s in found) else found

    def _climb(self, word: int) -> Iterator[tuple[int, int | None]]:
        """The word and the heads whose negation reaches it, each with its complement if any."""
        graph = self._graph
        yield word, None
        for _ in range(_MOST_STEPS):
            head, relation = graph.head[word], graph.relation(word)
            if head == ROOT:
                return
            open_head = self.has("negation_passing_verbs", head) or self.has("negating_verbs", head)
            if relation in _COMPLEMENTS and open_head and not self._is_exclaimed(word):
                yield head, word
            elif relation == "nsubj" and graph.dependents(head, "expl"):
                yield head, None
            elif relation == "nmod" and self.has("negating_verbs", head):
                yield head, word
            elif relation == "conj":
                if not any(self.has("disjunctions", c) for c in graph.dependents(word, "cc")):
                    return
                yield head, None
            elif relation in _WITHIN_PHRASE and not (
                relation == "amod" and self._is_definite(head)
            ):
                yield head, None
            else:
                return
            word = head

    def _negating(self, word: int, below: int | None) -> Iterator[int]:
        graph = self._graph
        for child in graph.children[word]:
            relation = graph.relation(child)
            if relation in ("advmod", "det", "cc", "case", "mark", "aux", "nsubj", "nummod", "obj"):
                if self._is_negator(child) and child != below:
                    yield child
                elif relation in ("advmod", "nsubj", "aux"):
                    inner = graph.dependents(child, "advmod", "det", "cc:preconj")
                    yield from filter(self._is_negator, inner)
        if self.has("negators", word) and graph.upos[word] == "PRON":
            yield word  # "nothing special"

    def _is_negator(self, word: int) -> bool:
        graph = self._graph
        if graph.upos[word] == "INTJ":
            return False
        return self.has("negators", word) or "Polarity=Neg" in graph.feats[word]

    def _adds(self, negator: Span) -> bool:
        """As in "not only fast" and "nothing but trouble"."""
        return self.has("only_words", negator.stop)

    def _is_definite(self, noun: int) -> bool:
        """ "I don't like the cheap strap" does not deny that it is cheap; "not the best" does."""
        graph = self._graph
        if graph.relation(noun) not in ("obj", "nsubj"):
            return False
        marks = graph.dependents(noun, "det", "nmod:poss")
        superlative = any("Degree=Sup" in graph.feats[a] for a in graph.dependents(noun, "amod"))
        definite = ("Definite=Def", "PronType=Dem", "Poss=Yes")
        return not superlative and any(d in graph.feats[m] for m in marks for d in definite)

    def _is_exclaimed(self, word: int) -> bool:
        """As in "I can't believe how good it is"."""
        graph = self._graph
        return any("PronType=Int" in graph.feats[w] for w in graph.dependents(word, "advmod"))

    def _is_emphatic(self, word: int) -> bool:
        """As in "couldn't be better", "never had a better meal" and "can't praise it enough"."""
        graph = self._graph
        helpers = [
            c for head, _ in self._climb(word) for c in graph.dependents(head, "aux", "advmod")
        ]
        if not any(self.has("emphatic_denial_markers", helper) for helper in helpers):
            return False
        after = [child for child in graph.children[word] if child > word]
        enough = graph.upos[word] == "VERB" and any(self.has("enough_words", c) for c in after)
        return enough or self.is_comparative(word)

    def mood(self, word: int) -> Mood:
        """Whether the review says that the opinion holds, wishes that it did, or neither."""
        graph = self._graph
        comparative = self.is_comparative(word)
        clause = self._clause(word)
        helpers = graph.dependents(clause, "aux")
        modal = any(self.has("wishful_modals", helper) for helper in helpers)
        if modal and not self._denials(Span(word, word + 1, word)):
            conditioned = any(self._is_condition(c) for c in graph.dependents(clause, "advcl"))
            quality = graph.upos[word] != "VERB"
            if comparative or (quality and (conditioned or len(helpers) > 1)):
                return "wished"
        return self._framing(word, clause, comparative)

    def is_claimed(self, word: int) -> bool:
        """Whether no question, condition, wish or hope frames a word. A modal alone is none."""
        return self._framing(word, self._clause(word), self.is_comparative(word)) == "asserted"

    def _framing(self, word: int, clause: int, comparative: bool) -> Mood:
        graph = self._graph
        presupposed = graph.relation(word) == "amod" and self._is_definite(graph.head[word])
        if presupposed:
            return "asserted"
        for _ in range(_MOST_STEPS):
            head, relation = graph.head[word], graph.relation(word)
            if self._is_condition(word):
                limited = any(self.has("only_words", c) for c in graph.children[word])
                return "wished" if limited or self._would_please(head) else "unasserted"
            if any(self.has("hoping_words", c) for c in graph.dependents(word, "advmod")):
                return "unasserted"
            if head == ROOT:
                break
            if relation in (*_COMPLEMENTS, "obl"):
                if self.has("wishing_verbs", head):
                    return "wished"
                if self.has("hoping_words", head) or self.has("hoping_words", head + 1):
                    return "wished" if comparative else "unasserted"
            elif relation not in _WITHIN_PHRASE and (
                relation != "conj" or graph.dependents(word, "nsubj")
            ):
                break
            word = head
        return "unasserted" if self._is_asked(clause) else "asserted"

    def _clause(self, word: int) -> int:
        """The predicate of the clause that holds a word."""
        graph = self._graph
        for _ in range(_MOST_STEPS):
            if (
                graph.relation(word) not in (*_WITHIN_PHRASE, "obj", "xcomp")
                or graph.head[word] == ROOT
            ):
                break
            word = graph.head[word]
        return word

    def _would_please(self, word: int) -> bool:
        """As in "it would be nice if"."""
        graph, found = self._graph, self._view.terms["opinions"].get(word)
        praise = found and graph.upos[word] == "ADJ" and (found.entries[0].score or 0) > 0
        return bool(praise) and any(
            self.has("wishful_modals", w) for w in graph.dependents(word, "aux")
        )

    def _is_condition(self, word: int) -> bool:
        marks = self._graph.dependents(word, "mark", "advmod")
        conceded = any(self.has("concession_markers", mark) for mark in marks)
        return not conceded and any(self.has("condition_markers", mark) for mark in marks)

    def _is_asked(self, clause: int) -> bool:
        graph = self._graph
        sentence = graph.sentence_of[clause]
        opens = sentence.start in graph.dependents(clause, "aux", "cop")
        return opens and "?" in graph.form[sentence[-1]]
