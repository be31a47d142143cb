"""Showing a record to a person: passages with their findings highlighted."""
