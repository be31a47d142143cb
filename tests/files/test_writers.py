import csv
import gzip
import io

import openpyxl
import pandas as pd
import pytest

import rulekit
from rulekit.files.writers import write_workbook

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
