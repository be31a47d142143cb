import csv

import rulekit
from rulekit.gold import read_gold
from rulekit.gold.pooling import merge_repeats, without

XML = """<sentences><sentence id="1"><text>The menu/wine list isn't great.</text><aspectTerms>
<aspectTerm term="menu" polarity="negative" from="4" to="8"/></aspectTerms></sentence></sentences>"""


def shown(reviews):
    return [
        [(*(s and r.text[s.start : s.end] for s in g[:2]), g.polarity) for g in r.labels]
        for r in reviews
    ]


def test_each_format_gives_character_offsets(write):
    files = [
        write("a.xml", XML),
        write("aste.txt", "A very good wine list####[([3, 4], [2], 'POS')]\r\n"),
        write("dmaste.txt", "It works very well####[([-1], [1, 3], 'POS')]####Home\n"),
        write("oats.txt", "Poor lid####[['lid', 'x y', 'negative', 'NULL']]\n"),
        write("acos.tsv", "poor lid\t1,2 A#B 0 0,1\n"),
        write("liu.txt", "[t] title\nlid[-2][u],cord[+1}##poor lid , fine cord\n"),
    ]
    assert shown(read_gold(files)) == [
        [("menu", None, "negative")],
        [("wine list", "good", "positive")],
        [(None, "works very well", "positive")],
        [("lid", None, "negative")],
        [("lid", "poor", "negative")],
        [("lid", None, "negative"), ("cord", None, "positive")],
    ]


def test_output_corrected_in_a_spreadsheet_is_read_back_and_misfits_are_named(
    write, tmp_path, caplog
):
    rulekit.extract(
        write("in.txt", "=The lid is flimsy.\nGreat lamp, dim bulb.\nIt came."),
        tmp_path / "out.csv",
        preset="rules",
    )
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    rows[0] |= {"aspect": "The lid", "polarity": "Neutral"}
    rows[2:3] = [
        {"id": "2", "aspect": "bulb", "opinion": "dim", "polarity": "neg"},
        {"id": "2", "aspect": "shade"},
    ]
    with (tmp_path / "fixed.csv").open("w", encoding="utf-16", newline="") as stream:
        table = csv.DictWriter(stream, rows[0], delimiter=";")
        table.writeheader()
        table.writerows(rows)
    assert shown(read_gold([tmp_path / "fixed.csv"])) == [
        [("The lid", "flimsy", "neutral")],
        [("lamp", "Great", "positive"), ("bulb", "dim", "negative")],
        [],
    ]
    assert "1 label(s)" in caplog.text
    assert "id 2: 'shade' is not in the text" in caplog.text


def test_pooling_knows_a_sentence_however_it_is_tokenised(write):
    aste = read_gold(
        [write("a.txt", "The menu / wine list is n't great .####[([3, 4], [6, 7], 'NEG')]")]
    )
    semeval = read_gold([write("a.xml", XML)])
    assert without(aste, semeval) == []
    assert shown(merge_repeats(aste + semeval)) == [
        [("wine list", "n't great", "negative"), ("menu", None, "negative")]
    ]
