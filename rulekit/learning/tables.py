"""The learned lexicons as files that a user can edit, and a rerun leaves edited."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from rulekit.disk.cells import guard
from rulekit.errors import RulekitError
from rulekit.files.outputs import check_output, replacing
from rulekit.learning.notes import Notes
from rulekit.lexicon import normalise
from rulekit.lexicon.tsv import is_unedited, read_lexicons, read_rows
from rulekit.settings import Settings

Row = dict[str, str]
COLUMNS = (
    "term",
    "polarity",
    "aspect",
    "upos",
    "kind",
    "count",
    "rank",
    "example",
    "chain",
    "learned",
)
_ENTRY = COLUMNS[:5]
_MEMORY = ".written.json"


def _key(row: Mapping[str, str]) -> tuple[str, str]:
    return normalise(row["term"]), normalise(row.get("aspect", ""))


def _entry(row: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(row.get(column, "") for column in _ENTRY)


class Tables:
    """A folder of learned lexicons. It remembers what it wrote, to tell what was since deleted."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        memory = folder / _MEMORY
        self._written: dict[str, list[Row]] = (
            json.loads(memory.read_bytes()) if memory.exists() else {}
        )
        self._numbered = {f.stem: read_rows(f) for f in sorted(folder.glob("*.tsv"))}
        self._present = {name: [row for _, row in rows] for name, rows in self._numbered.items()}

    def check(self, names: Iterable[str], inputs: Sequence[Path], settings: Settings) -> None:
        """Refuse to rewrite a file that the run reads, or one that is no lexicon."""
        for file in (self._folder / f"{name}.tsv" for name in names if name in self._present):
            check_output(file, inputs, settings)
            try:
                read_lexicons(file)
            except RulekitError as error:
                raise RulekitError(f"{error}. Mend that file, or give another folder.") from None

    def _deleted(self, name: str) -> list[Row]:
        present = set(map(_key, self._present.get(name, ())))
        written = self._written.get(name, ()) if name in self._present else ()
        return [row for row in written if _key(row) not in present]

    def rejected(self) -> set[tuple[str, str]]:
        """The terms that the user deleted or set to ``none``. Nothing is learned through them."""
        struck = {
            name: [row for row in rows if row.get("polarity", "").casefold() == "none"]
            + self._deleted(name)
            for name, rows in self._present.items()
        }
        return {
            (name, _key(r)[0]) for name, rows in struck.items() for r in rows if not r.get("aspect")
        }

    def write(self, learned: Mapping[str, Sequence[Row]]) -> None:
        """Write each lexicon. The user's changed and added rows stay; deleted ones stay out."""
        self._folder.mkdir(parents=True, exist_ok=True)
        memory = dict(self._written)
        for name, rows in learned.items():
            deleted = self._deleted(name)
            written = set(map(_entry, self._written.get(name, ())))
            edited = [row for row in self._present.get(name, ()) if _is_edited(row, written)]
            taken = {*map(_key, deleted), *map(_key, edited)}
            fresh = [row for row in rows if _key(row) not in taken]
            header = list(
                dict.fromkeys([*COLUMNS, *(column for row in edited for column in row if column)])
            )
            self._write_file(name, header, [*edited, *fresh])
            kept = [row for row in self._written.get(name, ()) if _key(row) in taken]
            memory[name] = kept + [{c: row.get(c, "") for c in _ENTRY} for row in fresh]
        with replacing(self._folder / _MEMORY) as file:
            file.write_text(json.dumps(memory))

    def _write_file(self, name: str, header: Sequence[str], rows: Sequence[Row]) -> None:
        """A comment stays above its row, or else goes to the end."""
        file = self._folder / f"{name}.tsv"
        notes = Notes(file, {number: _key(row) for number, row in self._numbered.get(name, ())})
        with (
            replacing(file) as partial,
            partial.open("w", encoding="utf-8-sig", errors="replace", newline="") as stream,
        ):
            table = csv.writer(stream, delimiter="\t", lineterminator="\n")
            stream.writelines(notes.top)
            table.writerow(c if c in COLUMNS else guard(notes.titles.get(c, c)) for c in header)
            for row in rows:
                stream.writelines(notes.above.pop(_key(row), ()))
                table.writerow(guard(row.get(column, "")) for column in header)
            stream.writelines(chain.from_iterable(notes.above.values()))


def _is_edited(row: Row, written: set[tuple[str, ...]]) -> bool:
    noted = any(value for column, value in row.items() if column and column not in COLUMNS)
    return noted or not is_unedited(row) or _entry(row) not in written
