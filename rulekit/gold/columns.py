"""Reviews with one label each, from a column beside the text."""

from collections.abc import Sequence
from pathlib import Path

from rulekit.disk.columns import cell_text, find_column, known, listed, name_key
from rulekit.errors import RulekitError
from rulekit.files.stars import choose_stars
from rulekit.messages import say, warn
from rulekit.pipeline.inputs import read_reviews
from rulekit.records import Review

LABEL_NAMES = tuple(sorted(known("label")))
STAR_NAMES = tuple(sorted(known("plainly stars") | {"score"}))


def evident_column(names: Sequence[str], usual: Sequence[str]) -> list[str]:
    """The columns that have one of the usual names, or else hold one as a word."""
    exact = [name for name in names if name_key(name) in usual]
    holding = [name for name in names if not set(name_key(name).split()).isdisjoint(usual)]
    return exact or holding or [name for name in names if len(names) == 1]


def read_column(
    paths: Sequence[Path],
    usual: Sequence[str],
    text_column: str | Sequence[str] | None,
    label_column: str | None,
) -> list[tuple[str, str]]:
    """Each row's text and label. Rows that lack either are counted and left out."""
    rows, lacking = [], 0
    for path in paths:
        reviews = list(read_reviews(path, text_column=text_column, keep="*"))
        for review in reviews:
            if review.error:
                raise RulekitError(review.error)
        columns = _columns(reviews, usual, label_column, path) if reviews else []
        for review in reviews:
            label = next(
                filter(None, (cell_text(review.fields.get(n)).strip() for n in columns)), ""
            )
            if label and review.text.strip():
                rows.append((review.text, label))
            else:
                lacking += 1
    if lacking:
        warn(f"{lacking:,} row(s) have no text or no label, and are left out.")
    return rows


def _columns(
    reviews: Sequence[Review], usual: Sequence[str], wanted: str | None, path: Path
) -> list[str]:
    """The column of labels. A folder's files may each have their own name for it."""
    names = list(reviews[0].fields)
    if wanted:
        return [find_column(wanted, names, str(path), "--label-column")]
    cells = {name: [review.fields.get(name) for review in reviews] for name in names}
    found = evident_column(names, usual)
    together = any(sum(review.fields.get(n) is not None for n in found) > 1 for review in reviews)
    if usual == STAR_NAMES and (together or len(found) < 2) and (stars := choose_stars(cells)):
        return [stars[0]]
    if together or not found:
        raise RulekitError(
            f"{path}: cannot tell which column holds the labels. --label-column takes: "
            f"{listed(found or names) or 'none, as it has only text'}."
        )
    say(f"{path}: the labels are in {listed(found)}.")
    return found
