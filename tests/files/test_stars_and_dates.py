import csv
import datetime as dt
import logging
from pathlib import Path

import pytest

from rulekit import RulekitError
from rulekit.files.dates import choose_dates, read_dates
from rulekit.files.stars import choose_stars

CASES = Path(__file__).parent / "cases"


def columns_of(name):
    header, *rows = csv.reader((CASES / name).read_text("utf-8").splitlines())
    return dict(zip(header, zip(*rows, strict=True), strict=True))


@pytest.mark.parametrize(
    ("columns", "name", "values"),
    [
        ("count-beside-stars.csv", "review_rating", [1, 5, 2, 5, 4, 1]),
        ("average-beside-stars.csv", "Reviewer_Score", [9.6, 2.5, 9.2, 3.3, 10, 2.9]),
        ("stars-words.csv", "stars", [5, 1]),
        ("stars-turned-dates.csv", "stars", [5, 1, 2]),
        ("version-beside-date.csv", "score", [1, 5]),
        ({"stars": ["05-May", "01-May", "02. Mai"]}, "stars", [5, 1, 2]),
        ({"stars": ["2024-05-05", "2024-01-05"]}, "stars", [5, 1]),
        ({"stars": ["8-Oct", "10-Oct"]}, "stars", [8, 10]),
        ({"stars": ["4½", "4.5E+00", "#DIV/0!"]}, "stars", [4.5, 4.5, None]),
        ({"stars": ["4-star", "Two stars"]}, "stars", [4, 2]),
        ({"im:voteSum.label": [3, 0], "im:rating.label": [1, 4]}, "im:rating.label", [1, 4]),
        ({"culture_rating": [2, 3], "overall_rating": [1, 4]}, "overall_rating", [1, 4]),
        ({"product_rating": [4.3, 3.9], "my_score": [1, 4]}, "my_score", [1, 4]),
        ({"rating": ["PG", "R"], "score": [1, 4]}, "score", [1, 4]),
        ({"How would you rate us?": ["1 - Poor", "4"]}, "How would you rate us?", [1, 4]),
        ({"Q1": ["1 out of 5", "★★★★☆"], "Q2": [1, 2]}, "Q1", [1, 4]),
    ],
)
def test_the_reviewers_own_stars_are_taken(columns, name, values, caplog):
    caplog.set_level(logging.INFO, "rulekit")
    chosen, stars = choose_stars(columns_of(columns) if isinstance(columns, str) else columns)
    assert (chosen, stars.values) == (name, pytest.approx(values))
    assert f"'{name}'" in caplog.text


@pytest.mark.parametrize("cells", [["3-Mar", "7-Jun"], ["good", "bad"], [1500, 230]])
def test_what_is_no_rating_gives_no_stars_and_a_message(cells, caplog):
    assert choose_stars({"score": cells}) is None
    assert "no stars" in caplog.text


@pytest.mark.parametrize(
    ("columns", "name", "days"),
    [
        ("version-beside-date.csv", "at", "2024-01-05 2024-02-05"),
        ("dates-weekday.csv", "date", "2024-03-05 2024-03-20"),
        ("dates-french.csv", "date", "2024-03-05 2024-08-03 2024-07-15"),
        ("dates-serial.csv", "date", "2024-01-05 2024-04-18"),
        ("dates-year-last.csv", "date", "2018-10-10"),
        ({"updated.label": ["2024-03-05T23:10:00-07:00"]}, "updated.label", "2024-03-05"),
        ({"repliedAt": ["2024-04-01"], "at": ["2024-03-05"]}, "at", "2024-03-05"),
        ({"stay_date": ["May 2023"], "review_date": ["5 Mar 2024"]}, "review_date", "2024-03-05"),
        ({"date": ["a week ago"], "iso": ["2024-03-05"]}, "iso", "2024-03-05"),
        ({"reviewTime": ["03 5, 2024"], "unixTime": [1709600000]}, "unixTime", "2024-03-05"),
    ],
)
def test_the_reviews_own_dates_are_taken(columns, name, days):
    chosen, dates = choose_dates(columns_of(columns) if isinstance(columns, str) else columns)
    assert (chosen, list(map(str, dates))) == (name, days.split())


@pytest.mark.parametrize(
    "cell",
    [
        "Reviewed in the United States on March 5, 2024",
        "Rezension aus Deutschland vom 5. März 2024",
        "5 de marzo de 2024",
        "5 марта 2024",
        "Tuesday, March 5th, 2024 at 3:04 PM",
        "Tue, 05 Mar 2024 10:00:00 GMT",
        "Tue Mar 05 10:00:00 CET 2024",
        "2024/03/05 3:04:05 PM GMT+1",
        "2024年3月5日",
        "05.03.24 10:00",
        "05-Mar-24",
        "20240305",
        "45356,5",
        1709600000123,
    ],
)
def test_a_date_is_read_however_it_is_written(cell):
    assert read_dates([cell], "date") == [dt.date(2024, 3, 5)]


def test_no_part_of_a_date_is_guessed(caplog):
    assert read_dates(["5 blorp 2024", "3 days ago", "5 March", "1.2.3.4"], "date") == [None] * 4
    assert choose_dates({"date": ["03/04/2024"]}) is None
    assert "day or the month" in caplog.text
    with pytest.raises(RulekitError, match="day or the month"):
        choose_dates({"date": ["03/04/2024"]}, "Date")
