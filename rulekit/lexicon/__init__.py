"""Word lists, with polarity where they have it."""

from rulekit.lexicon.entries import Entry, Found, Lexicon, Lexicons, Source, normalise
from rulekit.lexicon.tsv import read_lexicons, write_lexicon

__all__ = [
    "Entry",
    "Found",
    "Lexicon",
    "Lexicons",
    "Source",
    "normalise",
    "read_lexicons",
    "write_lexicon",
]
