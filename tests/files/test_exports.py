"""Files in the shapes that review sites and survey tools export."""

import csv
import gzip
import io
import json
import logging
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit import Review, RulekitError, read_reviews
from rulekit.files.tables import table_in

CASES = Path(__file__).parent / "cases"
LID, BATTERY, SCREEN = "The lid is flimsy", "The battery is terrible", "The screen is great"


def parts(file, **options):
    """Each review's text, column by column."""
    reviews = list(read_reviews(file, **options))
    for review in reviews:
        assert review.error is None
        if review.columns:
            assert review.text == "\n\n".join(review.text[c.start : c.end] for c in review.columns)
    return [{c.name: r.text[c.start : c.end] for c in r.columns} for r in reviews]


def texts(file, **options):
    return [text for review in parts(file, **options) for text in review.values() or [""]]


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "stray-quote.csv": [
            '"The strap is flimsy',
            "The battery is great",
            'Lovely screen at 15"',
            LID,
        ],
        "inner-quote.csv": [f'The 15" screen is great.\n{BATTERY}.', "Flimsy lid"],
        "mixed-separators.csv": [
            "The puzzles are clever",
            "The camera is awful",
            "The music is lovely",
        ],
        "cell-named-feedback.csv": [BATTERY, SCREEN, LID, "The strap is sturdy"],
        "title-row.csv": [LID, "Great screen here"],
        "merged-title.xlsx": [LID, "Great screen here"],
        "two-header-rows.csv": [SCREEN, BATTERY],
        "three-header-rows.csv": [SCREEN, BATTERY, LID, "The lid is loud"],
        "title-and-body.csv": ["Terrible battery", "Bought it in May for my son.", "Great screen"],
        "survey.csv": [SCREEN, BATTERY, "The strap is sturdy", LID],
        "list-per-product.json": [LID, BATTERY],
        "keyed-by-id.json": ["The soundtrack is lovely.", "The menus are clumsy."],
        "nested-reviews.json": [LID, BATTERY],
        "late-key.jsonl": ["Good lid"] * 203,
        "excel-unicode-text.txt": [LID],
        "mac-roman.csv": [
            "The screen isn\u2019t good",
            "The café wasn\u2019t clean and I don\u2019t like the staff",
        ],
        "cp1251.csv": ["Батарея очень плохая и экран тоже совсем не яркий"],
    }.items(),
)
def test_the_reviews_and_nothing_else_are_read(name, expected):
    assert texts(CASES / name) == expected


def test_what_cannot_be_read_says_why():
    for name, cause in (("no-header.csv", "not a header"), ("damaged-sheet.xlsx", "is damaged")):
        with pytest.raises(RulekitError, match=cause):
            list(read_reviews(CASES / name))
    (formula,) = read_reviews(CASES / "formula-without-value.xlsx")
    assert "open the workbook and save it" in formula.error
    *_, respelled = read_reviews(CASES / "late-key.jsonl", text_column="text")
    assert "'reviewText'" in respelled.error


def test_ids_and_fields_are_whole(write):
    assert [r.id for r in read_reviews(CASES / "long-id.json")] == ["10765432100123456789"]
    nested = read_reviews(CASES / "nested-reviews.json", keep="product")
    assert [r.fields["product"] for r in nested] == ["Kettle", "Phone"]
    both = read_reviews([CASES / "columns-a.csv", CASES / "columns-b.csv"], keep="*")
    assert [r.fields for r in both] == [{"Stars": "5"}, {"Stars": "1"}]
    late = write("in.jsonl", '{"text": "Good"}\n' * 300 + '{"text": "Bad", "shop": "A"}\n')
    for keep in ("*", "shop"):
        first, *_, last = read_reviews(late, keep=keep)
        assert (first.fields, last.fields) == ({"shop": None}, {"shop": "A"})


