"""Telling what a file holds where its name does not: its format, or that rulekit wrote it."""

import json
from contextlib import suppress
from io import StringIO
from itertools import islice
from pathlib import Path

from rulekit.disk.columns import ERROR, is_plain, known, name_key
from rulekit.disk.headers import is_evident, is_surely_header, is_value, names_review
from rulekit.disk.paths import format_of
from rulekit.disk.text import HEAD, STDIN, encoding_of, open_bytes, open_text
from rulekit.errors import RulekitError
from rulekit.files.formats import ReadOptions
from rulekit.files.tables import table_in, tables
from rulekit.files.workbooks import visible_sheets
from rulekit.messages import silenced

_SIGNATURES = {b"PK\3\4": ".xlsx", b"PAR1": ".parquet"}
_OWN_HEADERS = (
    {"id", "aspect", "opinion", "polarity", "evidence"},
    {"aspect", "opinion", "aspect start", "opinion start"},
    {"term", "chain", "learned"},
    {"group", "term", "count"},
    {"section", "count", "opinions"},
)


def format_within(file: Path, options: ReadOptions) -> str:
    """The suffix that suits standard input or a ``.txt`` file."""
    with open_bytes(file) as stream:
        head = stream.peek(HEAD)[:HEAD]
        if head[:4] in _SIGNATURES:
            return _SIGNATURES[head[:4]]
        encoding = options.encoding or encoding_of(stream, file)
    text = head.decode(encoding, "replace").lstrip("\ufeff \r\n")
    if suffix := _json_format(text):
        return suffix
    if text.startswith(("# newdoc", "# sent_id", "# text =", "# global.columns")):
        return ".conllu"
    if text.startswith(("<?xml", "<sentences", "<Reviews")):
        return ".xml"
    piped = file == STDIN
    if piped and (options.text_columns or options.id_column or set(options.keep) - {"*"}):
        return ".csv"
    with silenced():
        return ".csv" if _is_table(text, options, piped=piped) else ".txt"


def _json_format(text: str) -> str | None:
    squeezed = "".join(text[:200].split())
    if squeezed.startswith(("[{", '["', "[[", "[]")):
        return ".json"
    if not squeezed.startswith('{"'):
        return None
    first, _, rest = text.partition("\n")
    return ".jsonl" if first.rstrip().endswith("}") and rest.strip() else ".json"


def _is_table(text: str, options: ReadOptions, *, piped: bool) -> bool:
    lines = StringIO(text, newline="").readlines()
    headed = table_in(lines[:-1] if len(text) > HEAD / 4 else lines, "", options.text_columns)
    if headed is None:
        return False
    header, rows = headed.header, list(islice(headed.table.rows, 20))
    if len(header) == 1:
        words = set(name_key(header[0]).split())
        return piped and is_plain(header[0]) and bool(words & known("surely a header"))
    if options.text_columns:
        return names_review(header, options.text_columns)
    # Prose has commas too, but a space follows them.
    tight = not any(f"{mark} {header[1].strip() or '?'}" in text for mark in ",;")
    if is_evident(header) and (tight or is_surely_header(header)):
        return True
    regular = bool(rows) and all(ERROR not in row and row[headed.table.names[-1]] for row in rows)
    named = any(map(is_plain, header)) and not any(map(is_value, header))
    if piped:
        return tight and bool(rows) and (regular or named)
    return tight and named and regular


def is_own_output(file: Path, *, parses: bool = True) -> bool:
    """Whether rulekit wrote a file: results, a summary, groups or learned terms."""
    suffix = format_of(file)
    with silenced(), suppress(RulekitError, ValueError, OSError, RecursionError):
        if suffix == ".parquet":
            from rulekit.files.readers import parquet_rows

            return _is_own_header(list(next(parquet_rows(file), ())))
        if suffix == ".xlsx":
            with visible_sheets(file) as sheets:
                if sheets and sheets[0][0] == "overview":  # the first sheet of a summary
                    return [row.cells for row in islice(sheets[0][1], 1)] == [["total", "count"]]
        if suffix in (".csv", ".tsv", ".xlsx"):
            return any(_is_own_header(table.names) for table in tables(file, None))
        with open_text(file) as stream:
            start = stream.readline(2**24) if suffix in (".jsonl", ".ndjson") else stream.read(HEAD)
        if suffix == ".conllu":
            return "\n# opinions = " in start or (parses and "\n# review = " in start)
        if suffix == ".json":
            return start.startswith('{\n "overview": [\n  {\n   "total":')
        if suffix in (".jsonl", ".ndjson"):
            record = json.loads(start)
            return isinstance(record, dict) and {"opinions", "comparisons", "fields"} <= set(record)
    return False


def _is_own_header(names: list[str]) -> bool:
    keys = set(map(name_key, names))
    return any(header <= keys for header in _OWN_HEADERS)
