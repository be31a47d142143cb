"""Reviews from files, and records to files."""
