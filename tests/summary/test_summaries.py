import csv
import datetime as dt
from collections import Counter

import networkx as nx
import openpyxl
import pytest

import rulekit
from rulekit import Review
from rulekit.files.dates import read_dates
from rulekit.summary.names import merge_spellings

SCRIPT = "<script>window.hit=1</script><img src=x onerror=window.hit=1>"


@pytest.fixture(scope="module")
def shop(root, tmp_path_factory):
    file = tmp_path_factory.mktemp("shop") / "results.jsonl"
    rulekit.extract(root / "examples/shop.csv", file, keep="*")
    return file


def test_groups_join_synonyms_and_keep_neighbours_apart(pipeline):
    things = "screen,screens,display,LCD,keyboard,price,cost,battery,mouse,battery life".split(",")
    groups = rulekit.group(pipeline.pipe(f"The {thing} is great." for thing in things))
    members = {frozenset(t for t in groups if groups[t] == name) for name in groups.values()}
    wanted = [
        {"screen", "display", "lcd"},
        {"price", "cost"},
        {"battery", "battery life"},
        {"keyboard"},
        {"mouse"},
    ]
    assert members == set(map(frozenset, wanted))


def test_edited_groups_survive_a_rerun_and_shape_the_report(cli, shop, write):
    file = write("groups.tsv", "Group;Term\r\nPower;Batteries, motor\r\n".encode("utf-16"))
    cli("group", shop, "-o", file)
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines(), delimiter="\t"))
    power = {row["term"]: int(row["count"]) for row in rows if row["group"] == "Power"}
    assert {"battery", "motor", "battery life"} <= set(power)
    top = rulekit.report(shop, groups=file)["aspects"][0]
    assert (top["aspect"], top["opinions"]) == ("Power", sum(power.values()))
    with pytest.raises(rulekit.RulekitError, match="'lids' is in both 'b' and 'a'"):
        rulekit.report(shop, groups=write("twice.tsv", "group\tterm\na\tlid\nb\tlids\n"))


def test_a_rerun_keeps_the_notes_columns_and_sheets_of_a_table_of_groups(record, saved, write):
    said = [(f"The [{thing}] {{broke}}.", "negative event reliability") for thing in ("lid", "fan")]
    results = saved(map(record, said))
    file = write("groups.csv", "# Agreed in May\nOwner,group,term\nAnn,Top,lids\n# ask Bo,,\n")
    for _ in range(2):
        rulekit.group(results, file)
        assert file.read_text("utf-8-sig").splitlines() == [
            "# Agreed in May",
            "group,term,count,Owner",
            "Top,lid,1,Ann",
            "fan,fan,1,",
            "# ask Bo,,,",
        ]
    book = openpyxl.Workbook()
    for row in (["Parts"], ["group", "term", "count", "double"], ["Top", "lid", 9, "=C3*2"]):
        book.active.append(row)
    book.create_sheet("notes").append(["Keep me"])
    book.save(file := file.with_suffix(".xlsx"))
    rulekit.group(results, file)
    groups, notes = (list(sheet.values) for sheet in openpyxl.load_workbook(file))
    assert groups[2:] == [("Top", "lid", 1, "=C3*2"), ("fan", "fan", 1, None)]
    assert (groups[0][0], notes) == ("Parts", [("Keep me",)])


def test_no_command_replaces_what_it_reads_or_an_earlier_result_with_nothing(year, write):
    groups, empty = write("groups.csv", "group,term\na,lid\n"), write("empty.jsonl", "")
    with pytest.raises(rulekit.RulekitError, match="also an input"):
        rulekit.report(year[0], groups, groups=groups)
    for command in (rulekit.group, rulekit.compare, rulekit.report):
        with pytest.raises(rulekit.RulekitError, match="left as it was"):
            command(empty, groups)
    assert groups.read_text() == "group,term\na,lid\n"


def test_every_table_adds_up_to_the_records(shop):
    results, tables = list(rulekit.read_results(shop)), rulekit.report(shop)
    polarities = Counter(o.polarity for result in results for o in result.opinions if not o.other)
    counted = [s for s in tables.sections if s.name in ("aspects", "trend", "breakdown")]
    assert [s.title for s in counted[1:]] == ["By week of date", "By stars", "By product"]
    for section in counted:
        assert polarities == +Counter(
            {
                p: sum(r[p] for r in section.rows)
                for p in ("positive", "negative", "neutral", "conflict")
            }
        )
    assert all(sum(row["reviews"] for row in s.rows) == len(results) for s in counted[1:])
    assert all(
        row["% low"] <= row["% positive"] <= row["% high"]
        for row in tables["aspects"]
        if row["positive"]
    )
    assert tables["importance"][0]["stars to gain"] > 0


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl.gz"])
def test_any_output_of_extract_gives_the_same_summary(root, shop, tmp_path, suffix):
    rulekit.extract(root / "examples/shop.csv", tmp_path / f"out{suffix}", keep="*")
    assert rulekit.report(tmp_path / f"out{suffix}") == rulekit.report(shop)


def test_a_sorted_and_resaved_table_counts_each_review_once(root, shop, tmp_path):
    rulekit.extract(root / "examples/shop.csv", file := tmp_path / "out.csv", keep="*")
    header, *rows = csv.reader(file.read_text("utf-8-sig").splitlines())
    with file.open("w", newline="") as stream:
        rows = [[name.title() for name in header], *sorted(rows, key=lambda row: row[1]), ["Total"]]
        csv.writer(stream, delimiter=";").writerows(rows)
    ours, theirs = (rulekit.report(results)["overview"][:3] for results in (file, shop))
    assert ours == theirs


