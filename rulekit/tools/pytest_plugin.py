"""Rule tests as pytest tests. Name the packs in the ini option ``rulekit_rules``."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rulekit_rules", "Rule files or folders whose tests to run.", "paths")
    parser.addini("rulekit_lexicons", "Lexicon files or folders that they need.", "paths")
    parser.addini("rulekit_lang", "Their language.", default="en")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix in (".yaml", ".yml"):
        for pack in parent.config.getini("rulekit_rules"):
            if file_path.resolve().is_relative_to(pack.resolve()):
                return RuleFile.from_parent(parent, path=file_path, pack=pack.resolve())
    return None


class RuleFile(pytest.File):
    """A file's tests run with all the rules of its pack."""

    def __init__(self, *, pack: Path, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._pack = pack

    def collect(self) -> Iterator[pytest.Item]:
        from rulekit.errors import RulekitError
        from rulekit.tools.testing import Tester, pack_context

        settings = {
            "lexicon": self.config.getini("rulekit_lexicons"),
            "lang": self.config.getini("rulekit_lang"),
        }
        try:
            tester = Tester(pack_context(self._pack, settings))
        except RulekitError as error:
            raise self.CollectError(str(error)) from None
        for rule in tester.pipeline.context.rules:
            if rule.own and Path(rule.place.file) == self.path.resolve():
                for number, example in enumerate(rule.examples, 1):
                    test = (tester, rule, example)
                    yield RuleTest.from_parent(self, name=f"{rule.id}-{number}", test=test)


class RuleTest(pytest.Item):
    def __init__(self, *, test: tuple[Any, Any, Any], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._tester, self._rule, self._example = test

    def runtest(self) -> None:
        if absent := self._rule.layers() - self._tester.pipeline.layers:
            pytest.skip(f"this run has no '{min(absent)}'")
        outcome = self._tester.run(self._rule, self._example)
        if not outcome.passed:
            pytest.fail(str(outcome), pytrace=False)
        if outcome.disagreement:
            self.warn(UserWarning(f"the default run disagrees: {outcome.disagreement}"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._example.place.line - 1, self.name
