import json
import random
import shutil

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rulekit
from rulekit.files.stars import read_stars


@pytest.mark.parametrize(
    ("cells", "values", "top"),
    [
        (
            ["4", "4,5", "4 out of 5", "", "n/a", "★★★☆☆", "2.0 stars", "Rated 1 of 5"],
            [4, 4.5, 4, None, None, 3, 2, 1],
            5,
        ),
        ([7, 10.0, "3", None], [7, 10, 3, None], 10),
        (["8/10", "9/10", "4/5", "80%", "7"], [8, 9, 8, 8, 7], 10),
        (["6 out of 5", "-1", "2024-01-02", "3"], [None, None, None, 3], 5),
        (["5"] * 300 + ["55"], [5] * 300 + [None], 5),
    ],
)
def test_stars_as_people_write_them(cells, values, top):
    stars = read_stars(cells)
    assert (stars.values, stars.highest) == (values, top)


@given(st.lists(st.text("0123456789,./% ★☆-of", max_size=8)))
def test_any_cells_give_ratings_within_their_scale(cells):
    stars = read_stars(cells)
    assert all(stars.lowest <= v <= stars.highest + 1e-9 for v in stars.values if v is not None)


def test_overall_stars_alone_teach_each_aspects_rating(cli, write, tmp_path, root):
    chance = random.Random(1)
    words = {1: ["great", "excellent", "lovely"], 0: ["awful", "terrible", "poor"]}
    rows = ["review;rating", "No stars here.;", "Nor here.;n/a"]
    for _ in range(240):
        room, staff, pool = (chance.randrange(2) for _ in range(3))
        text = f"The room was {chance.choice(words[room])}. The staff were {chance.choice(words[staff])}."
        text += f" The pool was {chance.choice(words[pool])}." * chance.randrange(2)
        rows.append(f"{text};{1 + 6 * room + 3 * staff} out of 10")
    seeds = write("seeds.tsv", "group\tterm\nrooms\troom, suite\nservice\tstaff\npool\tpool\n")
    done = cli(
        "train", "ratings", write("in.csv", "\n".join(rows)), "--groups", seeds, "-o", "model"
    )
    assert "such as 'n/a'" in done.err
    write("new.txt", "The room was excellent. The employees were awful.\n\nWe came by train.\n")
    cli("extract", "new.txt", "--model", "model", "-o", "out.csv")
    mixed, empty, plain = rulekit.read_results(tmp_path / "out.csv")
    jsonschema.validate(
        mixed.to_dict(), json.loads((root / "rulekit/record.schema.json").read_text())
    )
    aspects = mixed.ratings.aspects
    assert aspects["rooms"].rating > aspects["service"].rating + 0.5
    assert (aspects["pool"].rating, aspects["pool"].weight) == (None, 0)
    assert list(mixed.extra["ratings"]["guessed"]) == ["pool"]
    assert sum(a.weight for a in aspects.values()) == pytest.approx(1)
    assert sum(a.weight * (a.rating or 0) for a in aspects.values()) == pytest.approx(
        mixed.ratings.overall, abs=0.02
    )
    assert mixed.ratings.overall == pytest.approx(7, abs=1.5)
    assert (empty.ratings, plain.ratings.aspects["general"].weight) == (None, 1)
    assert {row["aspect"] for row in rulekit.report(tmp_path / "out.csv")["ratings"]} == {
        "rooms",
        "service",
        "general",
    }


def test_a_model_of_the_first_release_rates_as_it_did(root, tmp_path):
    shutil.unpack_archive(root / "tests/summary/version-0.1/ratings.zip", tmp_path)
    result = rulekit.load(model=tmp_path)("The room was great. The staff were awful.")
    aspects = result.ratings.aspects
    # The findings that it reads now come from another model, so the figures may move a little.
    found = result.ratings.overall, aspects["rooms"].rating, aspects["service"].rating
    assert found == pytest.approx((3.94, 3.94, 2.95), abs=0.2)
    assert "guessed" not in result.extra["ratings"]
