from unicodedata import normalize

import openpyxl
import pytest

import rulekit

REVIEWS = 'id,text\n1,"The bass is sick.\r\nThe lid is flimsy."\n2,The strap is awful.\n3,It came on Tuesday.\n'


@pytest.fixture
def sheet(write, tmp_path):
    rulekit.extract(write("in.csv", REVIEWS), file := tmp_path / "fixed.xlsx", preset="rules")
    book = openpyxl.load_workbook(file)
    header, *rows = book.active.rows
    for row in ({name.value: cell for name, cell in zip(header, row, strict=True)} for row in rows):
        if row["aspect"].value == "bass":
            row["polarity"].value, row["topic"].value = "positive", "Sound"
        elif row["aspect"].value == "strap":
            row["aspect"].value = row["opinion"].value = None
        elif row["id"].value == "3":
            row["opinion"].value, row["polarity"].value = "came on Tuesday", "negative"
    book.save(file)
    return file


def test_a_corrected_sheet_wins_for_its_texts_in_a_later_run(sheet, triplets):
    texts = ["The bass is sick.\nThe lid is flimsy. ", "The strap is awful.", "It came on Tuesday."]
    later = rulekit.load(preset="rules", corrections=sheet).pipe([*texts, "The cord is awful."])
    changed, cleared, added, new = later
    assert triplets(changed) == [("bass", "sick", "positive"), ("lid", "flimsy", "negative")]
    first = changed.opinions[0]
    assert (first.topic, first.evidence) == ("Sound", (("correction", "fixed.xlsx"),))
    assert first.score > 0 and changed.text[first.aspect.start : first.aspect.end] == "bass"
    assert (cleared.opinions, cleared.sentiment.label) == ([], "neutral")
    assert triplets(added) == [(None, "came on Tuesday", "negative")]
    assert added.sentiment.label == "negative"
    assert triplets(new) == [("cord", "awful", "negative")]


def test_a_correction_holds_for_one_column_and_is_never_overwritten(sheet, write, triplets):
    file = write("new.csv", "title,body\nThe fan is noisy.,The strap is awful.\n")
    rulekit.extract(file, out := file.with_suffix(".jsonl"), preset="rules", corrections=sheet)
    assert list(map(triplets, rulekit.read_results(out))) == [[("fan", "noisy", "negative")]]
    with pytest.raises(rulekit.RulekitError, match="--corrections"):
        rulekit.extract(file, sheet, preset="rules", corrections=sheet)


@pytest.mark.parametrize(
    "resaved",
    [lambda table: normalize("NFD", table), lambda table: table.replace("The ", "The\xa0", 1)],
    ids=["accents apart", "one row's space changed"],
)
def test_a_sheet_holds_when_saving_has_changed_its_characters(resaved, write, tmp_path, triplets):
    text = "The purée is awful, and the lid is flimsy."
    rulekit.extract(write("in.txt", text), file := tmp_path / "fixed.csv", preset="rules")
    file.write_text(resaved(file.read_text("utf-8").replace("negative", "positive")), "utf-8")
    assert triplets(rulekit.load(preset="rules", corrections=file)(text)) == [
        ("purée", "awful", "positive"),
        ("lid", "flimsy", "positive"),
    ]
