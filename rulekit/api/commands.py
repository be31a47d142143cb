"""Options for a plugin's commands, which then read ``rulekit.toml`` too."""

from rulekit.cli.options import PARSING, PATH, RULES, given, shared
from rulekit.cli.training import dictionary_option, network_options, train_extra, training_command

__all__ = [
    "PARSING",
    "PATH",
    "RULES",
    "dictionary_option",
    "given",
    "network_options",
    "shared",
    "train_extra",
    "training_command",
]
