"""Results and labels read back, from this version and from 0.1, and after a person's edits."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import rulekit
from rulekit import RulekitError, read_results, read_reviews
from rulekit.files.writers import WRITERS
from rulekit.gold import read_gold
from rulekit.lexicon.tsv import read_lexicons

CASES, OLD = (Path(__file__).parent / name for name in ("cases", "version-0.1"))
FORMATS = ("jsonl", "csv", "tsv", "xlsx", "parquet")
SIDES = "id,pros,cons,stars\n1,Great lid,Flimsy strap,4\n2,,Great lid,\n3,Great lid,None,5\n4,,,1\n"


def saved(results, file):
    with file.open("wb") as stream:
        WRITERS[file.suffix].write(results, stream)
    return file


def edited(file, change):
    with file.open(encoding="utf-8-sig", newline="") as stream:
        rows = change(list(csv.DictReader(stream)))
    with file.open("w", encoding="utf-8", newline="") as stream:
        table = csv.DictWriter(stream, rows[0], delimiter=";")
        table.writeheader()
        table.writerows(rows)
    return file


def named(results):
    return [[(o.opinion.text, o.column) for o in result.opinions] for result in results]


def test_each_finding_names_its_column_on_every_path(write, tmp_path, rules_pipeline):
    file = write("in.csv", SIDES)
    expected = [
        [("Great", "pros"), ("Flimsy", "cons")],
        [("Great", "cons")],
        [("Great", "pros")],
        [],
    ]
    rulekit.parse(file, tmp_path / "parsed.conllu", workers=1)
    for source, learn in ((file, False), (file, True), (tmp_path / "parsed.conllu", False)):
        rulekit.extract(source, tmp_path / "out.jsonl", preset="rules", workers=1, learn=learn)
        assert named(read_results(tmp_path / "out.jsonl")) == expected
    frame = rules_pipeline.frame(pd.read_csv(file), text_column=["cons", "pros"])
    assert frame["column"].dropna().tolist() == ["cons", "pros", "cons", "pros"]


@pytest.fixture(scope="module")
def results(rules_pipeline, tmp_path_factory):
    file = tmp_path_factory.mktemp("results") / "in.csv"
    file.write_text(SIDES)
    found = list(rules_pipeline.pipe(read_reviews(file, keep="*")))
    found[0].opinions[0] = replace(found[0].opinions[0], kind="event", topic="size", other=True)
    long = replace(found[0], id="5", text=found[0].text + " 😍" * 17_000)
    # Two files may each have a review with the same id and text.
    twins = [replace(result, fields={"stars": "2"}) for result in (*found, long)]
    return [*found, long, *twins, found[2], found[3]]


@pytest.mark.parametrize("suffix", FORMATS)
def test_every_format_reads_back_whole(results, tmp_path, suffix):
    assert list(read_results(saved(results, tmp_path / f"out.{suffix}"))) == results


def test_sorted_rows_and_added_notes_change_nothing(results, tmp_path):
    file = saved(results[:5], tmp_path / "out.csv")
    edited(file, lambda rows: [row | {"note": str(n)} for n, row in enumerate(reversed(rows))])
    found = [(r.id, r.text, set(r.opinions), r.columns) for r in read_results(file)]
    assert sorted(found) == [(r.id, r.text, set(r.opinions), r.columns) for r in results[:5]]
    cut = edited(saved(results[4:5], file), lambda rows: rows[1:])
    with pytest.raises(RulekitError, match="keep that row"):
        list(read_results(cut))


@pytest.mark.parametrize("name", ["csv.gz", "tsv.gz", "xlsx", "parquet"])
def test_results_of_the_first_version_open_whole(name):
    expected = list(read_results(OLD / "results.jsonl.gz"))
    assert expected[0].fields == {"kind": "Complaint", "topic": "home", "score": "4"}
    assert len(expected[4].text) > 32_767
    assert expected[3].comparisons
    assert list(read_results(OLD / f"results.{name}")) == expected
    if name != "parquet":
        labels = read_gold([OLD / f"results.{name}"])
        assert [len(review.labels) for review in labels] == [
            len(r.opinions) for r in expected if r.text
        ]


def test_corrected_results_are_read():
    for name, aspect in (
        ("results-corrected.csv", "battery"),
        ("results-columns-deleted.csv", "batery"),
    ):
        first, _, guarded, _ = read_results(CASES / name)
        assert first.opinions[0].aspect.text == aspect
        assert (guarded.text, guarded.fields) == ("- Flimsy lid", {"stars": "1"})


def test_an_edited_record_is_mended_or_named(results, write):
    record = results[0].to_dict()
    del record["opinions"][0]["aspect"]["start"]
    record["opinions"][0]["score"] = str(record["opinions"][0]["score"])
    assert list(read_results(write("a.jsonl", json.dumps(record)))) == results[:1]
    for line in (
        json.dumps(record | {"opinions": [3]}),
        "[" * 3000,
        json.dumps(record | {"text": 1}),
    ):
        with pytest.raises(RulekitError, match=r"a\.jsonl:1: not a record"):
            list(read_results(write("a.jsonl", line)))
    record["sentiment"]["mood"] = "fine"
    with pytest.raises(RulekitError, match="id 1: not a record"):
        list(read_results(write("a.jsonl", json.dumps(record))))


def test_a_folders_own_results_are_no_input(results, write, tmp_path):
    write("in.csv", SIDES)
    for suffix in FORMATS:
        saved(results[:3], tmp_path / f"out.{suffix}")
    for suffix in ("csv", "xlsx", "json"):
        rulekit.report(tmp_path / "out.jsonl", tmp_path / f"summary.{suffix}")
    shutil.copytree(OLD, tmp_path / "old")
    for source in (tmp_path, tmp_path / "*.csv"):
        assert [review.id for review in read_reviews(source)] == ["1", "2", "3", "4"]
    with pytest.raises(RulekitError, match="only rulekit's own results"):
        read_reviews(OLD)


def test_labels_have_their_polarity_kind_topic_and_rival(results, write, tmp_path):
    by_sentiment = read_gold([CASES / "labels-sentiment-column.csv"])
    assert [review.labels[0].polarity for review in by_sentiment] == ["negative", "positive"]
    typed = write(
        "a.csv", "Review,Aspect,Polarity,Kind,Topic,Other\nGreat lid,lid,pos,Event,size,x\n"
    )
    for file in (typed, saved(results[4:5], tmp_path / "out.xlsx")):
        (review,) = read_gold([file])
        assert review.labels[0][2:] == ("positive", "event", "size", True)
    assert review.labels[1].other is False


def entries(file):
    return {e.term: e.score for source in read_lexicons(file) for e in source.read()}


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "lexicon-sentiment-column.csv").read_text(),
        (CASES / "lexicon-spaces.txt").read_text(),
        "word polarity\nsick  POS\n",
        "sick: 2\n",
        "sick +2,0\n",
        "Keyword;Feeling\nsick;Positive\n",
        "term,weight\nsick,2\n",
        'term,polarity,note\nsick,positive,"slang,\nsaid of bass"\n',
    ],
)
def test_a_lexicon_gives_its_polarity_however_it_was_typed(write, content):
    assert entries(write("slang.txt", content)) == {"sick": 2}


def test_a_spreadsheets_total_is_no_term(write):
    file = write("slang.csv", "term,score\nsick,3\nmeh,-1\nTotal,2\n")
    assert entries(file) == {"sick": 3, "meh": -1}


def test_a_lexicon_that_cannot_be_told_says_why(write):
    assert set(entries(write("brands.txt", "playstation 4\nxbox\n"))) == {"playstation 4", "xbox"}
    for content, cause in (("sick 2\n", "a term and its score"), ("a" * 200_000, "at most")):
        with pytest.raises(RulekitError, match=cause):
            read_lexicons(write("slang.txt", content))
