"""Ratings as people write them, and the column that holds the reviewers' own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rulekit.disk.columns import cell_text, find_column, known, name_key, vocabulary
from rulekit.errors import RulekitError
from rulekit.messages import say, warn

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_RATING = re.compile(rf"[^\d-]*{_NUMBER}(?:(\s*%)|\D+{_NUMBER})?\D*")
_SPELLED = {word: str(n) for n, word in enumerate(vocabulary()["words"]["numbers"].split())}
_SPELLING = re.compile(rf"(?<![a-z])(?:{'|'.join(_SPELLED)})(?=$|[ _-]star| out of)")
_AS_DATE = re.compile(
    r"\d{4}-(\d\d)-(\d\d)(?:[ t]00:00:00)?"
    r"|(\d\d?)[./-](\d\d?)[./-]\d{2,4}"
    r"|(\d\d?)(?:-|\. ?|/)(?!star)([^\W\d]{3,5})\.?"
    r"|([^\W\d]{3,4})-(\d\d)"
)


class Stars(NamedTuple):
    """Ratings on one scale, with none for a cell that holds no rating."""

    values: list[float | None]
    lowest: float
    highest: float


def _parse(text: str) -> tuple[float, float | None] | None:
    """The number, and the top of its scale if that is stated."""
    if len(text) > 60 or text.startswith("#") or _AS_DATE.fullmatch(text):
        return None
    text = unicodedata.normalize("NFKC", text.replace("½", ".5"))
    if re.fullmatch(r"\d(?:\.\d+)?e[+-]?\d\d?", text):
        return float(text), None
    text = _SPELLING.sub(lambda word: _SPELLED[word[0]], text)
    filled = sum(map(text.count, "★⭐*"))
    if filled and not any(map(str.isdigit, text)):
        return filled, (filled + text.count("☆") if "☆" in text else None)
    if not (match := _RATING.fullmatch(text)):
        return None
    value, top = (float(part.replace(",", ".")) if part else None for part in match.group(1, 3))
    top = 100 if match[2] else top
    return None if value is None or (top is not None and not value <= top > 0) else (value, top)


def _before_they_were_dates(texts: set[str]) -> dict[str, str]:
    """A spreadsheet turns ``1/5`` into 5 January or 1 May. The 5 that all share gives it away."""
    from rulekit.files.dates import month_number  # slow to load

    pairs = {
        text: [month_number(part) or 0 for part in match.groups() if part]
        for text in texts
        if (match := _AS_DATE.fullmatch(text))
    }
    # Beside plain numbers, 4 May was as likely 4.5 as 4/5.
    if not any(map(str.isdecimal, texts)):
        for top, at in ((5, 0), (5, 1), (10, 0), (10, 1)):
            if all(pair[at] == top and 0 < pair[1 - at] <= top for pair in pairs.values()):
                return {text: f"{pair[1 - at]}/{top}" for text, pair in pairs.items()}
    return {}


def read_stars(cells: Sequence[object]) -> Stars:
    """Read ``4``, ``4,5``, ``4 out of 5``, ``8/10``, ``80%``, ``FOUR`` and rows of stars.

    The scale is the one stated most often, or else the least of 5, 10, 20 and 100 that fits.
    """
    texts = [cell_text(cell).strip().casefold() for cell in cells]
    typed = _before_they_were_dates(set(texts))
    parsed = {text: _parse(typed.get(text, text)) for text in set(texts)}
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


def _rank(name: str, cells: Sequence[object]) -> tuple[bool, bool, bool, int] | None:
    """Lower for a likelier column, and none for one that is no candidate."""
    words = set(name_key(name).split())
    values = {cell_text(cell).strip() for cell in cells} - {""}
    if words & known("never stars") or not values:
        return None
    named = bool(words & known("stars"))
    if not named and not all(re.search(r"[★⭐]|^\S+ (?:stars?$|out of \d)", v) for v in values):
        return None
    # A product's mean is the same in all its rows, and seldom a whole or half number.
    like_a_mean = bool(words & known("product", "shop")) and any(
        re.fullmatch(r"\d[.,]\d*[1-46-9]\d*", value) for value in values
    )
    further = words - known("stars") - known("beside stars") if "overall" not in words else set()
    plain = bool(words & known("plainly stars"))
    return len(values) == 1 or like_a_mean, bool(further), not plain, len(further)


def choose_stars(
    columns: Mapping[str, Sequence[object]], wanted: str | None = None
) -> tuple[str, Stars] | None:
    """The column that holds the reviewers' ratings, with its ratings. It says which it took.

    A ``wanted`` column that cannot be read is an error. Otherwise the next candidate is tried.
    """
    if wanted:
        option = "It needs --keep in extract. --stars-column"
        names = [find_column(wanted, list(columns), "the results", option)]
    else:
        ranks = {name: rank for name in columns if (rank := _rank(name, columns[name]))}
        names = sorted(ranks, key=ranks.__getitem__)
    for name in names:
        stars = read_stars(columns[name])
        filled = sum(bool(cell_text(cell).strip()) for cell in columns[name])
        read = sum(value is not None for value in stars.values)
        if read and (wanted or (read >= filled / 2 and stars.highest <= 100)):
            say(f"The stars are in the column '{name}', out of {stars.highest:g}.")
            if read < filled:
                warn(f"{filled - read:,} cell(s) of '{name}' hold no rating, and count as empty.")
            return name, stars
    if wanted:
        raise RulekitError(f"the column '{names[0]}' holds no rating.")
    if names:
        warn(f"There are no stars: the column '{names[0]}' holds no ratings such as 4 or 4/5.")
    return None
