"""Reading words as the core does: their phrases, negation, polarity and strength."""

from rulekit.opinions.agreement import rival_words
from rulekit.opinions.phrases import aspect_phrase, opinion_phrase
from rulekit.opinions.reading.negation import Negation, modifiers
from rulekit.opinions.reading.priors import BY_ASPECT, Prior, aspect_names, prior_of
from rulekit.opinions.reading.reader import polarity_of, score_of, valence_of

__all__ = [
    "BY_ASPECT",
    "Negation",
    "Prior",
    "aspect_names",
    "aspect_phrase",
    "modifiers",
    "opinion_phrase",
    "polarity_of",
    "prior_of",
    "rival_words",
    "score_of",
    "valence_of",
]
