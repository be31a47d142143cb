import gzip
import json

import openpyxl
import pandas as pd
import pytest

from rulekit import RulekitError, read_reviews

ROWS = [
    ("1", "Great café, really.", "5"),
    ("2", "", "3"),
    ("NA", "NA", ""),
    ("004", "It isn\u2019t\ngood", "1"),
]
CLEAN = 'id,text,stars\n1,"Great café, really.",5\n2,,3\nNA,NA,\n004,"It isn\u2019t\ngood",1\n'
SEMICOLONS = 'id;text;stars\n1;Great café, really.;5\n2;;3\nNA;NA;\n004;"It isn\u2019t\ngood";1\n'
OBJECTS = [{"id": i, "text": text, "stars": stars} for i, text, stars in ROWS]


def read(file, **options):
    return [
        (r.id, r.text.replace("\r\n", "\n").replace("\r", "\n"), *r.fields.values())
        for r in read_reviews(file, **options)
    ]


VARIANTS = {
    "clean.csv": CLEAN,
    "semicolons.csv": SEMICOLONS,
    "hinted.csv": "sep=;\n" + SEMICOLONS,
    "tabs.tsv": SEMICOLONS.replace(";", "\t"),
    "tabs.CSV": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "no-mark.csv": CLEAN.encode("utf-16-le"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "stray.csv": CLEAN.encode().replace("\u2019".encode(), b"\x92"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "blank.csv": "\n" + CLEAN.replace("\n2,", "\n\n,,\n2,") + ",,\n\n",
    "title.csv": "Reviews\nExported, 2 May\n\n" + CLEAN,
    "padded-title.csv": "Reviews;;\n;;\n" + SEMICOLONS,
    "header.csv": CLEAN.replace("id,text,stars", "ID , Text ,STARS"),
    "spaced.csv": 'id, text, stars\n1, "Great café, really.", 5\n2, , 3\nNA, NA, \n004, "It isn\u2019t\ngood", 1\n',
    "packed.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "table.txt": SEMICOLONS.replace(";", "\t"),
    "header-with-commas.csv": SEMICOLONS.replace(";", ",", 2),
    "joined.csv": CLEAN.replace("NA,NA", "\ufeffid,text,stars\nNA,NA"),
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "units.csv": CLEAN.replace("stars\n", "stars\n,,(1-5)\n"),
    "total.csv": CLEAN + "Total,,9\n",
    "columns.json": pd.DataFrame(OBJECTS).to_json(),
    "split.json": pd.DataFrame(OBJECTS).to_json(orient="split"),
    "index.json": pd.DataFrame(OBJECTS).to_json(orient="index"),
    "table.json": pd.DataFrame(OBJECTS).to_json(orient="table"),
    "lists.json": json.dumps(pd.DataFrame(OBJECTS).to_dict("list")),
    "rows.json": json.dumps([["id", "text", "stars"], *ROWS]),
    "lines.jsonl": "\n\n".join(map(json.dumps, OBJECTS)),
    "list.json": json.dumps(OBJECTS, indent=1).encode("utf-16"),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)),
    "wrapped.json": json.dumps({"tags": [{"a": 1}], "reviews": OBJECTS}),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_reads_the_same_however_it_was_saved(write, name):
    assert read(write(name, VARIANTS[name]), keep="stars") == ROWS


@pytest.mark.parametrize("name", [name for name in VARIANTS if not name.endswith(".gz")])
def test_standard_input_reads_as_a_file_does(write, monkeypatch, name):
    with write(name, VARIANTS[name]).open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        assert [row[:2] for row in read("-")] == [row[:2] for row in ROWS]


def test_workbooks_and_parquet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet("data")
    for row in (
        ["Shop reviews"],
        [],
        ["id", "text", "stars"],
        [1, ROWS[0][1], 5.0],
        [2, None, 3],
        ["NA", "NA"],
        [4, ROWS[3][1], 1],
    ):
        sheet.append(row)
    sheet["A7"].number_format = "000"
    book.save(tmp_path / "in.xlsx")
    pd.DataFrame(OBJECTS).to_parquet(tmp_path / "in.parquet")
    assert (
        read(tmp_path / "in.xlsx", keep="stars")
        == read(tmp_path / "in.parquet", keep="stars")
        == ROWS
    )


def test_a_dotted_path_reaches_nested_text(write):
    file = write("in.jsonl", '{"a": {"b": "Fine lamp", "n": 4}, "c": "Other words"}\n')
    assert read(file, text_column="a.b", keep="a.n") == [("1", "Fine lamp", 4)]


def test_rows_are_numbered_across_files_folders_and_globs(write, tmp_path):
    write("in/a.txt", "One\n\nThree\n\n")
    write("in/b.xml", '<sentences><sentence id="s"><text>A &amp; B</text></sentence></sentences>')
    write("in/c.txt", "Five")
    write("in/.hidden.txt", "No")
    write("in/README.txt", "No")
    expected = [("1", "One"), ("2", ""), ("3", "Three"), ("s", "A & B"), ("5", "Five")]
    assert read(tmp_path / "in") == read(tmp_path / "in/?.*") == expected


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        (
            "in.csv",
            "left,right\nvery bright lamp,rather short cord\n",
            {},
            "--text-column.*'left', 'right'",
        ),
        ("in.csv", "1,Great lamp.\n2,Awful cord.\n", {}, "looks like a review, not a header"),
        ("in.csv", CLEAN, {"text_column": "txt"}, "no column 'txt'.*'id', 'text', 'stars'"),
        ("in.csv", b"PK\3\4\x14\0\0\0\x08\0\0\0?\0", {}, "is not text"),
        ("in.csv", CLEAN, {"encoding": "hex"}, "unknown text encoding 'hex'"),
        ("in.json", "[" * 3000 + "]" * 3000, {}, "nested over 100 deep"),
        ("in.jsonl", '{"a":' * 3000 + "1" + "}" * 3000, {}, "nested over 100 deep"),
        ("in.xml", '<?xml version="1.0" encoding="nope"?><a/>', {}, "encoding 'nope'"),
        ("in.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-9], {}, "cut off"),
        ("in.xlsx", CLEAN, {}, "not an XLSX"),
        ("in.parquet", CLEAN, {}, "not a readable Parquet"),
        ("in.json", '[{"text": "a"},', {}, "not valid JSON"),
        ("in.xml", "<a>", {}, "not valid XML"),
        ("in.doc", "", {}, "cannot read the format '.doc'"),
    ],
)
def test_an_unreadable_or_ambiguous_file_says_why(write, name, content, options, message):
    with pytest.raises(RulekitError, match=message):
        read(write(name, content), **options)


def test_a_stray_quote_swallows_no_row(write):
    file = write("in.csv", 'id,text\n1,"Great lamp\n2,"Solid" base\n3,"Fine, ok"\n4,A 5" cord\n')
    assert [text for _, text in read(file)] == [
        '"Great lamp',
        '"Solid" base',
        "Fine, ok",
        'A 5" cord',
    ]


def test_a_broken_row_is_an_error_of_its_own(write):
    table = list(read_reviews(write("in.csv", "text,stars\nGood, cheap,5\nFine lamp,4\n")))
    lines = list(read_reviews(write("in.jsonl", '{"text": "cut\n{"text": "Fine lamp"}\n')))
    for (broken, fine), line in ((table, ":2: 3 cells"), (lines, ":1: not a line of JSON")):
        assert line in broken.error
        assert (fine.text, fine.error) == ("Fine lamp", None)


def test_a_single_column_keeps_its_commas(write):
    assert read(write("in.csv", "review\nGood, cheap\nNice body, poor lid\n")) == [
        ("1", "Good, cheap"),
        ("2", "Nice body, poor lid"),
    ]
