"""Grouping aspects as the report does."""

from rulekit.summary.group_files import read_groups
from rulekit.summary.groups import Grouper, group_sizes

__all__ = ["Grouper", "group_sizes", "read_groups"]
