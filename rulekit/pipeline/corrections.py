"""Results that a person has corrected, which take the place of what a run finds in those texts."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from rulekit.files.placing import MisalignedError, Stated, place
from rulekit.files.results import Record, read_records
from rulekit.graph import Evidence, Graph, Link, Span
from rulekit.messages import warn
from rulekit.opinions.layers import OPINIONS
from rulekit.records import Result

_SIGNS = {"positive": 1, "negative": -1}
_USUAL_STRENGTH = 0.5
_ROLES = ("aspect", "opinion")


def _key(text: str) -> str:
    """A spreadsheet may change line ends and the coding of accents, and trim spaces."""
    return " ".join(normalize("NFC", text).split())


class Corrections:
    """Of several files that have a text, the last counts. Within it, the row's id decides."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._texts: dict[str, tuple[Evidence, dict[str, list[Record]]]] = {}
        for file in files:
            found: dict[str, dict[str, list[Record]]] = {}
            for record in read_records(file):
                skipped = record.get("error") or record.get("language")
                if (key := _key(record["text"])) and (record["opinions"] or not skipped):
                    # A review has several records if its rows differ in their spaces.
                    found.setdefault(key, {}).setdefault(str(record["id"]), []).append(record)
            _check(file, (r for by_id in found.values() for own in by_id.values() for r in own))
            evidence = Evidence("correction", file.name)
            self._texts |= {key: (evidence, records) for key, records in found.items()}

    def _parts(self, result: Result) -> list[tuple[int, int]]:
        """The corrected stretches: the whole text, or else those of its columns."""
        if _key(result.text) in self._texts:
            return [(0, len(result.text))]
        columns = ((column.start, column.end) for column in result.columns)
        return [part for part in columns if _key(result.text[slice(*part)]) in self._texts]

    def cover(self, result: Result) -> bool:
        return bool(self._parts(result))

    def apply(self, graph: Graph, result: Result) -> None:
        """Replace a graph's findings, before the stages that read them run."""
        for start, end in self._parts(result):
            evidence, records = self._texts[_key(result.text[start:end])]
            own = records.get(result.id) or [*records.values()][-1]
            found, inside = graph.links.get(OPINIONS, ()), graph.words_at(start, end)
            links = [link for link in found if link.order()[0] not in inside]
            for record in own:
                stated = []
                for item in record["opinions"]:
                    aspect, said = (_span(graph, record, item[r], start, end) for r in _ROLES)
                    if aspect or said:
                        stated.append(_corrected(Link(aspect, said, (evidence,)), item, found))
                links += [link for link in stated if link not in links]
            graph.links[OPINIONS] = sorted(links, key=Link.order)


def _check(file: Path, records: Iterable[Record]) -> None:
    astray = [
        f"'{span['text']}' in id {record['id']}"
        for record in records
        for item in record["opinions"]
        for span in (item["aspect"], item["opinion"])
        if span and span["text"] != record["text"][span["start"] : span["end"]]
    ]
    if astray:
        warn(
            f"{file}: {len(astray):,} aspect(s) or opinion(s) are not words of their review, such "
            f"as {astray[0]}. Those keep the words at their offsets, or without any are left out."
        )


def _span(graph: Graph, record: Record, span: Record | None, start: int, end: int) -> Span | None:
    """By the words at its offsets, since a record's span is always a part of its text."""
    if not span:
        return None
    stated = Stated(record["text"][span["start"] : span["end"]], span["start"])
    try:
        found = place(graph.text[start:end], stated)
    except MisalignedError:
        return None
    words = graph.words_at(start + found.start, start + found.end) if found else None
    return graph.span(words.start, words.stop) if words else None


def _corrected(link: Link, item: Record, found: Iterable[Link]) -> Link:
    """What the table does not say comes from the run's own finding on those words."""
    ours = link.opinion or link.aspect
    alike = (o for o in found if ours and (s := o.opinion or o.aspect) and s.overlaps(ours))
    own = next(alike, link)
    return replace(
        link,
        polarity=item["polarity"],
        score=_SIGNS.get(item["polarity"], 0) * (abs(item["score"]) or _USUAL_STRENGTH),
        negated=item["negated"],
        binding=True,
        kind=item["kind"],
        topic=item["topic"] or own.topic,
        other=item["other"],
        extra=own.extra,
    )
