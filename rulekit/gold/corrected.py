"""rulekit's own output as labels, after a person has corrected it."""

import json
from collections.abc import Iterator
from pathlib import Path

from rulekit.errors import RulekitError
from rulekit.files.cells import unguard
from rulekit.files.columns import ERROR, find_column, is_named, review_rank
from rulekit.files.tables import tables
from rulekit.files.text import open_text
from rulekit.gold.labels import Labelled
from rulekit.gold.placing import Stated, StatedLabel, place_all

_Label = tuple[Stated | None, Stated | None, str | None]


def read_table(file: Path) -> Iterator[Labelled]:
    """One row for each opinion, in any order.

    The words in ``aspect`` and ``opinion`` count; offsets only choose among repeats. A row that
    was added without a text belongs to the review with its id, or else to the one above it.
    """
    for source, names, rows in tables(file, "aspect"):
        find_column("aspect", names, source, "A table of labels needs it, and")
        text = max(names, key=lambda name: (is_named(name, "text"), review_rank(name)))
        if review_rank(text) <= 0 or is_named(text, "opinion"):
            raise RulekitError(f"{source}: a table of labels needs the review in a column 'text'.")
        wanted = (
            "id",
            "aspect",
            "opinion",
            "polarity",
            "aspect_start",
            "opinion_start",
            "error",
            "language",
        )
        columns = {key: next((n for n in names if is_named(n, key)), "") for key in wanted}
        reviews: dict[str, tuple[str, list[_Label]]] = {}
        texts: dict[str, str] = {}
        review = ""
        for number, row in enumerate(rows, 1):
            if ERROR in row:
                raise RulekitError(row[ERROR])
            cells = {key: unguard(row.get(name, "")).strip() for key, name in columns.items()}
            label = (_stated(cells, "aspect"), _stated(cells, "opinion"), cells["polarity"])
            if not (label[0] or label[1]) and (
                cells["error"] or cells["language"] or not row[text]
            ):
                continue
            review = unguard(row[text]) or texts.get(cells["id"], "" if cells["id"] else review)
            if cells["id"]:
                texts[cells["id"]] = review
            place = f"{source}, " + (f"id {cells['id']}" if cells["id"] else f"row {number}")
            reviews.setdefault(review, (place, []))[1].append(label)
        for review, (place, labels) in reviews.items():
            placed, problems = place_all(review, labels)
            yield Labelled(review, placed, place, bool(columns["opinion"]), misaligned=problems)


def _stated(cells: dict[str, str], role: str) -> Stated | None:
    start = cells[f"{role}_start"].replace(",", ".").partition(".")[0]
    return Stated(cells[role], int(start) if start.isdecimal() else None) if cells[role] else None


def read_records(file: Path) -> Iterator[Labelled]:
    """Records in JSON Lines."""
    with open_text(file) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                record = json.loads(line)
                if record.get("error") or record.get("language"):
                    continue
                labels = []
                for item in record["opinions"]:
                    spans = (item.get("aspect"), item.get("opinion"))
                    aspect, opinion = (s and Stated(s["text"], s.get("start")) for s in spans)
                    rest = map(item.get, ("polarity", "kind", "topic", "other"))
                    labels.append(StatedLabel(aspect, opinion, *rest))
                placed, problems = place_all(record["text"], labels)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise RulekitError(
                    f"{file}:{number}: expected a record as 'rulekit extract' writes it ({error!r})"
                ) from error
            yield Labelled(record["text"], placed, f"{file}:{number}", misaligned=problems)