# A header, in which + marks what the reviewer wrote, and one row. ~ stands for a sentence.
EXPORTS = {
    "play console": (
        "Package Name|App Version Name|Reviewer Language|Device|Review Submit Date and Time|"
        "Star Rating|+Review Title|+Review Text|Developer Reply Text|Review Link",
        "com.x|4.1|en|Pixel 8 Pro|2024-01-05T10:00:00Z|2|~|~|~|http://x.example",
    ),
    "play scraper": (
        "reviewId|userName|+content|score|replyContent|repliedAt",
        "a|A Google user|~|2|~|2024-01-05",
    ),
    "app store": (
        "date|+review|rating|isEdited|+title|userName|developerResponse",
        "2024|~|2|False|~|Jo B|~",
    ),
    "amazon": (
        "marketplace|product_title|product_category|star_rating|+review_headline|+review_body",
        "US|~|Home and Kitchen|2|~|~",
    ),
    "amazon 2014": (
        "asin|reviewerName|helpful|+reviewText|overall|+summary",
        "B1|Jo B|[0, 0]|~|2|~",
    ),
    "amazon books": ("Id|Title|Price|profileName|+review/summary|+review/text", "1|~|9|Jo B|~|~"),
    "amazon scraper": (
        "+reviewTitle|+reviewDescription|reviewedIn|reviewReaction|variant|productDescription",
        "~|~|Reviewed in Canada on May 5, 2024|3 people found this helpful|Size: Extra Large Tall|~",
    ),
    "catalogue": ("title|brand|description|+review_text", "~|Acme|~|~"),
    "trustpilot": (
        "Review Id|Review Username|+Review Title|+Review Content|Review Stars|Source Of Review|"
        "Company Response|Business Unit Name",
        "a1|Jo B|~|~|2|Basic Link|~|Acme Ltd",
    ),
    "booking": (
        "Hotel_Address|Hotel_Name|Reviewer_Nationality|+Negative_Review|"
        "Review_Total_Negative_Word_Counts|+Positive_Review|Tags",
        "~|Hotel Arena|United Kingdom|~|7|~|[' Leisure trip ']",
    ),
    "booking extranet": (
        "Guest name|+Review title|+Positive review|+Negative review|Staff|Property reply",
        "Jo B|~|~|~|7.5|~",
    ),
    "booking scraper": (
        "roomInfo|+likedText|+dislikedText|propertyResponse",
        "Double Room with Sea View|~|~|~",
    ),
    "glassdoor": (
        "firm|job_title|current|+headline|+pros|+cons|+Advice to Management",
        "Acme|Senior Data Analyst|Current Employee, more than 1 year|~|~|~|~",
    ),
    "google maps": ("name|+text|textTranslated|responseFromOwnerText", "Jo B|~|~|~"),
    "google forms": (
        "Timestamp|What is your full name?|How satisfied are you?|Which store did you visit?|"
        "+What did you think of the delivery time?|+How could we improve?|+Anything else?",
        "2024/01/05 3:04:05 PM|Jo Ann van Berg|Very satisfied|High Street|~|Lower prices|",
    ),
    "typeform": (
        "#|How would you rate us?|+Why did you give that score?|+Tell us more|Network ID",
        "a1b2|4|~|~|ff01",
    ),
    "support": ("+Subject|+Description|Resolution", "~|~|~"),
    "by subject": ("+Service feedback|+Delivery comments|Product description", "~|~|~"),
    "unasked": ("+Favourite thing|+One thing you would change|Plan", "~|~|Pro plan"),
    "nps": ("Score|+Reason for score|Agent notes|Account", "4|~|~|Acme Ltd"),
    "german": ("Datum|Sterne|+Titel|+Kommentar|Antwort", "05.01.2024|4,5|~|~|~"),
    "shop": ("Product|+Title|+Description|Link|Shop comment", "Big red desk lamp|~|~|http://x|~"),
    "labelled": ("+text|clean_text|feedback|review_type", "~|~|Positive|Verified Purchase"),
    "pandas": ("|+text", "0|~"),
    "unknown names": ("Wer|+Aussage|Ort", "Jo|~|Ulm"),
    "answers": ("Respondent|Question|+Response", "1|Q1|~"),
}


def export(name):
    header, row = (line.split("|") for line in EXPORTS[name])
    rows = [
        [
            f"Part {number} of this is {word}, I think" if cell == "~" else cell
            for number, cell in enumerate(row)
        ]
        for word in ("good", "poor", "fine")
    ]
    written = [(name[1:], at) for at, name in enumerate(header) if name.startswith("+")]
    expected = [{name: row[at] for name, at in written if row[at]} for row in rows]
    return [[name.lstrip("+") for name in header], *rows], expected


