"""Which negators reach a word. They are sought up the tree, and named by the run's lexicons."""

from collections.abc import Iterator

from rulekit.engine.view import View
from rulekit.graph import ROOT, Graph, Span

_WITHIN_PHRASE = ("amod", "advmod", "compound")
_COMPLEMENTS = ("obj", "xcomp", "ccomp")
_SKIPPED = ("DET", "ADV")
_MOST_STEPS = 6


def modifiers(view: View, word: int, lexicon: str) -> list[int]:
    """The listed words before a word that modify it, directly or through another modifier."""
    graph, listed = view.graph, view.terms[lexicon]
    near = graph.dependents(word, "advmod", "obl", "amod", "cc") if listed else []
    far = [grandchild for child in near for grandchild in graph.dependents(child, "advmod")]
    return [other for other in near + far if other < word and other in listed]


def is_presupposed(graph: Graph, word: int) -> bool:
    """Whether a word describes a definite subject or object, and so is taken for granted.

    "I don't like the cheap strap" does not deny that it is cheap; "not the best" does.
    """
    noun = graph.head[word]
    if graph.relation(word) != "amod" or graph.relation(noun) not in ("obj", "nsubj"):
        return False
    marks = graph.dependents(noun, "det", "nmod:poss")
    superlative = any("Degree=Sup" in graph.feats[a] for a in graph.dependents(noun, "amod"))
    definite = ("Definite=Def", "PronType=Dem", "Poss=Yes")
    return not superlative and any(d in graph.feats[m] for m in marks for d in definite)


class Negation:
    """Answers questions about the words of one graph."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._graph = view.graph
        self._denying: dict[range, bool] = {}

    def _has(self, lexicon: str, word: int) -> bool:
        return word in self._view.terms[lexicon]

    def negators(self, span: Span) -> list[Span]:
        """The negators whose scope holds the opinion. An odd number reverses it."""
        found = self.denials(span)
        return [] if found and self._is_emphatic(span.head) else found

    def denials(self, span: Span) -> list[Span]:
        """The negators that reach a phrase, even where they only stress it."""
        if not self._may_deny(self._graph.sentence_of[span.head]):
            return []
        graph, listed = self._graph, self._view.terms["negators"]
        words: dict[int, Span] = {}
        for word, below in self._climb(span.head):
            if below is not None and self._has("negating_verbs", word):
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
            if graph.upos[at] not in (*_SKIPPED, "AUX") and not self._has("intensifiers", at):
                break
            at -= 1
        own = span.own_words()
        found = [s for s in words.values() if s.head not in own and not self._adds(s)]
        # "Neither fast nor cheap" and "don't need no help" each deny once.
        chorus = any(graph.upos[s.head] in ("CCONJ", "DET") for s in found)
        return found[:1] if chorus and all(self._has("negators", s.head) for s in found) else found

    def _may_deny(self, sentence: range) -> bool:
        """Most sentences have no word that could."""
        if sentence not in self._denying:
            feats, terms = self._graph.feats[sentence.start : sentence.stop], self._view.terms
            self._denying[sentence] = "=Neg" in "".join(feats) or not (
                terms["negators"].keys().isdisjoint(sentence)
                and terms["negating_verbs"].keys().isdisjoint(sentence)
            )
        return self._denying[sentence]

    def _climb(self, word: int) -> Iterator[tuple[int, int | None]]:
        """The word and the heads whose negation reaches it, each with its complement if any."""
        graph = self._graph
        yield word, None
        for _ in range(_MOST_STEPS):
            head, relation = graph.head[word], graph.relation(word)
            if head == ROOT:
                return
            open_head = self._has("negation_passing_verbs", head) or self._has(
                "negating_verbs", head
            )
            if relation in _COMPLEMENTS and open_head and not self._is_exclaimed(word):
                yield head, word
            elif relation == "nsubj" and graph.dependents(head, "expl"):
                yield head, None
            elif relation == "nmod" and self._has("negating_verbs", head):
                yield head, word
            elif relation == "conj":
                if not any(self._has("disjunctions", c) for c in graph.dependents(word, "cc")):
                    return
                yield head, None
            elif relation in _WITHIN_PHRASE and not is_presupposed(graph, word):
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
        if graph.upos[word] == "PRON" and self._is_negator(word):
            yield word  # "nothing special"

    def _is_negator(self, word: int) -> bool:
        graph = self._graph
        if graph.upos[word] == "INTJ":
            return False
        feats = graph.feats[word]
        return self._has("negators", word) or "Polarity=Neg" in feats or "PronType=Neg" in feats

    def _adds(self, negator: Span) -> bool:
        """As in "not only fast" and "nothing but trouble"."""
        return self._has("only_words", negator.stop)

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
        if not any(self._has("emphatic_denial_markers", helper) for helper in helpers):
            return False
        after = [child for child in graph.children[word] if child > word]
        enough = graph.upos[word] == "VERB" and any(self._has("enough_words", c) for c in after)
        graded = modifiers(self._view, word, "comparative_markers")
        return enough or bool(graded) or "Degree=Cmp" in graph.feats[word]
