"""rulekit's own output as labels, after a person has corrected it."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from rulekit.disk.columns import find_column, is_named, is_plain, is_true, known, name_key, role
from rulekit.disk.text import open_text
from rulekit.errors import RulekitError
from rulekit.files.edited import Row, by_review, own_columns, split_rows, unguarded
from rulekit.files.labels import Labelled
from rulekit.files.placing import Stated, StatedLabel, place_all
from rulekit.files.tables import tables


def read_table(file: Path) -> Iterator[Labelled]:
    """One row for each opinion, in any order.

    The words in ``aspect`` and ``opinion`` count; offsets only choose among repeats. A row that
    was added without a text belongs to the review with its id, or else to the one above it.
    ``kind``, ``topic`` and ``other`` are optional.
    """
    for source, names, rows in tables(file, "aspect"):
        columns = _columns(names, source)
        usable = (
            row
            for row in split_rows(unguarded(file, rows), columns)
            if row.has_finding
            or (
                row.own["text"] and not row.own["error"].strip() and not row.own["language"].strip()
            )
        )
        reviews: dict[str, tuple[str, list[Row]]] = {}
        for (review_id, text), found in by_review(usable, source).items():
            place = f"{source}, " + (f"id {review_id}" if review_id else f"row {found[0].number}")
            reviews.setdefault(text, (place, []))[1].extend(found)
        has_opinions, has_other = (name in columns.values() for name in ("opinion", "other"))
        for text, (place, found) in reviews.items():
            placed, problems = place_all(text, (_label(row, has_other) for row in found))
            yield Labelled(text, placed, place, has_opinions, misaligned=problems)


def _columns(names: Sequence[str], source: str) -> dict[str, str]:
    """A table that was made by hand may have other names for the text and the polarity."""
    find_column("aspect", names, source, "A table of labels needs it, and")
    columns = own_columns(names)
    if "text" not in columns.values():
        texts = [n for n in names if role(n) == "body" and is_plain(n) and n not in columns]
        if len(texts) != 1:
            raise RulekitError(f"{source}: a table of labels needs the review in a column 'text'.")
        columns[texts[0]] = "text"
    # In rulekit's own tables, ``sentiment`` is that of the whole review.
    if not {"polarity", "sentiment_score", "evidence"} & set(columns.values()):
        named = [n for n in names if known("polarity") & set(name_key(n).split())]
        named += [n for n in names if is_named(n, "label")]
        columns |= dict.fromkeys(named[:1], "polarity")
    return columns


def _label(row: Row, has_other: bool) -> StatedLabel:
    aspect, opinion = (Stated(*s) if s else None for s in map(row.span, ("aspect", "opinion")))
    own = row.own
    other = is_true(own["other"]) if has_other else None
    return StatedLabel(aspect, opinion, own["polarity"], own["kind"], own["topic"], other)


def read_records(file: Path) -> Iterator[Labelled]:
    """Records in JSON Lines."""
    with open_text(file) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line.lstrip("\ufeff"))
                if record.get("error") or record.get("language"):
                    continue
                labels = []
                for item in record["opinions"]:
                    spans = (item.get("aspect"), item.get("opinion"))
                    aspect, opinion = (s and Stated(s["text"], s.get("start")) for s in spans)
                    rest = map(item.get, ("polarity", "kind", "topic", "other"))
                    labels.append(StatedLabel(aspect, opinion, *rest))
                placed, problems = place_all(record["text"], labels)
            except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
                raise RulekitError(
                    f"{file}:{number}: expected a record as 'rulekit extract' writes it ({error!r})"
                ) from error
            yield Labelled(record["text"], placed, f"{file}:{number}", misaligned=problems)
