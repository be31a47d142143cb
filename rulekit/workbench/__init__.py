"""A local page for writing rules."""
