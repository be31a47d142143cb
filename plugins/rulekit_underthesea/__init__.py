"""Vietnamese words and their tags, from underthesea."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rulekit import hookimpl

if TYPE_CHECKING:
    from rulekit import Context, Parser


@hookimpl
def rulekit_parsers() -> dict[str, Callable[[Context], Parser]]:
    from rulekit_underthesea.parser import VietnameseParser

    return {"underthesea": VietnameseParser}
