"""Sentences that differ in one cue (a negator, "too", a wish), made from ``contrasts.yaml``."""

import random
import re
from pathlib import Path

import yaml

from rulekit.gold import Gold, Labelled, Offsets
from rulekit.graph import Polarity
from rulekit.lexicon import Lexicons

_MAGNITUDES = {
    "long short": "battery life, wait, warranty, queue, range, delay, boot time, cord, lifespan",
    "high low": "price, resolution, quality, cost, latency, fee, accuracy, noise level, speed, "
    "power consumption, brightness, capacity, water pressure, failure rate, refresh rate, rent",
    "large small huge tiny": "portion, selection, bill, room, discount, storage, delay, surcharge",
}
_NAMES: dict[int, Polarity] = {1: "positive", -1: "negative", 0: "neutral"}


def contrasts(lexicons: Lexicons, each: int) -> list[Labelled]:
    """Fill each template so many times."""
    table = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    lists = {name: words.split(", ") for name, words in table.items() if name != "templates"}
    chance = random.Random(1)
    return [_fill(t, lists, lexicons, chance) for t in table["templates"] for _ in range(each)]


def _sign(lexicons: Lexicons, name: str, phrase: str) -> int:
    terms = (phrase, *reversed(phrase.split()))
    return next(int(e.score or 0) for term in terms for e in lexicons.get(name).entries(term))


def _fill(
    template: str, lists: dict[str, list[str]], lexicons: Lexicons, chance: random.Random
) -> Labelled:
    frame, _, labels = template.partition(" |")
    frame = re.sub(r"\(([^()]*)\)", lambda choice: chance.choice(choice[1].split("/")), frame)
    frame = frame.replace("have BE", "have been").replace("BE", "be")
    words, nouns = chance.choice(list(_MAGNITUDES.items()))
    magnitude, quantity = chance.choice(words.split()), chance.choice(nouns.split(", "))
    sign = _sign(lexicons, "magnitudes", magnitude) * _sign(lexicons, "quantities", quantity)
    slots = {
        "M": (magnitude, sign),
        "Q": (quantity, 0),
        "OWNER": (chance.choice(lists["owners"]), 0),
    }
    slots |= {
        name: (noun, 0)
        for name, noun in zip("ABC", chance.sample(lists["aspects"], 3), strict=True)
    }

    def adjective(sign: int) -> tuple[str, int]:
        return chance.choice(lists[_NAMES[sign]]), sign

    slots |= {name: adjective(chance.choice((1, -1))) for name in "XY"}
    text = ""
    aspects: list[Offsets | None] = [None]
    opinions: list[tuple[Offsets | None, int]] = [(None, 0)]
    for part in re.split(r"(\[\w\]|\{[^}]*\})", frame):
        start, sign = len(text), 0
        for piece in re.split(r"\b(OWNER|[ABCQMXYPN])\b", part.strip("[]{}")):
            if piece in ("P", "N") or piece in slots:
                piece, sign = slots.get(piece) or adjective(1 if piece == "P" else -1)
            text += piece
        if part.startswith("["):
            aspects.append(Offsets(start, len(text)))
        elif part.startswith("{"):
            opinions.append((Offsets(start, len(text)), sign))
    gold = []
    for aspect, opinion, polarity in map(str.split, filter(None, labels.split(","))):
        span, sign = opinions[int(opinion)]
        sign = {"=": sign, "!": -sign, "+": 1, "-": -1, "~": 0}[polarity]
        gold.append(Gold(aspects[int(aspect)], span, _NAMES[sign]))
    return Labelled(text[0].upper() + text[1:], tuple(gold), "contrasts.yaml")
