"""rulekit as a processor in a ``stanza.Pipeline``. Importing this module registers it."""

from typing import Any

from stanza import Document
from stanza.pipeline.processor import Processor, register_processor

import rulekit
from rulekit import Settings

NAME = "rulekit"


class RulekitProcessor(Processor):
    """Sets ``document.rulekit`` to the ``Result``. Settings have the prefix ``rulekit_``."""

    REQUIRES_DEFAULT = frozenset({"tokenize", "pos", "lemma", "depparse"})
    PROVIDES_DEFAULT = frozenset({NAME})

    def __init__(self, config: dict[str, Any], pipeline: Any, device: Any) -> None:
        super().__init__(config, pipeline, device)
        settings = {key: config[key] for key in Settings.__dataclass_fields__ if key in config}
        self._rulekit = rulekit.load(**settings | {"lang": pipeline.lang, "parser": "stanza"})

    def process(self, document: Any) -> Any:
        document._rulekit = self._rulekit(document)
        return document


register_processor(NAME)(RulekitProcessor)
Document.add_property(NAME, default=None)
