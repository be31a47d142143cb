"""Columns' names and cells, and the words by which ``headers.yaml`` knows them."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal

import yaml

from rulekit.errors import RulekitError

SAMPLE = 200
ERROR = "\0error"
"""The key under which a reader notes what is wrong with a row."""

Role = Literal["body", "title", "side", "question", "vague", "reply", "fact", "unknown"]
WRITTEN = ("body", "title", "side", "question")
"""The roles of columns that a reviewer fills."""


class Unsaved(str):
    """The empty cell that stands for a formula whose value the workbook does not hold."""


@cache
def vocabulary() -> dict[str, dict[str, str]]:
    text = Path(__file__).with_name("headers.yaml").read_text("utf-8")
    return dict(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@cache
def known(*lists: str) -> frozenset[str]:
    """The words of some lists."""
    return frozenset(word for name in lists for word in vocabulary()["words"][name].split())


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(vocabulary()["patterns"][name].replace("\n", ""))


def reads_as(pattern: str, text: str) -> bool:
    """Whether a name or a short cell fits a pattern, whatever its case and punctuation."""
    if len(text) > 100:
        return False
    return bool(_pattern(pattern).fullmatch(" ".join(re.findall(r"[^\W_]+", text.casefold()))))


@lru_cache(4096)
def name_key(name: str) -> str:
    """A column's name without case, spacing or punctuation: ``Review_Text`` is ``review text``."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return " ".join(re.split(r"[\s_.,?\-/:*()\[\]\ufeff\u200b]+", spaced)).strip()


def is_named(name: str, wanted: str) -> bool:
    return name_key(name).replace(" ", "") == name_key(wanted).replace(" ", "")


def _words(name: str) -> list[str]:
    """``comment2`` and ``Q3. Comment`` have the word ``comment`` alone."""
    return [w for word in name_key(name).split() if (w := re.sub(r"^q?\d+$|\d+$", "", word))]


@lru_cache(4096)
def role(name: str) -> Role:
    """What a column's name says that it holds."""
    listed = _words(name)
    words = set(listed)
    asks = len(listed) > 2 and listed[0] in known("question")
    if asks or "?" in name or (not words and re.match(r"[Qq]\d", name)):
        return "fact" if reads_as("personal question", name) else "question"
    if subject := next((at for at, word in enumerate(listed) if word in known("about")), 0):
        head = role(" ".join(listed[:subject]))
        if head in ("body", "side") and listed[subject + 1 :]:
            return head
    if words - known("filler") - known("body") <= known("vague") and words & known("vague"):
        if words & {"review", "open"} and not (words & known("reply") and "review" in words):
            return "body"
        if not words & known("product") and not words & known("body") - {"text"}:
            return "vague"
    reviewed = bool(words & {"review", "reviews", "feedback", "advice"})
    if words & known("reply") or (words & known("shop") and words & known("body") and not reviewed):
        return "reply"
    if words & known("fact"):
        return "fact"
    if words & known("product", "shop") and not reviewed and not words & known("side"):
        return "body" if words & known("body") - {"text", "content"} else "fact"
    if words & known("title"):
        return "title"
    if words & known("side"):
        return "side"
    if words & known("body"):
        return "body"
    return "fact" if words and words <= known("filler", "stars", "date") else "unknown"


def is_plain(name: str) -> bool:
    """Whether all of a name's words are usual in headers, as those of a cell seldom are."""
    lists = ("body", "title", "side", "vague", "filler", "reply", "shop", "product", "fact")
    words = _words(name) if len(name) < 60 else []
    if known("verdict").intersection(words):
        return (
            known("side", "filler")
            .union({"review", "text", "feedback", "comments"})
            .issuperset(words)
        )
    return bool(words) and known(*lists, "stars", "date").issuperset(words)


def cell_text(value: object) -> str:
    """A cell as text. An empty one is the empty string."""
    if value is None or value != value:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def is_true(cell: str) -> bool:
    """Read a truth value as a spreadsheet in any usual language saves it."""
    return cell.strip().casefold() in known("yes")


def matching(wanted: str, names: Sequence[str]) -> list[str]:
    """The columns that a name may mean. A dotted path may start at the file's top or lower."""
    return (
        [name for name in names if name == wanted]
        or [name for name in names if is_named(name, wanted)]
        or [name for name in names if wanted.endswith(f".{name}") or name == f"parent.{wanted}"]
    )


def find_column(wanted: str, names: Sequence[str], source: str, option: str) -> str:
    """The column with a name, whatever its case and spacing."""
    found = matching(wanted, names)
    if len(found) == 1:
        return found[0]
    problem = "several columns are named" if found else "there is no column"
    raise RulekitError(f"{source}: {problem} '{wanted}'. {option} takes one of: {listed(names)}.")


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"'{name[:60]}'" for name in islice(names, 60))
