"""Which sentences may hold a comparison. Most hold none, and mining is slow."""

from rulekit.api.rules import View

_LEXICONS = """comparison_cues difference_words likeness_words losing_phrases no_match_phrases
    ranking_words winning_phrases winning_verbs""".split()


def cued_sentences(view: View) -> set[range]:
    """Those with a comparative, a superlative, or a term of the lexicons of comparison."""
    graph = view.graph
    words = [word for name in _LEXICONS for word in view.terms[name]]
    if graded := {f for f in set(graph.feats) if "Degree=Cmp" in f or "Degree=Sup" in f}:
        words += [word for word, feats in enumerate(graph.feats) if feats in graded]
    return {graph.sentence_of[word] for word in words}
