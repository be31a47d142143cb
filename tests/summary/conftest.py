import datetime as dt
import json
import random

import pytest

FAULTS = {
    "wifi": ["It {won't connect} to the [wifi].", "The [wifi] {keeps disconnecting}.", "It {can't connect} to my [wifi]."],
    "dead": ["It {stopped working} in May.", "Mine {died}.", "It {quit working}.", "It {stopped working} on day two."],
    "noise": ["It is {noisy}.", "It is {too loud}.", "Rather {loud}."],
    "mode": ["{Please add} a [dark mode].", "It {needs} a [dark mode]."],
    "easy": ["It is {easy} to [set up].", "[Setup] was {simple}."],
}  # fmt: skip
LABELS = {
    "wifi": "negative event connectivity",
    "dead": "negative event reliability",
    "noise": "negative judgement comfort",
    "mode": "negative request features",
    "easy": "positive judgement usability",
}


def _record(*sentences, id="1", **fields):
    """Of sentences with an [aspect] and an {opinion}, each with "polarity kind topic [other|negated]"."""
    text, opinions = "", []
    for written, labels in (s if isinstance(s, tuple) else (s, "") for s in sentences):
        text += " " * bool(text)
        spans = {"aspect": None, "opinion": None}
        for letter in written:
            role = "aspect" if letter in "[]" else "opinion"
            if labels and letter in "[{":
                start = len(text)
            elif labels and letter in "]}":
                spans[role] = {"text": text[start:], "start": start, "end": len(text)}
            else:
                text += letter
        if labels:
            polarity, kind, topic, *flags = labels.split()
            opinions.append(
                spans
                | {"polarity": polarity, "kind": kind, "topic": topic.strip("-") or None}
                | {"other": "other" in flags, "negated": "negated" in flags}
                | {"score": 0.5, "confidence": 0.9, "evidence": []}
            )
    rest = {"comparisons": [], "sentiment": {"label": "neutral", "score": 0}}
    return {"id": id, "text": text, "fields": fields, "opinions": opinions} | rest


@pytest.fixture(scope="session")
def record():
    return _record


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    def saved(records):
        file = tmp_path_factory.mktemp("results") / "results.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        return file

    return saved


@pytest.fixture(scope="session")
def year(saved):
    """A file of 300 reviews, with the ids behind each fault.

    Noise is the commonest and costs least. The wifi breaks in September, and only the Mini dies.
    """
    chance, records, ids = random.Random(1), [], {name: [] for name in FAULTS}
    for number in range(300):
        date, model = (
            dt.date(2025, 1, 1) + dt.timedelta(number * 365 // 300),
            ("Mini", "Max")[number % 2],
        )
        odds = {"wifi": 0.35 if date.month >= 9 else 0.01, "dead": 0.4 * (model == "Mini")}
        odds |= {"noise": 0.3, "mode": 0.05, "easy": 0.4}
        said = [name for name in FAULTS if chance.random() < odds[name]]
        for name in said:
            ids[name].append(f"r{number}")
        stars = 1 if "dead" in said else 2 if "wifi" in said else 5 - ("noise" in said)
        sentences = [(chance.choice(FAULTS[name]), LABELS[name]) for name in said]
        fields = {"stars": stars, "date": str(date), "model": model}
        records.append(_record(f"Order {number}.", *sentences, id=f"r{number}", **fields))
    return saved(records), ids


@pytest.fixture(scope="session")
def with_plugin_fields(year, saved):
    """The same year, with a field of each review and one of some findings."""
    records = list(map(json.loads, year[0].read_text().splitlines()))
    for number, record in enumerate(records):
        record["urgency"] = number / 300
        for finding in record["opinions"]:
            finding |= {"team": "hardware"} if finding["topic"] == "reliability" else {}
    return saved(records)
