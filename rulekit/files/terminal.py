"""Results as a table for a person at a terminal."""

import codecs
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import BinaryIO, TextIO, cast

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rulekit import messages
from rulekit.files.formats import Writer
from rulekit.records import Opinion, Result

_COLOURS = {"positive": "green", "negative": "red", "conflict": "yellow"}
_WIDTHS = {"id": 6, "aspect": 16, "opinion": 16, "polarity": 9, "conf": 4}


def printable(text: str) -> Text:
    """Users' text, with no markup read into it and no control character left to act."""
    return Text(messages.printable(" ".join(text.split())))


def _whole(result: Result) -> str:
    return f"no opinion; sentiment {result.sentiment.label}"


def _place(column: str | None, result: Result) -> list[str]:
    return [f"in {column}"] if column and len(result.columns) > 1 else []


def _added(extra: Mapping[str, object]) -> list[str]:
    return [f"{name}: {value}" for name, value in extra.items()]


def _about(opinion: Opinion, result: Result) -> Text:
    parts = [opinion.kind, opinion.topic, "of a rival" * opinion.other, *_added(opinion.extra)]
    about = printable(", ".join([*filter(None, parts), *_place(opinion.column, result)]))
    evidence = printable(", ".join(item.name for item in opinion.evidence))
    return about.append(f"; {evidence.plain}", "dim")


def _write(results: Iterable[Result], stream: BinaryIO) -> None:
    console = Console(file=cast("TextIO", codecs.getwriter("utf-8")(stream, "replace")))
    results, first = iter(results), True
    while page := list(islice(results, 100)):
        table = Table(box=None, show_header=first, padding=(0, 1, 0, 0), expand=True)
        for name, width in _WIDTHS.items():
            table.add_column(name, width=width, overflow="fold")
        table.add_column("kind, topic, evidence", ratio=1, overflow="fold")
        for result in page:
            for opinion in result.opinions:
                table.add_row(
                    printable(result.id),
                    *(
                        printable(span.text if span else "-")
                        for span in (opinion.aspect, opinion.opinion)
                    ),
                    Text(opinion.polarity, _COLOURS.get(opinion.polarity, "")),
                    f"{opinion.confidence:.2f}",
                    _about(opinion, result),
                )
            for comparison in result.comparisons:
                spans = (comparison.subject, comparison.comparing_word, comparison.object)
                subject, word, other = (span.text if span else "-" for span in spans)
                kind = f"compared with {other}" if comparison.object else comparison.type
                table.add_row(
                    *map(printable, (result.id, subject, word, comparison.direction)),
                    f"{comparison.confidence:.2f}",
                    printable(", ".join([kind, *_place(comparison.column, result)])),
                )
            if not result.opinions:
                note = result.error or (result.language and f"in language '{result.language}'")
                table.add_row(
                    printable(result.id), "-", "-", "", "", printable(note or _whole(result))
                )
            if result.extra:
                said = printable(", ".join(_added(result.extra)))
                table.add_row(printable(result.id), "", "", "", "", said)
        console.print(table)
        first = False


TABLE = Writer(_write)
