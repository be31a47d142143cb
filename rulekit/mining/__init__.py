"""Mining rules and lexicon entries from labelled reviews."""
