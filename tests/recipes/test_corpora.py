import gzip
import json


def test_nothing_that_is_scored_on_is_trained_on(root, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(root / "recipes")
    from corpora import LATE, Corpora

    case = json.loads((root / "tests/opinions/more_cases.jsonl").read_text().splitlines()[0])
    fresh, late = "The kettle boils over when it is full.", "Our flight left four hours late."
    splits = {
        "test": ["It didn't last a week."],
        "dev": ["Bought in May. The hinge snapped on the second day."],
        "train": [
            "it did n't last a week !",
            "THE HINGE SNAPPED ON THE SECOND DAY. Never again.",
            "The lectures were rushed",
            case["text"],
            fresh,
            late,
        ],
    }
    (tmp_path / "feedback").mkdir()
    for split, texts in splits.items():
        rows = ({"text": t, "domain": LATE[0] * (t == late), "opinions": []} for t in texts)
        lines = "\n".join(map(json.dumps, rows))
        (tmp_path / f"feedback/{split}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    (tmp_path / "oats/coursera/quads").mkdir(parents=True)
    (tmp_path / "oats/coursera/quads/dev.txt").write_text("The lectures were rushed .####[]\n")
    corpora = Corpora(tmp_path)

    def trained(*times):
        return {review.text for part in corpora.parts(*times) for review in part.reviews}

    assert trained(1, 0, 0) == {fresh}
    assert trained(1, 0, 1) == {fresh, late}
