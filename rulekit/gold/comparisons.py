"""Labelled comparisons: COQE, ComOM, Jindal and Liu, CompSent-19, and corrected records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rulekit.disk.paths import format_of
from rulekit.disk.text import open_text, read_text
from rulekit.errors import RulekitError
from rulekit.files.labels import Offsets
from rulekit.files.placing import MisalignedError, Stated, place
from rulekit.files.tables import tables
from rulekit.gold.formats import gold_files
from rulekit.graph import ROLES, ComparisonType, Direction

Element = tuple[Offsets, ...]
"""The runs of words that make up one element; none if it is not stated."""
Verdict = tuple[ComparisonType | None, Direction | None]

_COQE: dict[str, Verdict] = {
    "1": (None, "better"),
    "-1": (None, "worse"),
    "0": ("equative", "equal"),
    "2": ("non-equative", "different"),
}
_COMOM: dict[str, Verdict] = {
    "COM+": ("non-equative", "better"),
    "COM-": ("non-equative", "worse"),
    "COM": ("non-equative", None),
    "DIF": ("non-equative", "different"),
    "EQL": ("equative", "equal"),
    "SUP+": ("superlative", "better"),
    "SUP-": ("superlative", "worse"),
    "SUP": ("superlative", "different"),
}
_JINDAL: dict[str, Verdict] = {
    "1": ("non-equative", None),
    "2": ("equative", "equal"),
    "3": ("superlative", None),
    "4": ("non-equative", "different"),
}
_BANNER = re.compile(r"^\*{5,}.*\n(.*\n){0,3}?\*{5,}.*", re.MULTILINE)
"""The name of a source, between two lines of asterisks."""


class GoldComparison(NamedTuple):
    """``type`` and ``direction`` are missing where the corpus does not give them."""

    word: Element
    subject: Element
    object: Element
    feature: Element
    type: ComparisonType | None
    direction: Direction | None


@dataclass(frozen=True)
class Compared:
    """A text and its comparisons. They are ``exact`` if every element is marked by position."""

    text: str
    comparisons: tuple[GoldComparison, ...]
    place: str
    exact: bool = True


def _element(text: str, tokens: Sequence[Offsets], written: Iterable[str]) -> Element:
    """From ``index&&token`` items, counted from 1."""
    runs: list[Offsets] = []
    for index in (int(item.partition("&&")[0]) for item in written if "&&" in item):
        token = tokens[index - 1]
        joined = (
            runs and runs[-1].end <= token.start and not text[runs[-1].end : token.start].strip()
        )
        runs.append(Offsets(runs.pop().start, token.end) if joined else token)
    return tuple(runs)


def _tokens(text: str, tokenised: str) -> list[Offsets] | None:
    """Where each token stands in the text, if the two differ only in spaces."""
    found, done = [], 0
    for token in tokenised.split():
        start = text.find(token, done)
        if start < 0 or text[done:start].strip():
            return None
        done = start + len(token)
        found.append(Offsets(start, done))
    return found


def _quintuples(file: Path) -> Iterator[Compared]:
    """A sentence on one line, and each of its quintuples on a line below: COQE or ComOM."""
    blocks: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if line.startswith(('{"', "[[")) and "\t" not in line.strip() and blocks:
            blocks[-1][2].append(line.strip())
        elif line.strip():
            blocks.append((number, line, []))
    for number, line, labels in blocks:
        text, _, second = line.partition("\t")
        tokenised = text if second.strip() in ("0", "1", "") else second
        if (tokens := _tokens(text, tokenised)) is None:
            text, tokens = tokenised, _tokens(tokenised, tokenised) or []
        found = []
        try:
            for label in labels:
                if label.startswith("{"):
                    item = json.loads(label)
                    parts = [item[key] for key in ("predicate", "subject", "object", "aspect")]
                    verdict = _COMOM[item["label"]]
                else:
                    *roles, word, sign = label[2:-2].split("];[")
                    if not sign:
                        continue
                    parts, verdict = [part.split() for part in (word, *roles)], _COQE[sign]
                elements: list[Any] = [_element(text, tokens, part) for part in parts]
                found.append(GoldComparison._make([*elements, *verdict]))
        except (ValueError, KeyError, IndexError, TypeError) as error:
            raise RulekitError(f"{file}:{number}: a quintuple cannot be read ({error!r})") from None
        yield Compared(text, tuple(found), f"{file}:{number}")


def _placed(text: str, words: str | None, start: int | None = None) -> Element:
    try:
        found = place(text, Stated(words or "", start))
    except MisalignedError:
        return ()
    return (found,) if found else ()


def _blanked(banner: re.Match[str]) -> str:
    return "\n" * banner[0].count("\n")


def _jindal(file: Path) -> Iterator[Compared]:
    """Sentences in ``<cs-N>`` tags, with relations such as ``1_zen 2_ipod 3_sound (better)``."""
    blocks: list[tuple[int, str, list[str], list[str]]] = []
    kinds: list[str] = []
    for number, line in enumerate(_BANNER.sub(_blanked, read_text(file)).split("\n"), 1):
        if tags := re.match(r"\s*(<?/?cs-[1-4]>)+", line):
            kinds = re.findall(r"<cs-([1-4])>", tags[0])
            line = line[tags.end() :].strip(" .")  # a relation may follow its closing tag
        line = line.strip()
        if blocks and blocks[-1][2] and not kinds and re.match(r"\W*[123]_|\(\w[\w ]*\)$", line):
            blocks[-1][3].append(line)
        elif line.strip("*"):
            blocks.append((number, line, kinds, []))
    for number, text, kinds, relations in blocks:
        found = []
        for at, relation in enumerate(relations or [""] * bool(kinds)):
            word = re.search(r"\(([^()]*)\)[^()]*$", relation)
            named = re.findall(
                r"([123])_(.*?)(?=\s[123]_|$)", relation[: word.start() if word else None]
            )
            subject, other, feature = (_placed(text, dict(named[::-1]).get(n)) for n in "123")
            verdict = _JINDAL[kinds[min(at, len(kinds) - 1)]]
            said = _placed(text, word[1] if word else None)
            found.append(GoldComparison(said, subject, other, feature, *verdict))
        yield Compared(text, tuple(found), f"{file}:{number}", exact=False)


def _compsent(file: Path) -> Iterator[Compared]:
    """The label is that of the object named first. NONE may compare others, and is skipped."""
    directions: dict[str, Direction] = {"BETTER": "better", "WORSE": "worse"}
    for source, _, rows in tables(file, "most_frequent_label"):
        for number, row in enumerate(rows, 1):
            if direction := directions.get(row["most_frequent_label"]):
                text = row["sentence"]
                first, second = sorted(_placed(text, row[key]) for key in ("object_a", "object_b"))
                label = GoldComparison((), first, second, (), None, direction)
                yield Compared(text, (label,), f"{source}, row {number}", exact=False)


def _records(file: Path) -> Iterator[Compared]:
    for number, line in enumerate(read_text(file).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            text, found = record["text"], []
            for item in record["comparisons"]:
                spans = (item.get(key) or {} for key in ("comparing_word", *ROLES))
                elements: list[Any] = [_placed(text, s.get("text"), s.get("start")) for s in spans]
                found.append(
                    GoldComparison._make([*elements, item.get("type"), item.get("direction")])
                )
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise RulekitError(
                f"{file}:{number}: expected a record as 'rulekit extract' writes it ({error!r})"
            ) from error
        if not (record.get("error") or record.get("language")):
            yield Compared(text, tuple(found), f"{file}:{number}")


def reader_for(file: Path) -> Callable[[Path], Iterator[Compared]] | None:
    """The reader for a corpus that labels comparisons and nothing else."""
    if format_of(file) not in (".txt", ".csv"):
        return None
    with open_text(file) as stream:
        start = stream.read(200_000).replace("\r", "\n")
    if "most_frequent_label" in start.partition("\n")[0]:
        return _compsent
    if re.search(r"^\s*<cs-[1-4]>", start, re.MULTILINE):
        return _jindal
    return _quintuples if re.search(r'^(\[\[.*\];\[|\{"subject")', start, re.MULTILINE) else None


def comparison_files(path: Path) -> list[Path]:
    """The file, or a folder's labelled files. A ComOM review may have no comparison to show."""
    files = gold_files(path)
    readers = {file: reader_for(file) for file in files}
    labelled = {file.parent for file in files if readers[file] is _quintuples}
    return [
        file
        for file in files
        if readers[file] or file.parent in labelled or format_of(file) == ".jsonl" or file == path
    ]


def read_comparisons(files: Sequence[Path]) -> list[Compared]:
    """Read files that ``comparison_files`` gave."""
    readers = [_records if format_of(file) == ".jsonl" else reader_for(file) for file in files]
    if files and not any(readers):
        raise RulekitError(
            f"{files[0]} labels no comparison. Give COQE, ComOM, Jindal and Liu or CompSent-19 "
            "files, or corrected JSON Lines from extract."
        )
    pairs = zip(files, readers, strict=True)
    return [text for file, read in pairs for text in (read or _quintuples)(file)]
