"""Texts and words with their translations."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

from rulekit.disk.columns import find_column
from rulekit.disk.paths import files_in, format_of
from rulekit.disk.text import open_xml, read_text
from rulekit.errors import RulekitError
from rulekit.files.tables import tables
from rulekit.text.language import likeliest_language

Pair = tuple[str, str]
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_pairs(paths: Sequence[Path], lang: str, other: str) -> list[Pair]:
    """Pairs with the text in ``lang`` first.

    They come from TMX, from two columns, or from two files such as ``a.hi`` and ``a.en``.
    """
    suffixes = (f".{lang}", f".{other}", ".tsv", ".csv", ".xlsx", ".txt", ".tmx")
    pairs: list[Pair] = []
    twins: dict[Path, Path] = {}
    for file in (file for path in paths for file in files_in(path, suffixes, "parallel")):
        suffix = format_of(file)
        if suffix in suffixes[:2]:
            before, _, after = file.name.rpartition(suffix)
            own, foreign = (file.with_name(before + code + after) for code in suffixes[:2])
            twins[own] = foreign
        else:
            pairs += _tmx(file, lang, other) if suffix == ".tmx" else _columns(file, lang, other)
    for own, foreign in twins.items():
        left, right = (read_text(file).rstrip("\n").split("\n") for file in (own, foreign))
        if len(left) != len(right):
            raise RulekitError(f"{own} has {len(left):,} lines, and {foreign} {len(right):,}.")
        pairs += zip(left, right, strict=True)
    return [
        (own.strip(), foreign.strip()) for own, foreign in pairs if own.strip() and foreign.strip()
    ]


def _tmx(file: Path, lang: str, other: str) -> Iterator[Pair]:
    try:
        with open_xml(file) as stream:
            units = list(ElementTree.parse(stream).iter("tu"))
    except ElementTree.ParseError as error:
        raise RulekitError(f"{file} is not valid TMX: {error}") from error
    for unit in units:
        texts = {
            side.get(_XML_LANG, side.get("lang", "")).lower().partition("-")[0]: "".join(
                seg.itertext()
            )
            for side in unit.iter("tuv")
            for seg in side.iter("seg")
        }
        yield texts.get(lang, ""), texts.get(other, "")


def _columns(file: Path, lang: str, other: str) -> list[Pair]:
    """Any table whose header has the two codes; or two bare columns, told apart by their text."""
    lines = [] if format_of(file) == ".xlsx" else read_text(file).split("\n")
    cells = ({cell.strip('" ').lower() for cell in re.split("[\t,;]", x)} for x in lines[:30])
    if not lines or any({lang, other} <= row for row in cells):
        return [
            (row[own], row[foreign])
            for source, names, rows in tables(file, lang)
            for own, foreign in [[find_column(c, names, source, "It") for c in (lang, other)]]
            for row in rows
        ]
    delimiter = "\t" if any("\t" in line for line in lines[:20]) else None
    split = [line.split(delimiter) for line in lines if line.strip()]
    pairs = [(row[0], row[1]) for row in split if len(row) > 1]
    if not pairs or (not delimiter and sum(len(row) == 2 for row in split) < len(split) / 2):
        raise RulekitError(
            f"{file}: expected a text and its translation with a tab between, or a table with "
            f"the columns '{lang}' and '{other}'."
        )
    header = tuple(cell.strip().lower() for cell in pairs[0])
    if set(header) == {lang, other}:
        found, pairs = header, pairs[1:]
    else:
        found = tuple(
            likeliest_language(" ".join(column)) for column in zip(*pairs[:2000], strict=True)
        )
    ahead, behind = found[0] == lang or found[1] == other, found[0] == other or found[1] == lang
    if ahead == behind:
        raise RulekitError(
            f"{file}: cannot tell which column is '{lang}' and which is '{other}'. Put the two "
            "codes in a first line."
        )
    return pairs if ahead else [(right, left) for left, right in pairs]
