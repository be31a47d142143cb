"""What the workbench knows and does, apart from HTTP."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulekit.batch.pipeline import Pipeline
from rulekit.disk.paths import files_in
from rulekit.disk.text import read_text
from rulekit.errors import RulekitError
from rulekit.files.inputs import Inputs
from rulekit.files.outputs import replacing
from rulekit.graph.model import COLUMNS, Graph
from rulekit.lexicon import normalise, read_lexicons
from rulekit.lexicon.tsv import SUFFIXES as LEXICON_SUFFIXES
from rulekit.lexicon.tsv import read_rows
from rulekit.opinions.layers import OPINIONS
from rulekit.parses.cache import Parses
from rulekit.parses.corpus import open_corpus
from rulekit.plugin.parts import Context
from rulekit.plugin.rule_selection import merge_rules, read_bundled
from rulekit.records import Result, Review
from rulekit.rules.files import SUFFIXES, parse_rules
from rulekit.rules.rule import Rule
from rulekit.tools.explain import explain_with
from rulekit.tools.search import Searcher
from rulekit.tools.testing import Tester
from rulekit.workbench import editing

Sources = Mapping[str, str]
"""The text of the rule files as they stand in the editor, by name."""


def _stamp(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest() if file.exists() else ""


class Desk:
    """The files that the workbench was opened on, and a corpus. Answers are JSON values."""

    def __init__(self, context: Context, inputs: Inputs | None, workers: int | None) -> None:
        settings = context.settings
        named = (*settings.only_rules, *settings.rules) or (Path("my-rules.yaml"),)
        rules = [f for p in named for f in (files_in(p, SUFFIXES, "rule") if p.exists() else [p])]
        lexicons = [f for p in settings.lexicon for f in files_in(p, LEXICON_SUFFIXES, "lexicon")]
        self._rule_files = {str(file): file for file in rules}
        self._lexicon_files = {str(f): f for f in lexicons if f.suffix != ".gz"}
        self._context = context
        self._bundled = read_bundled(context)
        self._parses = Parses(context)
        self._searcher = inputs and Searcher(open_corpus(inputs, self._parses, workers))

    def files(self) -> dict[str, Any]:
        files = [
            {
                "name": name,
                "kind": "rules" if name in self._rule_files else "lexicon",
                "source": read_text(file) if file.exists() else "rules: []\n",
                "stamp": _stamp(file),
            }
            for name, file in (self._rule_files | self._lexicon_files).items()
        ]
        sentences = self._searcher.corpus.sentence_count if self._searcher else None
        return {"files": files, "bundled": [r.id for r in self._bundled], "sentences": sentences}

    def _own(self, sources: Sources) -> list[Rule]:
        return [
            r
            for name in self._rule_files
            for r in parse_rules(sources.get(name) or "rules: []", name)
        ]

    def _with(self, sources: Sources) -> Context:
        return self._context.with_rules(
            merge_rules(self._bundled, self._own(sources), self._context)
        )

    def outline(self, sources: Sources) -> dict[str, Any]:
        """Check the rules, and say where each stands."""
        return {
            "rules": [{"id": r.id, **r.place._asdict()} for r in self._with(sources).rules if r.own]
        }

    def explain(self, sources: Sources, text: str, rule: str) -> dict[str, Any]:
        pipeline = Pipeline(self._with(sources), [OPINIONS])
        found = explain_with(pipeline, self._parses, text, [rule] if rule else [])
        account = found.accounts[0] if rule else None
        miss = account and account.miss
        return {
            "words": _words(found.graph),
            "opinions": Result("", text, opinions=found.opinions).to_dict()["opinions"],
            "bindings": account.bindings if account else [],
            "lines": account.lines if account else [],
            "miss": miss
            and {
                "clause": miss.clause.text,
                "reasons": miss.reasons,
                **miss.clause.place._asdict(),
            },
        }

    def search(self, sources: Sources, rule: str, count: Sequence[str]) -> dict[str, Any]:
        context = self._with(sources)
        pattern = next((r.pattern for r in context.rules if r.id == rule), None)
        if not (self._searcher and pattern):
            raise RulekitError("Start the workbench with a file of reviews, and choose a rule.")
        names = [name for clause in pattern for name in clause.names() if name[0].isalpha()]
        found = self._searcher.search(pattern, context, [name for name in count if name in names])
        hits = list(map(asdict, found.hits))
        counts = found.counts.most_common(20)
        return {
            "matches": found.matches,
            "hits": hits,
            "counts": counts,
            "names": sorted(set(names)),
        }

    def _tester(self, sources: Sources) -> Tester:
        """As ``rules test`` runs them: the files' rules alone."""
        return Tester(self._context.with_rules(self._own(sources)))

    def test(self, sources: Sources) -> dict[str, Any]:
        outcomes = list(self._tester(sources).run_all())
        failed = [
            {"text": o.graph.text, "report": str(o), **o.example.place._asdict()}
            for o in outcomes
            if not o.passed
        ]
        return {"passed": len(outcomes) - len(failed), "failed": failed}

    def draft(self, sources: Sources, name: str, text: str, words: Sequence[int]) -> dict[str, Any]:
        graph = next(self._parses([Review(text)])).graph or Graph("")
        taken = {rule.id for rule in self._with(sources).rules}
        source, rule = editing.add_rule(sources[name], *editing.draft_pattern(graph, words), taken)
        return {"source": source, "rule": rule}

    def add_test(self, sources: Sources, name: str, text: str, rule: str) -> dict[str, Any]:
        """The test expects what the rule finds now."""
        tester = self._tester(sources)
        tested = next((r for r in tester.pipeline.context.rules if r.id == rule), None)
        graph = tester.pipeline(next(self._parses([Review(text)]))).graph
        expect = [
            [
                *(graph.form[span.head] if span else None for span in (link.aspect, link.opinion)),
                link.polarity,
            ]
            for link in (tester.findings(tested, graph) if tested and graph else ())
            if graph
        ]
        return {"source": editing.add_test(sources[name], rule, text, expect)}

    def chain(self, term: str) -> dict[str, Any]:
        """How a learned term, in a lexicon that is open here, was reached."""
        rows = (row for file in self._lexicon_files.values() for _, row in read_rows(file))
        return {
            "rows": [r for r in rows if r.get("chain") and normalise(r["term"]) == normalise(term)]
        }

    def save(self, name: str, source: str, stamp: str) -> dict[str, Any]:
        """Write one of the files, unless it has changed on disk or is a faulty lexicon."""
        file = (self._rule_files | self._lexicon_files).get(name)
        if file is None:
            raise RulekitError(f"The workbench was not opened on {name}.")
        if _stamp(file) != stamp:
            raise RulekitError(f"{name} has changed on disk. Copy your edits, and reload the page.")
        if name in self._lexicon_files:
            with TemporaryDirectory() as scratch:
                Path(scratch, file.name).write_text(source, encoding="utf-8")
                try:
                    read_lexicons(Path(scratch, file.name))
                except RulekitError as error:
                    raise RulekitError(
                        str(error).replace(str(Path(scratch, file.name)), name)
                    ) from None
        newline = "\r\n" if file.exists() and b"\r\n" in file.read_bytes() else "\n"
        with replacing(file) as new:
            new.write_text(source, encoding="utf-8", newline=newline)
        if name in self._lexicon_files:
            self._context = Context(self._context.settings, self._context.plugins)
            self._parses = Parses(self._context)
        return {"stamp": _stamp(file)}


def _words(graph: Graph) -> list[dict[str, Any]]:
    words = [{name: getattr(graph, name)[word] for name in COLUMNS} for word in range(len(graph))]
    for index, word in enumerate(words):
        word["scores"] = {
            name: round(layer.values[index], 2) for name, layer in graph.scores.items()
        }
        word["spans"] = [
            name for name, spans in graph.spans.items() if any(index in s for s in spans)
        ]
    return words