def test_the_summary_as_a_terminal_table_csv_and_workbook(cli, pipeline, write, tmp_path):
    reviews = [
        Review("The lid is flimsy.", fields={"shop": name}) for name in ("=1+1", "[red]\x1b[2J")
    ]
    file = write("in.jsonl", b"".join(result.to_json() for result in pipeline.pipe(reviews)))
    shown = cli("report", file).out
    assert "lid: flimsy" in shown and "[red]" in shown and "\x1b" not in shown
    cli("report", file, "-o", "out.csv")
    assert "By shop,'=1+1" in (tmp_path / "out.csv").read_text("utf-8-sig")
    cli("report", file, "-o", "out.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx")["breakdown"]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("report in.csv", "has no column 'aspect'"),
        ("compare in.jsonl", "in.jsonl:1: not a record"),
        ("report SHOP -o out.pdf", "cannot write '.pdf'"),
        ("report SHOP --by colour", "no column 'colour'"),
        ("report SHOP --date-column product", "holds no date"),
        ("group in.csv -o in.csv", "also an input"),
    ],
)
def test_a_mistake_says_what_to_do(cli, shop, write, arguments, message):
    write("in.csv", "text\nGreat lamp.\n")
    write("in.jsonl", '{"text": "Great lamp."}\n')
    assert message in cli(*arguments.replace("SHOP", str(shop)).split(), status=1).err


def test_dates_in_the_usual_styles():
    cells = [
        "2024-04-03T10:00:00Z",
        "Apr 3, 2024",
        "03/04/2024",
        "Reviewed on 3 April 2024",
        1712138400,
    ]
    assert read_dates([*cells, "25/04/2024", "", "soon"], "d") == [
        *[dt.date(2024, 4, 3)] * 5,
        dt.date(2024, 4, 25),
        None,
        None,
    ]
    assert read_dates(["04/03/24", "04/25/24"], "d")[0] == dt.date(2024, 4, 3)
    with pytest.raises(rulekit.RulekitError, match="day or the month"):
        read_dates(["03/04/2024"], "d")


def test_spellings_of_a_name_merge_and_other_models_do_not():
    written = [
        "Canon G7",
        "canon g-7",
        "G7",
        "D70",
        "D70s",
        *["Samsung"] * 3,
        "Samsnug",
        "iPod",
        "iPod",
        "i-pods",
        "Kindle",
        "Kindel 2",
    ]
    usual = merge_spellings(written)
    assert [usual[name] for name in ("canon g-7", "G7", "Samsnug", "i-pods")] == [
        "Canon G7",
        "Canon G7",
        "Samsung",
        "iPod",
    ]
    assert len(set(usual.values())) == 7


def test_products_are_ranked_overall_and_by_feature(cli, pipeline, write, tmp_path):
    texts = [
        "The Bosch is quieter than the Miele.",
        "The MIELE is not as quiet as the Bosch.",
        "The Miele is more reliable than the Beko.",
        "This one is louder than my old Miele.",
        "The Beko has a lower price than the Bosch.",
        "The Bosch is quieter than expected.",
    ]
    results = list(pipeline.pipe(Review(text, fields={"product": "Beko"}) for text in texts))
    rankings = rulekit.compare(results)
    assert [(r["product"], r["wins"], r["losses"]) for r in rankings["products"]] == [
        ("Bosch", 2, 1),
        ("Miele", 2, 2),
        ("Beko", 1, 2),
    ]
    price = [(r["product"], r["quote"]) for r in rankings["features"] if r["feature"] == "price"]
    assert price == [("Beko", texts[4]), ("Bosch", texts[4])]
    cli("compare", write("in.jsonl", b"".join(r.to_json() for r in results)), "-o", "out.graphml")
    assert nx.read_graphml(tmp_path / "out.graphml").edges["Miele", "Bosch"]["wins"] == 2


def test_only_real_names_in_enough_reviews_are_ranked(record, saved, caplog):
    def compared(number, name):
        one = record(f"Day {number}: we use the speaker a lot. It is better than {name}.")
        word, rival = (
            {"text": words, "start": (at := one["text"].rindex(words)), "end": at + len(words)}
            for words in ("better", name)
        )
        roles = {"subject": None, "object": rival, "feature": None, "comparing_word": word}
        kind = {"type": "non-equative", "direction": "better", "evidence": []}
        return one | {"comparisons": [roles | kind]}

    junk = [compared(n, name) for n in range(4) for name in ("TVs", "She", "deviceOverall")]
    few = [compared(0, "Speaker"), compared(0, "Bose"), *[compared(1, "Sonos")] * 5]
    with caplog.at_level("INFO", "rulekit"):
        assert rulekit.compare(saved(junk + few))["products"] == []
    assert "No named product is compared in 3 reviews" in caplog.text
    ranked = rulekit.compare(saved(junk + few + [compared(n, "Bose") for n in (1, 2)]))["products"]
    assert [row["product"] for row in ranked] == ["(the reviewed product)", "Bose"]
    every = rulekit.compare(saved(junk + few), min_count=1)["products"]
    assert {row["product"] for row in every} == {"(the reviewed product)", "Bose", "Sonos"}


def test_a_notebook_shows_the_spans_and_no_markup_of_the_review(pipeline):
    shown = pipeline(f"The lid is flimsy. {SCRIPT}")._repr_html_()
    assert ">lid</mark>" in shown and ">flimsy</mark>" in shown
    assert "<script" not in shown and "<img" not in shown
