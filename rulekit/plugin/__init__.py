"""What plugins are made of: stages, parsers, and the context of a run."""
