"""What a model can say of a finding beside its polarity: kind, topic, and whether of a rival."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import TypeVar

from rulekit.api.models import Floats, Model
from rulekit.graph import KINDS, Kind

SAID_KINDS = KINDS[:3]
"""The kinds of finding that have an opinion."""
FIRST_TOPIC = 1 + len(SAID_KINDS)
"""The logits of a sense are that of ``other``, then the kinds', and from here on the topics'."""
_FILE = "senses.json"
Name = TypeVar("Name")


@dataclass(frozen=True)
class Senses:
    """What a model was taught. The logits of anything else mean nothing."""

    kinds: bool = False
    rivals: bool = False
    topics: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, model: Model) -> Senses:
        return cls(**model.read_json(_FILE)) if (model.folder / _FILE).exists() else cls()

    def save(self, model: Model) -> None:
        model.write_json(_FILE, asdict(self))

    def read(self, logits: Floats) -> Iterator[tuple[Kind | None, str | None, bool]]:
        """For each row, the likeliest kind and topic, and whether it is of a rival."""
        kinds = _likeliest(SAID_KINDS * self.kinds, logits[:, 1:FIRST_TOPIC])
        topics = _likeliest(self.topics, logits[:, FIRST_TOPIC:])
        others = [self.rivals and logit > 0 for logit in logits[:, 0].tolist()]
        return zip(kinds, topics, others, strict=True)

    def layers(self) -> dict[tuple[str, object], str]:
        """The names of the layers that rules can test, by a link's field and its value."""
        named = [
            *(("kind", k) for k in SAID_KINDS * self.kinds),
            *(("topic", t) for t in self.topics),
        ]
        layers: dict[tuple[str, object], str] = {
            (name, value): f"bilstm.{name}." + re.sub(r"\W+", "_", value) for name, value in named
        }
        return layers | ({("other", True): "bilstm.other"} if self.rivals else {})


def _likeliest(names: Sequence[Name], logits: Floats) -> list[Name | None]:
    return [names[at] for at in logits.argmax(1).tolist()] if names else [None] * len(logits)
