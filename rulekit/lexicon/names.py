"""The names of lexicons."""

STANDARD = frozenset(
    """aspects compound_aspect_heads contrasts excess general_adjectives general_words genitives
    intensifiers judged_nouns magnitudes negators opinions quantities topics""".split()
)
"""The lexicons that rules may name in any language, even one that has no file for them."""

SCOPE_CUES = frozenset(
    """comparative_markers concession_markers condition_markers emphatic_denial_markers enough_words
    exception_markers hoping_words lessening_words only_words welcoming_adjectives wishful_modals
    wishing_verbs""".split()
)
"""The lexicons that the universal scope rules name. A language may lack these too."""

ESSENTIAL = {
    "negators": "not good",
    "contrasts": "good, but",
    "excess": "too sweet",
    "condition_markers": "if it is good",
    "wishing_verbs": "I wish it were good",
}
"""The lexicons without which a language is misread, each with what it is needed for."""

RENAMED = {
    "activities": "product_activities",
    "amounts": "amount_words",
    "comparatives": "comparative_markers",
    "concessions": "concession_markers",
    "conditions": "condition_markers",
    "degrees": "comparing_degree_words",
    "differences": "difference_words",
    "diminishers": "lessening_words",
    "ease": "ease_adjectives",
    "emphasisers": "emphatic_denial_markers",
    "exceptions": "exception_markers",
    "expectations": "hoping_words",
    "lags": "losing_phrases",
    "leads": "winning_phrases",
    "levellers": "tie_negators",
    "likenesses": "likeness_words",
    "limiters": "only_words",
    "measures": "measure_nouns",
    "modals": "wishful_modals",
    "multiples": "multiplier_words",
    "nuisances": "unwanted_aspects",
    "pointers": "this_product_words",
    "propensities": "readiness_words",
    "rankings": "ranking_words",
    "rivalries": "no_match_phrases",
    "roles": "compound_aspect_heads",
    "standards": "rival_markers",
    "sufficiency": "enough_words",
    "transparent_verbs": "negation_passing_verbs",
    "verdicts": "overall_comparing_words",
    "wishes": "wishing_verbs",
    "yardsticks": "non_rival_nouns",
}
"""The names that stored lexicon files, rules and models may have, each with today's."""


def current_name(name: str) -> str:
    """The name that a lexicon has today."""
    return RENAMED.get(name, name)
