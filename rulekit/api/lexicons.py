"""Word lists: reading, writing and supplying them."""

from rulekit.lexicon import Entry, Lexicon, Lexicons, Source, read_lexicons, write_lexicon
from rulekit.lexicon.entries import BUNDLED, LEARNED, LIBRARY

__all__ = [
    "BUNDLED",
    "LEARNED",
    "LIBRARY",
    "Entry",
    "Lexicon",
    "Lexicons",
    "Source",
    "read_lexicons",
    "write_lexicon",
]
