"""Ratings as people write them."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rulekit.files.columns import cell_text

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_RATING = re.compile(rf"[^\d-]*{_NUMBER}(?:(\s*%)|\D+{_NUMBER})?\D*")


class Stars(NamedTuple):
    """Ratings on one scale, with none for a cell that holds no rating."""

    values: list[float | None]
    lowest: float
    highest: float


def _parse(text: str) -> tuple[float, float | None] | None:
    """The number, and the top of its scale if that is stated."""
    filled = sum(map(text.count, "★⭐*"))
    if filled and not any(map(str.isdigit, text)):
        return filled, (filled + text.count("☆") if "☆" in text else None)
    if not (match := _RATING.fullmatch(text)):
        return None
    value, top = (float(part.replace(",", ".")) if part else None for part in match.group(1, 3))
    top = 100 if match[2] else top
    return None if value is None or (top is not None and not value <= top > 0) else (value, top)


def read_stars(cells: Sequence[object]) -> Stars:
    """Read ``4``, ``4,5``, ``4 out of 5``, ``8/10``, ``80%`` and rows of stars.

    The scale is the one stated most often, or else the least of 5, 10, 20 and 100 that fits.
    """
    texts = [cell_text(cell).strip() for cell in cells]
    parsed = {text: _parse(text) for text in set(texts)}
    ratings = [rating for text in texts if (rating := parsed[text])]
    stated = Counter(top for _, top in ratings if top)
    bare = sorted(value for value, top in ratings if not top)
    most = bare[-1 - len(bare) // 200] if bare else 0  # a stray 55 among 5s is a slip, not a scale
    implied = next((top for top in (5, 10, 20, 100) if most <= top), most)
    usual = stated.most_common(1)[0][0] if stated else implied
    bare_top = usual if most <= usual else implied

    def value(text: str) -> float | None:
        rating = parsed[text]
        if rating is None or rating[0] > (rating[1] or bare_top):
            return None
        return rating[0] * usual / (rating[1] or bare_top)

    values = list(map(value, texts))
    return Stars(values, 0 if any(v is not None and v < 1 for v in values) else 1, usual)
