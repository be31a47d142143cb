"""Keeping text as text in a delimited file that a spreadsheet may open."""

import re

# A spreadsheet may trim what cannot be seen, and in East Asia takes the wide signs for the same.
_FORMULA = re.compile(
    r"'*(?:[\t\r]|[\s\0-\x1f\u200b\ufeff]*"
    r"(?:[=@\uff1d\uff20]|[+\-\uff0b\uff0d](?![\d.,]*\Z)))"
)


def guard(text: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """The reverse of ``guard``."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
