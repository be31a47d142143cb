import csv
import json
import logging
import random

import openpyxl
import pytest

import rulekit


def test_issues_group_by_meaning_and_rank_by_the_stars_that_they_cost(year, tmp_path):
    file, ids = year
    rulekit.report(file, tmp_path / "out.json")
    tables = json.loads((tmp_path / "out.json").read_text())
    dead, wifi, noise = issues = tables["issues"]
    assert [row["ids"] for row in issues] == [ids["dead"], ids["wifi"], ids["noise"]]
    assert [row["topic"] for row in issues] == ["reliability", "connectivity", "comfort"]
    assert noise["reviews"] == len(ids["noise"]) > dead["reviews"]
    assert dead["name"] == "Stopped working" and "wifi" in wifi["name"].lower()
    assert all(row["% low"] < row["reviews"] / 3 < row["% high"] for row in issues)
    # Every missing star here has one of these causes.
    stars = [record.fields["stars"] for record in rulekit.read_results(file)]
    assert sum(row["stars lost"] for row in issues) == pytest.approx(5 - sum(stars) / 300, abs=0.01)
    assert [(r["name"], r["ids"]) for r in tables["requests"]] in (
        [(name, ids["mode"])] for name in ("Please add a dark mode", "Needs a dark mode")
    )
    assert [row["ids"] for row in tables["strengths"]] == [ids["easy"]]


def test_without_stars_or_topics_issues_go_by_reviews(year, saved):
    file, ids = year
    records = list(map(json.loads, file.read_text().splitlines()))
    for record in records:
        record["fields"] = {}
        for opinion in record["opinions"]:
            del opinion["topic"], opinion["other"]
    noise, dead, wifi = rulekit.report(saved(records))["issues"]
    assert [noise["ids"], dead["ids"], wifi["ids"]] == [ids["noise"], ids["dead"], ids["wifi"]]
    assert (dead["topic"], wifi["topic"]) == ("reliability", "connectivity")
    assert "stars lost" not in noise


def test_a_language_without_vectors_groups_by_its_words(record, saved):
    said = ["[बैटरी] {ख़राब} है।", "इसकी [बैटरी] {ख़राब} निकली।", "[कैमरा] {धुंधला} है।"]
    records = [record((text, "negative judgement -"), id=str(n)) for n, text in enumerate(said)]
    issues = rulekit.report(saved(records), lang="hi")["issues"]
    assert [(row["name"], row["ids"]) for row in issues] == [
        ("बैटरी ख़राब", ["0", "1"]),
        ("कैमरा धुंधला", ["2"]),
    ]


def test_rivals_verdicts_and_the_products_name_are_no_issues(record, saved):
    said = [
        ("My old Acme had {tinny} [sound].", "negative judgement audiovisual other"),
        ("{Returned} it.", "negative event overall"),
        ("I ordered [food].", "negative mention taste"),
        ("So {annoying}.", "negative judgement usability"),
        ("The [Echo Dot] is {terrible}.", "negative judgement performance"),
        ("The [lid] {cracked}.", "negative event reliability"),
    ]
    tables = rulekit.report(saved(record(one, product="Echo Dot") for one in said))
    assert [row["name"] for row in tables["issues"]] == ["Lid cracked"]
    assert "sound" not in [row["aspect"] for row in tables["aspects"]]


def test_labels_keep_their_negation_and_quotes_lose_their_markup(record, saved):
    said = [
        ("The [strap] is not very {well made}.", "negative judgement quality negated"),
        ("The [speaker] could be {better}.", "negative judgement audiovisual"),
        (
            "Tom &amp; I agree.<br>The [fan] {isn&#39;t quiet}.",
            "negative judgement comfort negated",
        ),
        *((f"The [part{n}] {{broke}}.", "negative event reliability") for n in range(30)),
    ]
    tables = rulekit.report(saved(map(record, said)))
    assert len(tables["complaints"]) == 33
    assert [row["phrase"] for row in tables["complaints"][:3]] == [
        "strap: not very well made",
        "speaker: the speaker could be better.",
        "fan: isn't quiet",
    ]
    quotes = {row["name"]: row["quote"] for row in tables["issues"]}
    assert quotes["Fan isn't quiet"] == "The fan isn't quiet."
    assert {"Strap is not very well made", "The speaker could be better"} <= set(quotes)


def test_a_long_text_counts_once_and_a_short_one_each_time(record, saved, caplog):
    long = ("I have had it for a week and it {stopped working}.", "negative event reliability")
    short = ("It {died}.", "negative event reliability")
    file = saved(
        record(one, id=str(n), shop="ab"[n % 2]) for n, one in enumerate([long] * 3 + [short] * 2)
    )
    with caplog.at_level(logging.INFO, "rulekit"):
        assert rulekit.report(file)["issues"][0]["ids"] == ["0", "3", "4"]
    assert "2 review(s) repeat" in caplog.text
    assert rulekit.report(file, where="shop=b")["issues"][0]["ids"] == ["1", "3"]