@pytest.mark.parametrize("name", EXPORTS)
def test_every_column_that_the_reviewer_wrote_is_read(name, write, tmp_path, caplog):
    caplog.set_level(logging.INFO, "rulekit")
    rows, expected = export(name)
    for mark, above in ((",", []), (";", [["Reviews"], ["Exported:", "2 May"], []]), ("\t", [])):
        stream = io.StringIO()
        csv.writer(stream, delimiter=mark).writerows(above + rows)
        assert parts(write("in.csv", stream.getvalue())) == expected
    assert all(f"'{column}'" in caplog.text for column in expected[0])
    objects = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    assert parts(write("in.json", json.dumps({"page": 1, "data": objects}))) == expected
    book = openpyxl.Workbook()
    for row in (["Customer feedback"], [], *rows):
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    assert parts(tmp_path / "in.xlsx") == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "StartDate,Status,Q1,Q2,Q3\nStart Date,Response Type,What is your name?,How easy was it?,"
            f"What should we improve?\n2024-01-05,IP Address,Jo Ann Berg,Very easy,{LID}\n",
            [LID],
        ),
        (
            "Respondent ID,Rate these,,,Why?,Your town\n,Speed,Price,Other (please specify),"
            f"Open-Ended Response,Response\n1,Very good,Poor,,{LID},New York\n",
            [LID],
        ),
        (f"Customer,,Review,\nName,Email,Stars,Text\nJo,j@x.example,2,{LID}\n", [LID]),
        (f"Shop,Acme\nPeriod,May\nName,Text\nJo,{LID}\n", [LID]),
        (f"Who,Kind,Said\nJo,Praise,{SCREEN}\nAl,Comment,{LID}\n", [SCREEN, LID]),
        (
            "review\nGood product, good price\nGood, bad\n",
            ["Good product, good price", "Good, bad"],
        ),
        (f"Who,Mood,Said\nJo,Positive,Good\nAl,Negative,{LID} too\n", ["Good", f"{LID} too"]),
        (f"text,Remarks\n{LID},checked\n{SCREEN},checked\n", [LID, SCREEN]),
        (
            f"Title,Review\nAcme K2 Kettle,{LID}\nAcme K2 Kettle,{LID}\nZen Mini Phone,{SCREEN}\n",
            [LID, LID, SCREEN],
        ),
        (f"Review export\n\nreview\n{LID}\nFeedback\n", [LID, "Feedback"]),
        (
            'review\nGood,cheap\n"Bad, dear"\nFine; really\n',
            ["Good,cheap", "Bad, dear", "Fine; really"],
        ),
        (f'text,stars\n"{LID},1\n{SCREEN},5\nFits 15",4\n', [f'"{LID}', SCREEN, 'Fits 15"']),
        ('id,text\n1,"I like:\n1, the lid\n2, the strap"\n', ["I like:\n1, the lid\n2, the strap"]),
        ('id,text,n\n1,"A \\"good\\" lid, I say",4\n', ['A "good" lid, I say']),
        ('id,text,n\n1,"A "good", cheap lid",4\n2,"Fine" ,4\n', ['A "good", cheap lid', "Fine"]),
        (f"title,text\nAcme Kettle,{LID}\nAcme Kettle,{SCREEN}\n", [LID, SCREEN]),
        (
            f"title,text\nThe lid is...,{LID}\nthe lid,{LID}\nThe li,{LID}\n",
            [LID, LID, "The li", LID],
        ),
        (
            "pros,cons\nBright,None\nLight,Nothing at all!\nNo Positive,No Negative\nN/A,No lid\n",
            ["Bright", "Light", "", "No lid"],
        ),
        ("text,cons\nNo complaints,-\n😍,Can't think of any\n", ["No complaints", "😍"]),
    ],
)
def test_tables_as_tools_and_people_write_them(write, content, expected):
    assert texts(write("in.csv", content)) == expected


def label(text):
    return {"label": text}


def entry(number, text):
    return {
        "author": {"name": label("Jo B"), "label": ""},
        "updated": label("2024-01-05T10:00:00-07:00"),
        "im:rating": label("2"),
        "id": label(str(number)),
        "title": label(f"Try {number}"),
        "content": {"label": text, "attributes": {"type": "text"}},
        "im:contentType": {"attributes": {"term": "Application", "label": "Application"}},
    }


def test_the_app_stores_feed(write):
    feed = {"entry": [entry(71, LID), entry(72, SCREEN)], "title": label("Customer Reviews")}
    file = write("in.json", json.dumps({"feed": feed | {"id": label("http://x.example")}}))
    assert texts(file) == ["Try 71", LID, "Try 72", SCREEN]
    named = read_reviews(file, text_column="feed.entry.content.label")
    assert [(r.id, r.text) for r in named] == [("71", LID), ("72", SCREEN)]


REVIEWS = [{"text": LID}, {"text": SCREEN}]


