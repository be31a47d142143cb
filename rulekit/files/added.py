"""The columns of the fields that plugins and rules add, and their cells."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from rulekit.graph import Field

_PREFIXES = {"finding": "finding.", "review": "result."}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,30})([.,][0-9]+)?([eE][-+]?[0-9]{1,3})?")


def column_of(field: Field) -> str:
    """The prefix tells a reader whose field it is. ``ratings`` is older than the prefixes."""
    if (field.name, field.of) == ("ratings", "review"):
        return field.name
    return _PREFIXES[field.of] + field.name


@lru_cache
def field_in(column: str) -> tuple[str, str] | None:
    """Whose field a column holds, ``finding`` or ``review``, and the field's name."""
    for of, prefix in _PREFIXES.items():
        if column.startswith(prefix) and column[len(prefix) :].isidentifier():
            return of, column[len(prefix) :]
    return None


def cell_of(value: Any) -> Any:
    """A value as a cell. Text that would be read back as something else is put in quotes."""
    if isinstance(value, list | dict) or (isinstance(value, str) and value_of(value) != value):
        return json.dumps(value, ensure_ascii=False)
    return value


def value_of(cell: str) -> Any:
    """The reverse of ``cell_of``, for a cell as text."""
    if cell.casefold() in ("true", "false"):
        return cell.casefold() == "true"
    if _NUMBER.fullmatch(cell):
        return json.loads(cell.replace(",", "."))
    if cell.startswith(("[", "{", '"')):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell or None
