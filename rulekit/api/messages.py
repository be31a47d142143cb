"""Telling the user something, and wording errors as rulekit does."""

from rulekit.errors import needing_extra, unknown
from rulekit.messages import say, warn

__all__ = ["needing_extra", "say", "unknown", "warn"]
