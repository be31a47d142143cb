import csv
import gzip
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit.disk.cells import guard, unguard
from rulekit.files.sheets import rejoined, write_sheets
from rulekit.files.terminal import TABLE
from rulekit.files.writers import WRITERS, write_workbook
from rulekit.records import Column, Opinion, Phrase

INPUT = 'id,text,score\n004,=1+1 The lid is flimsy.,@x\n2,,-3\n3,"Great lamp, awful cord. <script>",NA\n'


@pytest.fixture
def extract(write, tmp_path):
    def extract(name):
        rulekit.extract(write("in.csv", INPUT), tmp_path / name, keep="score", preset="rules")
        return tmp_path / name

    return extract


def test_csv_has_a_row_for_each_opinion_and_no_formula(extract):
    rows = list(csv.DictReader(extract("out.csv").read_text("utf-8-sig").splitlines()))
    assert [(r["id"], r["aspect"], r["polarity"], r["fields.score"]) for r in rows] == [
        ("004", "lid", "negative", "'@x"),
        ("2", "", "", "-3"),
        ("3", "lamp", "positive", "NA"),
        ("3", "cord", "negative", "NA"),
    ]
    assert rows[0]["text"] == "'=1+1 The lid is flimsy."
    assert float(rows[0]["score"]) < 0


def test_xlsx_parquet_and_frames_hold_the_same_and_text_stays_text(extract, rules_pipeline):
    header, *rows = openpyxl.load_workbook(extract("out.xlsx")).active.iter_rows()
    cells = {name.value: cell for name, cell in zip(header, rows[0], strict=True)}
    assert (cells["text"].value, cells["text"].data_type, cells["id"].value) == (
        "=1+1 The lid is flimsy.",
        "s",
        "004",
    )
    table = pd.read_parquet(extract("out.parquet"))
    frame = rules_pipeline.frame(pd.read_csv(io.StringIO(INPUT), dtype=str), keep="score")
    for column in ("id", "aspect", "confidence"):
        at = list(cells).index(column)
        assert (
            [row[at].value or 0 for row in rows]
            == list(table[column].astype(object).fillna(0))
            == list(frame[column].astype(object).fillna(0))
        )


def test_what_exceeds_a_sheet_or_a_cell_goes_on():
    results = [rulekit.Result(str(n), "x" * 40_000 if n == 4 else "text") for n in range(5)]
    stream = io.BytesIO()
    write_workbook(results, stream, sheet_rows=3)
    rows = [row for sheet in openpyxl.load_workbook(stream) for row in list(sheet.values)[1:]]
    assert [row[0] for row in rows] == list("01234")
    assert sum(str(cell).count("x") for cell in rows[4]) == 40_000


def test_annotated_conllu_reads_back_to_the_same_records(extract, tmp_path, records):
    assert "Aspect=1:negative" in extract("out.conllu").read_text()
    rulekit.extract(tmp_path / "out.conllu", tmp_path / "again.jsonl", preset="rules")
    direct = records(gzip.decompress(extract("out.jsonl.gz").read_bytes()))
    assert records((tmp_path / "again.jsonl").read_text()) == [
        record | {"fields": {}} for record in direct
    ]


def written(suffix, *results):
    stream = io.BytesIO()
    (WRITERS.get(suffix) or TABLE).write(results, stream)
    return stream.getvalue()


def complaints(count, **fields):
    """A review of two columns, with as many findings as its second has sentences."""
    text = "Hm\n\n" + "".join(f"Lid {n:05} broke. " for n in range(count))
    opinions = [
        Opinion(
            Phrase("Lid", at, at + 3),
            Phrase("broke", at + 10, at + 15),
            "negative",
            -0.5,
            False,
            0.9,
            (),
            "event",
            "quality",
            True,
            "cons",
        )
        for at in range(4, len(text), 17)
    ]
    columns = [Column("title", 0, 2), Column("cons", 4, len(text))]
    return rulekit.Result("7", text, fields, opinions, columns=columns)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_a_table_grows_linearly_with_a_review(suffix):
    small, large = (len(written(suffix, complaints(n, about="x" * 20 * n))) for n in (400, 1600))
    assert large < 5 * small < 500_000


def test_only_a_long_text_or_field_stands_in_the_first_row_alone():
    short, long = complaints(3, shop="A", about="x" * 6000), complaints(400, shop="B", about="y")
    rows = list(csv.DictReader(io.StringIO(written(".csv", short, long).decode("utf-8-sig"))))
    assert [row["text"] for row in rows] == [short.text] * 3 + [long.text] + [""] * 399
    assert [row["about"] for row in rows[:5]] == ["x" * 6000, "", "", "y", "y"]
    assert all(row["shop"] for row in rows)


def test_a_terminal_shows_the_kind_topic_and_column(monkeypatch):
    monkeypatch.setenv("COLUMNS", "160")
    assert "event, quality, of a rival, in cons" in written("table", complaints(1)).decode()


def test_no_spreadsheet_finds_a_formula_in_csv():
    texts = ["a;=1+1", " =1+1", "\n@SUM(1)", "\xa0-1+1", "\uff1d1", " -3"]
    data = written(".csv", *(rulekit.Result(text, "") for text in texts)).decode("utf-8-sig")
    ids = [row[0] for row in csv.reader(io.StringIO(data))][1:]
    assert ids == [texts[0], *(f"'{text}" for text in texts[1:5]), " -3"]
    assert '\r\n"a;=1+1",' in data


@given(st.text("'=+-@ \t\n1.a", max_size=6))
def test_guarding_is_undone(text):
    assert unguard(guard(text)) == text


@pytest.mark.parametrize(
    "row",
    [
        ["a😍" * 21_000, "b"],
        ["😍" * 40_000, "b" * 70_000],
        ["a" * 32_767, "b" * 32_768],
        ["a" * 32_766 + "😍", "b" * 32_766],
        ["<r><t>x</t></r>", "<r>&</r>"],
    ],
    ids=["emoji", "two long", "at the limit", "a pair at the limit", "like XML"],
)
def test_a_workbook_keeps_text_whole_within_excels_limit(row):
    stream = io.BytesIO()
    write_sheets({"sheet": (["one", "two"], [list(row)])}, stream)
    cells = [
        cell or "" for cell in list(openpyxl.load_workbook(stream, read_only=True).active.values)[1]
    ]
    assert max(len(cell.encode("utf-16-le")) // 2 for cell in cells) <= 32_767
    assert rejoined(cells, 2) == row


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet", ".jsonl"])
def test_every_format_reads_back_whole(write, suffix):
    results = [
        complaints(2, topic="a; b"),
        complaints(400, topic="x" * 6000),
        complaints(1, topic=" =1"),
    ]
    results[0].id, results[2].text = "6", results[2].text + "a😍" * 21_000 + "."
    assert list(rulekit.read_results(write(f"out{suffix}", written(suffix, *results)))) == results