@pytest.mark.parametrize(
    "value",
    [
        [LID, SCREEN],
        {"reviews": [LID, SCREEN]},
        {"0": LID, "1": SCREEN},
        {"text": {"0": LID, "1": SCREEN}},
        {"kettle": [REVIEWS[0]], "phone": [REVIEWS[1]]},
        {"abc": REVIEWS[0], "xyz": REVIEWS[1]},
        {"message": "All went well", "data": REVIEWS},
        {"data": {"reviews": {"edges": [{"node": review} for review in REVIEWS]}}},
        {"reviews": [r | {"replies": [{"text": "Thank you so much"}]} for r in REVIEWS]},
        [
            r | {"comments": [{"text": "Thank you so much"}], "reply": {"text": "Ta"}}
            for r in REVIEWS
        ],
        [{"title": "Kettle", "summary": "A fine kettle", "reviews": REVIEWS}, {"reviews": []}],
        [{"name": "Cup", "description": "A fine cup"}, {"name": "Pot", "reviews": REVIEWS}],
        {"products": {"B01": {"blurb": "The best kettle in town", "reviews": REVIEWS}}},
        [{"page": 1, "results": [review]} for review in REVIEWS],
        [[review] for review in REVIEWS],
        {"rows": [{"said": LID}, {"said": SCREEN}]},
        {"reviews": [{"text": r, "originalText": r} for r in REVIEWS]},
        {
            "reviews": [
                {"comments": [{"userComment": r}, {"developerComment": {"text": "Ta"}}]}
                for r in REVIEWS
            ]
        },
    ],
)
def test_reviews_are_found_however_json_nests_them(write, value):
    assert texts(write("in.json", json.dumps(value))) == [LID, SCREEN]


@pytest.mark.parametrize("count", [999, 1000, 2001])
def test_a_long_list_loses_no_row(write, count):
    rows = [{"text": f"Lid {n}", "tags": [{"a": 1}]} for n in range(count)]
    for value in (rows, {"shop": "A", "data": {"items": rows}}, {"B1": rows[:2], "B2": rows[2:]}):
        assert texts(write("in.json", json.dumps(value))) == [row["text"] for row in rows]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("It costs £5", "cp1252"),
        ("A naïve design", "cp1252"),
        ("Größe passt, Qualität schön", "cp1252"),
        ("Bardzo słaba bateria, żałuję", "cp1250"),
        ("電池がすぐ切れる", "cp932"),
        ("电池很差不推荐", "gb18030"),
        ("Батарея очень плохая", "cp1251"),
    ],
)
def test_the_encoding_is_told_even_from_a_late_row(write, text, encoding):
    content = "text\n" + f"{LID}\n" * 4000 + f"{text}\n"
    assert texts(write("in.csv", content.encode(encoding)))[-1] == text


def test_xml_in_the_encoding_that_it_declares(write):
    xml = '<?xml version="1.0" encoding="Shift_JIS"?><sentence><text>電池</text></sentence>'
    assert [r.text for r in read_reviews(write("in.xml", xml.encode("sjis")))] == ["電池"]


@pytest.mark.parametrize(
    "lines",
    [
        "Good lid, bad strap\nCheap, light\n",
        "Great product\nText is too small\n",
        '"Wow"\n[edit] Bad\n',
    ],
)
def test_plain_lines_stay_lines(write, monkeypatch, lines):
    file = write("in.txt", lines)
    with file.open() as piped:
        monkeypatch.setattr("sys.stdin", piped)
        for source in (file, "-"):
            assert [r.text for r in read_reviews(source)] == lines.splitlines()


def test_a_line_that_broke_off_a_review_is_an_error(write):
    file = write("in.csv", f"id,text,stars\n1,{SCREEN},5\n2,{LID}\n{BATTERY},3\n3,{LID},2\n")
    assert [bool(r.error) for r in read_reviews(file)] == [False, False, True, False]


def test_a_plugins_reader_gets_the_file_unpacked(write, tmp_path):
    class Bars:
        @rulekit.hookimpl
        def rulekit_readers(self):
            return {".bars": lambda file, options: map(Review, file.read_text().split("|"))}

    file = write("in.bars.gz", gzip.compress(b"Good|Bad"))
    summary = rulekit.extract(
        file, tmp_path / "o.jsonl", preset="rules", plugins=[Bars()], workers=1
    )
    assert (summary.rows, summary.errors) == (2, 0)


@given(
    st.lists(st.tuples(st.text('ab ,;"\n\\', min_size=1), st.text('ab ,;"\t')), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_a_well_formed_table_is_read_as_written(rows, mark):
    rows = [[str(number), *cells] for number, cells in enumerate(rows)]
    stream = io.StringIO(newline="")
    csv.writer(stream, delimiter=mark).writerows([["id", "text", "title"], *rows])
    stream.seek(0)
    assert [list(row.values()) for row in table_in(stream, "", ()).table.rows] == rows