@pytest.mark.parametrize(
    ("where", "passes"),
    [
        (["Model=mini"], lambda r: r.fields["model"] == "Mini"),
        (["stars=1", "stars=2.0"], lambda r: r.fields["stars"] < 3),
        (["stars>=4", "model!=Max"], lambda r: r.fields["stars"] > 3 and r.fields["model"] == "Mini"),
        (["date>=2025-03", "date<=2025-04"], lambda r: "2025-03" < r.fields["date"] < "2025-05"),
        (["text~WIFI"], lambda r: "wifi" in r.text),
        (["topic=comfort"], lambda r: any(o.topic == "comfort" for o in r.opinions)),
        (["kind=request"], lambda r: any(o.kind == "request" for o in r.opinions)),
    ],
)  # fmt: skip
def test_where_chooses_reviews_for_every_table(year, where, passes):
    wanted = {result.id for result in rulekit.read_results(year[0]) if passes(result)}
    tables = rulekit.report(year[0], where=where)
    assert (
        tables["overview"][0]["count"] == sum(r["reviews"] for r in tables["trend"]) == len(wanted)
    )
    listed = {id for name in ("issues", "requests") for row in tables[name] for id in row["ids"]}
    assert listed and listed <= wanted


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("model", "takes COLUMN=VALUE"),
        ("colour=red", "no column 'colour'"),
        ("model=Maxi", "use 'Max'"),
        ("date>March", "2024-03-31"),
        ("stars>many", "no number"),
        ("stars>5", "no review has stars>5"),
    ],
)
def test_a_mistaken_condition_says_what_to_write(year, where, message):
    with pytest.raises(rulekit.RulekitError, match=message):
        rulekit.report(year[0], where=where)


def test_a_plugins_fields_filter_and_break_down_as_kept_ones_do(year, with_plugin_fields):
    dead = year[1]["dead"]
    [issue] = rulekit.report(with_plugin_fields, where=["team=hardware", "urgency>=0.5"])["issues"]
    assert issue["ids"] == [id for id in dead if int(id[1:]) >= 150]
    rows = rulekit.report(with_plugin_fields, by="team")["breakdown"]
    assert [row["reviews"] for row in rows if row["value"] == "hardware"] == [len(dead)]


def test_only_real_changes_are_marked(year, saved):
    def marked(file, **options):
        rows = rulekit.report(file, **options)["changes"]
        assert len(rows) == 5
        return [(row["name"], row["change"]) for row in rows if row["change"]]

    [(name, change)] = marked(year[0])
    assert "wifi" in name.lower() and change == "more"
    assert marked(year[0], compare="model=Max") == [("Stopped working", "less")]
    records, chance = list(map(json.loads, year[0].read_text().splitlines())), random.Random(1)
    for record in records:
        record["fields"] |= {f"coin{n}": chance.choice("ab") for n in range(6)}
    file = saved(records)
    assert sum(len(marked(file, compare=f"coin{n}=a")) for n in range(6)) <= 1


def test_a_stray_date_leaves_the_trend_as_it_is(year, record, saved, caplog):
    records = [*map(json.loads, year[0].read_text().splitlines()), record("Hm.", date="1980-01-01")]
    records.append(record("Hm.", date="1970-01-01"))
    periods = [row["value"] for row in rulekit.report(saved(records))["trend"]]
    assert periods == [*(f"2025-{month:02}" for month in range(1, 13)), "(empty)"]
    assert "1980-01-01" in caplog.text


def test_own_categories_sort_by_word_and_by_meaning(year, write):
    file, ids = year
    table = 'Category;Examples\nNetwork;"router, signal"\nBreakdowns;It broke down after a week.\n;faulty\nScreens;dark mode'
    tables = rulekit.report(file, categories=write("mine.csv", table))
    found = {row["topic"]: set(row["ids"]) for row in tables["topics"]}
    assert found == {
        "Network": set(ids["wifi"]),
        "Breakdowns": set(ids["dead"]),
        "Screens": set(ids["mode"]),
        "Other": {*ids["noise"], *ids["easy"]},
    }
    assert [row["topic"] for row in tables["issues"]] == ["Breakdowns", "Network", "Other"]
    with pytest.raises(rulekit.RulekitError, match="also an input"):
        rulekit.report(file, write("mine.csv", table), categories=write("mine.csv", table))


def test_the_workbook_has_the_issues_with_each_reviews_quote(year, tmp_path):
    file, ids = year
    rulekit.report(file, tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, first, *_ = book["issues"].values
    assert dict(zip(header, first, strict=True))["ids"] == ", ".join(ids["dead"])
    quotes = {row[3]: row[6] for row in book["quotes"].values if row[0] == "Stopped working"}
    assert set(quotes) == set(ids["dead"]) and "Mine died." in quotes.values()
    rulekit.report(file, tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert next(r["name"] for r in rows if r["section"] == "What to fix first") == "Stopped working"


def test_an_issue_is_named_as_an_absence_only_if_that_is_what_people_say(record, saved):
    def largest(*texts):
        said = ((text, "negative judgement service") for text in texts)
        records = (record(one, id=str(n)) for n, one in enumerate(said))
        issue = rulekit.report(saved(records))["issues"][0]
        assert issue["reviews"] == len(texts)
        return issue["name"]

    faults = "surly lazy curt aloof useless careless untrained bored snobby clueless"
    manners = [f"The [staff] were {{{word}}}." for word in faults.split()]
    assert largest(*manners, "There was {no} [staff].").startswith("Staff were")
    unpaid = ["I was {not refunded}.", "They {never refunded} me.", "I got {no} [refund]."]
    assert largest(*unpaid, unpaid[-1]) == "No refund"
