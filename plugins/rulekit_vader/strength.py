"""VADER's heuristics of emphasis: degree words, capitals, exclamation marks and "but"."""

from collections.abc import Sequence

from vaderSentiment.vaderSentiment import C_INCR, SentimentIntensityAnalyzer, allcap_differential

from rulekit import Context, Stage
from rulekit.api.layers import STRENGTH_ADDED, STRENGTH_FACTOR
from rulekit.api.opinions import modifiers
from rulekit.api.rules import View
from rulekit.graph import Evidence, Graph, Scores

EVIDENCE = Evidence("lexicon", "vader")
_BEFORE_BUT, _AFTER_BUT = 0.5, 1.5


class StrengthStage(Stage):
    """Says for each word how much stronger or weaker an opinion is there. No sign changes."""

    name = "strength"
    provides = frozenset({STRENGTH_ADDED, STRENGTH_FACTOR})

    def __init__(self, context: Context) -> None:
        self._context = context

    def run(self, graphs: Sequence[Graph]) -> None:
        for graph in graphs:
            view = View(graph, self._context.lexicons)
            graph.scores[STRENGTH_ADDED] = Scores(_added(view), EVIDENCE)
            graph.scores[STRENGTH_FACTOR] = Scores(_factors(view), EVIDENCE)


def _added(view: View) -> list[float]:
    graph, degrees = view.graph, view.terms["intensifiers"]
    shouted = [C_INCR * form.isupper() for form in graph.form]
    # Capitals stress nothing in a review that is all capitals.
    if any(shouted) and not allcap_differential(list(filter(str.isalpha, graph.form))):
        shouted = [0.0] * len(graph)
    added = shouted.copy()
    for word in {above for degree in degrees for above in graph.ancestors(degree, 3)[1:]}:
        for degree in modifiers(view, word, "intensifiers"):
            step = degrees[degree].entries[0].score or 0
            # Capitals make the degree word count for more, whichever way it goes.
            added[word] += step + (shouted[degree] if step > 0 else -shouted[degree] * bool(step))
    for sentence in graph.sentences if "!" in graph.text else ():
        following = ""
        for word in reversed(sentence):
            if following:
                added[word] += SentimentIntensityAnalyzer._amplify_ep(following)
            if "!" in graph.form[word]:
                following = (following + "!" * graph.form[word].count("!"))[:9]
    return added


def _factors(view: View) -> list[float]:
    """What follows a sentence's first "but" outweighs what goes before."""
    graph = view.graph
    factors = [1.0] * len(graph)
    for turn in sorted(view.terms["contrasts"], reverse=True):
        if graph.relation(turn) == "cc":
            start, stop = graph.sentence_of[turn].start, graph.sentence_of[turn].stop
            factors[start:stop] = [_BEFORE_BUT] * (turn - start) + [_AFTER_BUT] * (stop - turn)
    return factors
