"""One module for each `rules` and `plugins` command, as a plain function."""
