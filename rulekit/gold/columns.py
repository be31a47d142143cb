"""Reviews with one label each, from a column beside the text."""

from collections.abc import Sequence
from pathlib import Path

from rulekit.errors import RulekitError
from rulekit.files.columns import cell_text, find_column, name_key
from rulekit.files.inputs import read_reviews
from rulekit.messages import warn

LABEL_NAMES = ("label", "sentiment", "category", "class", "polarity")
STAR_NAMES = ("stars", "rating", "overall", "score")


def evident_column(names: Sequence[str], usual: Sequence[str]) -> list[str]:
    """The columns that have one of the usual names, or else hold one as a word."""
    exact = [name for name in names if name_key(name) in usual]
    holding = [name for name in names if not set(name_key(name).split()).isdisjoint(usual)]
    return exact or holding or [name for name in names if len(names) == 1]


def read_column(
    paths: Sequence[Path], usual: Sequence[str], text_column: str | None, label_column: str | None
) -> list[tuple[str, str]]:
    """Each row's text and label. Rows that lack either are counted and left out."""
    rows, lacking = [], 0
    chosen: dict[tuple[str, ...], str] = {}
    for path in paths:
        for review in read_reviews(path, text_column=text_column, keep="*"):
            if review.error:
                raise RulekitError(review.error)
            if (names := tuple(review.fields)) not in chosen:
                chosen[names] = _column(names, usual, label_column, path)
            label = cell_text(review.fields[chosen[names]]).strip()
            if label and review.text.strip():
                rows.append((review.text, label))
            else:
                lacking += 1
    if lacking:
        warn(f"{lacking:,} row(s) have no text or no label, and are left out.")
    return rows


def _column(names: Sequence[str], usual: Sequence[str], wanted: str | None, path: Path) -> str:
    if wanted:
        return find_column(wanted, names, str(path), "--label-column")
    if len(found := evident_column(names, usual)) != 1:
        listed = ", ".join(f"'{name}'" for name in found or names) or "none, as it has only text"
        raise RulekitError(
            f"{path}: cannot tell which column holds the labels. --label-column takes: {listed}."
        )
    return found[0]
