"""What the workbench knows and does, apart from HTTP."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from rulekit.errors import RulekitError
from rulekit.files.inputs import Inputs
from rulekit.graph import Graph
from rulekit.lexicon import Lexicons, normalise
from rulekit.lexicon.tsv import read_rows
from rulekit.parses.cache import Parses
from rulekit.plugin.parts import Context
from rulekit.plugin.rule_selection import read_bundled, replacements
from rulekit.records import Review
from rulekit.rules.doubts import doubts
from rulekit.rules.rule import Rule
from rulekit.tools.explain import explain_with
from rulekit.tools.testing import Tester
from rulekit.workbench import editing, showing
from rulekit.workbench.corpus import Reviews
from rulekit.workbench.examples import new_test
from rulekit.workbench.files import OpenFiles, Sources
from rulekit.workbench.showing import Shown
from rulekit.workbench.versions import Version

_State = tuple[tuple[str, str, str | None], ...]
"""Files, each with its stamp on disk and the text that the editor has for it, if any."""


class Desk:
    """The files that the workbench was opened on, and a corpus. Answers are JSON values.

    A sentence is given as its ``text``, or as the number of a ``review`` in the corpus.
    """

    def __init__(self, context: Context, inputs: Inputs | None, workers: int | None) -> None:
        self._context = context
        self._files = OpenFiles(context.settings)
        self._bundled = read_bundled(context)
        self._parses = Parses(context)
        _ = self._parses.version  # it reads the lexicons, so a missing one is reported at once
        self._reviews = None if inputs is None else Reviews(inputs, self._parses, workers)
        self._base = lru_cache(maxsize=3)(self._make_base)
        self._parser = lru_cache(maxsize=3)(self._make_parser)
        self._versions = lru_cache(maxsize=4)(self._make_version)

    def _version(self, sources: Sources) -> Version:
        files, stamps = self._files, self._files.stamps()
        return self._versions(
            *(
                tuple((name, stamps[name], sources.get(name)) for name in names)
                for names in (files.rules, files.lexicons)
            )
        )

    def _make_version(self, rules: _State, lexicons: _State) -> Version:
        own = [rule for name, *_ in rules for rule in self._files.read_rules(name, _typed(rules))]
        return Version(self._base(lexicons), self._bundled, own)

    def _make_base(self, lexicons: _State) -> Context:
        typed, settings, plugins = _typed(lexicons), self._context.settings, self._context.plugins
        if not settings.lexicon:
            return self._context
        own = [source for name, *_ in lexicons for source in self._files.read_lexicon(name, typed)]
        base = Context(settings, plugins)
        base.lexicons = Lexicons([*plugins.lexicons(settings.lang), *own])
        return base

    def _make_parser(self, base: Context) -> Parses:
        """A few lexicons, such as ``abbreviations``, bear on the parse."""
        parses = Parses(base)
        return self._parses if parses.version == self._parses.version else parses

    def _corpus(self) -> Reviews:
        if self._reviews is None:
            raise RulekitError("Start the workbench with a file of reviews.")
        return self._reviews

    def _subject(self, version: Version, text: str, review: int | None) -> tuple[Review, Parses]:
        if review is None:
            return Review(text), self._parser(version.base)
        return self._corpus().unparsed(review), self._parses

    def _graph(self, version: Version, text: str, review: int | None) -> Graph:
        subject, parses = self._subject(version, text, review)
        return next(parses([subject])).graph or Graph("")

    def stamps(self) -> Shown:
        return {"stamps": self._files.stamps()}

    def files(self) -> Shown:
        files = [
            {
                "name": name,
                "kind": "rules" if name in self._files.rules else "lexicon",
                "source": self._files.source(name, {}),
                "stamp": stamp,
            }
            for name, stamp in self._files.stamps().items()
            if self._files.is_editable(name)
        ]
        sentences = None if self._reviews is None else self._reviews.corpus.sentence_count
        return {"files": files, "sentences": sentences, "lang": self._context.settings.lang}

    def save(self, name: str, source: str, stamp: str) -> Shown:
        return {"stamp": self._files.save(name, source, stamp)}

    def outline(self, sources: Sources) -> Shown:
        """Check the files, and say where each of the user's rules stands."""
        version = self._version(sources)
        lang = self._context.settings.lang
        rules = version.context.rules
        return {
            "rules": [
                {"id": r.id, **r.place._asdict(), "example": next((e.text for e in r.examples), "")}
                for r in rules
                if r.own
            ],
            "bundled": [rule.id for rule in rules if not rule.own],
            "warnings": [
                *(doubt for rule in version.own for doubt in doubts(rule.pattern, lang)),
                *replacements(self._bundled, version.own),
            ],
        }

    def explain(self, sources: Sources, text: str, rule: str, review: int | None = None) -> Shown:
        """The sentence's tree and findings, and what a rule has to do with them."""
        version = self._version(sources)
        subject, parses = self._subject(version, text, review)
        found = explain_with(version.pipeline, parses, subject, [rule] if rule else [])
        parsed = next(parses([subject]))
        output = showing.reported(*version.pipeline.process([parsed]))
        shown = {
            "text": subject.text,
            "words": showing.words_of(found.graph, version.context.lexicons),
            "output": output,
            "dropped": showing.dropped(found.graph),
        }
        if not rule:
            return shown | {"bindings": [], "lines": [], "roles": {}, "effect": [], "miss": None}
        account = next(account for account in found.accounts if account.rule.id == rule)
        miss, otherwise = account.miss, output
        if account.bindings:
            otherwise = showing.reported(*version.without(account.rule).pipeline.process([parsed]))
        return shown | {
            "bindings": miss.bindings if miss else account.bindings,
            "lines": miss.reasons if miss else account.lines,
            "roles": showing.roles_of(account.rule),
            "effect": showing.differences(otherwise, output),
            "miss": miss and {"clause": miss.clause.text, **miss.clause.place._asdict()},
        }

    def search(self, sources: Sources, rule: str, count: Sequence[str], start: int = 0) -> Shown:
        context = self._version(sources).context
        return self._corpus().matches(_rule(context.rules, rule), context, count, start)

    def silent(self, sources: Sources, start: int = 0) -> Shown:
        return self._corpus().silent(self._version(sources), start)

    def changes(
        self, sources: Sources, against: Literal["saved", "bundled"], start: int = 0
    ) -> Shown:
        """What the editor's files gain and lose against those on disk, or against none."""
        try:
            before = self._version({}) if against == "saved" else self._versions((), ())
        except RulekitError as error:
            raise RulekitError(f"The saved files cannot be compared with: {error}") from None
        return self._corpus().changes(before, self._version(sources), start)

    def test(self, sources: Sources) -> Shown:
        """As ``rules test`` runs them."""
        version = self._version(sources)
        tested = any(rule.examples for rule in version.own)
        outcomes = list(Tester(version.base.with_rules(version.own)).run_all()) if tested else []
        failed = [
            {"rule": o.rule.id, "text": o.graph.text, "report": str(o), **o.example.place._asdict()}
            for o in outcomes
            if not o.passed
        ]
        disagreeing = [
            {"rule": o.rule.id, "text": o.graph.text, "report": report}
            for o in outcomes
            if (report := o.disagreement)
        ]
        return {"passed": len(outcomes) - len(failed), "failed": failed, "doubted": disagreeing}

    def draft(
        self,
        sources: Sources,
        file: str,
        text: str,
        picks: Sequence[editing.Pick],
        says: dict[str, str],
        review: int | None = None,
    ) -> Shown:
        version = self._version(sources)
        clauses, roles = editing.draft_pattern(self._graph(version, text, review), picks)
        taken = {rule.id for rule in version.context.rules}
        emit = roles | {key: value for key, value in says.items() if value}
        source, rule = editing.add_rule(self._files.source(file, sources), clauses, emit, taken)
        return {"source": source, "rule": rule}

    def add_test(
        self,
        sources: Sources,
        text: str,
        rule: str,
        review: int | None = None,
        words: Sequence[int] = (),
    ) -> Shown:
        """Of a review, only the sentences with the ``words`` become the test."""
        version = self._version(sources)
        tested = _rule(version.own, rule)
        graph = self._graph(version, text, review)
        test = new_test(version, tested, graph, () if review is None else words)
        name = tested.place.file
        return {"source": editing.add_test(self._files.source(name, sources), rule, test)}

    def chain(self, term: str) -> Shown:
        """How a learned term, in a lexicon that is open here, was reached."""
        files = (file for file in self._files.lexicons.values() if file.exists())
        rows = (row for file in files for _, row in read_rows(file))
        return {
            "rows": [r for r in rows if r.get("chain") and normalise(r["term"]) == normalise(term)]
        }


def _typed(state: _State) -> Sources:
    return {name: text for name, _, text in state if text is not None}


def _rule(rules: Sequence[Rule], name: str) -> Rule:
    if rule := next((rule for rule in rules if rule.id == name), None):
        return rule
    raise RulekitError("Put the cursor in one of your rules.")
