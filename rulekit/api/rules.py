"""Running rules and patterns inside a stage."""

from rulekit.engine.matcher import Matcher
from rulekit.engine.propagation import Engine
from rulekit.engine.relations import relations_of, vetoed_words
from rulekit.engine.view import View
from rulekit.rules.files import read_rules

__all__ = ["Engine", "Matcher", "View", "read_rules", "relations_of", "vetoed_words"]
