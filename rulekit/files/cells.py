"""Keeping text as text in a delimited file that a spreadsheet may open."""

import re

_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![\d.,]*\Z))")


def guard(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """The reverse of ``guard``."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
