"""Readers and writers, and opening files as rulekit does."""

from rulekit.disk.paths import files_in
from rulekit.disk.text import open_text, read_text
from rulekit.files.formats import Reader, ReadOptions, Writer
from rulekit.files.inputs import Paths, as_paths
from rulekit.files.parallel import read_pairs
from rulekit.files.stars import read_stars
from rulekit.pipeline.inputs import input_files

__all__ = [
    "Paths",
    "ReadOptions",
    "Reader",
    "Writer",
    "as_paths",
    "files_in",
    "input_files",
    "open_text",
    "read_pairs",
    "read_stars",
    "read_text",
]
