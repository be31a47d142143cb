"""``rules mine``: from labelled reviews to a folder of rules, lexicons and tests."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rulekit.batch.pipeline import Pipeline
from rulekit.batch.progress import tracked
from rulekit.errors import RulekitError
from rulekit.evaluation.findings import FindingScores
from rulekit.evaluation.metrics import Counts
from rulekit.files.inputs import Paths, as_paths
from rulekit.files.labels import fingerprint
from rulekit.files.outputs import writing
from rulekit.gold import Labelled, read_gold
from rulekit.graph import Evidence, Span
from rulekit.messages import silenced
from rulekit.mining.choosing import Lesson, Proposal, choose
from rulekit.mining.drafts import Draft, Tests, drafts_of, files_of
from rulekit.opinions.layers import OPINIONS
from rulekit.parses.cache import Parses
from rulekit.pipeline.loading import make_context
from rulekit.plugin.parts import Context
from rulekit.records import Result, Review
from rulekit.rules.rule import Expected
from rulekit.tools.testing import Tester

_ONE_IN = 4
"""So many reviews hold one that is held out."""
_SENTENCES_TRIED = 6


@dataclass(frozen=True)
class Mined:
    """What was written. ``before`` and ``after`` count the findings of the held-out reviews."""

    folder: Path
    drafts: list[Draft]
    reviews: int
    held_out: int
    before: Counts
    after: Counts

    def __str__(self) -> str:
        lines = [f"Mined {self.reviews:,} reviews, and held out {self.held_out:,}."]
        if not self.drafts:
            advice = "Label more reviews, or lower --min-support or --min-precision."
            return "\n".join([*lines, f"No rule was found, and nothing is written. {advice}"])
        for draft in self.drafts:
            terms = f" {len(draft.proposals)} term(s)." * bool(draft.lexicon)
            lines.append(f"  {draft.id}:{terms} {draft.figures()}")
        for when, counts in (("before", self.before), ("after", self.after)):
            shares = f"precision {counts.precision:.1%}, recall {counts.recall:.1%}"
            lines += [f"Held out, {when}: {shares}, F1 {counts.f1:.1%}"] * bool(self.held_out)
        return "\n".join([*lines, f"Use them with --rules {self.folder} --lexicon {self.folder}"])


def mine(
    labels: Paths,
    output: str | os.PathLike[str],
    *,
    min_support: int = 3,
    min_precision: float = 0.6,
    workers: int | None = None,
    **settings: Any,
) -> Mined:
    """Write rules for the labels that the rules in force miss, into a new or empty folder.

    A proposal needs ``min_support`` reviews that bear it out, and ``min_precision`` in those that
    are mined. One that is wrong twice more than it is right in the held-out ones is dropped.
    The other keywords are those of ``load``; the preset defaults to ``rules``.
    """
    folder = Path(output)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RulekitError(f"{folder} is in use, and may hold your edits. Name a new folder.")
    context = make_context(**settings | {"preset": settings.get("preset") or "rules"})
    if context.settings.preset == "learned":
        raise RulekitError("the preset 'learned' runs no rule, so there is none to mine for.")
    labelled = _distinct(read_gold(as_paths(labels)))
    parsed = list(Parses(context)([Review(review.text) for review in labelled], workers))
    results = tracked(Pipeline(context, [OPINIONS]).pipe(parsed), labelled, "mining")
    lessons, held_out = [], []
    for review, source, result in zip(labelled, parsed, results, strict=True):
        if result.graph is None:
            continue
        lesson = Lesson(review, result.graph, context.lexicons)
        if zlib.crc32(fingerprint(review.text).encode()) % _ONE_IN:
            lessons.append(lesson)
        else:
            held_out.append((lesson, review, source, result))
    chosen = choose(lessons, [row[0] for row in held_out], min_support, min_precision)
    proposals = [p for p in chosen if len(p.held_out) - 2 * p.held_out_right < 2]
    drafts, tests = _tested(proposals, _family(folder, context), context)
    gold = [row[1] for row in held_out]
    before = after = _score(gold, [row[3] for row in held_out])
    if drafts:
        _write(folder, files_of(drafts, tests))
        with silenced():
            pipeline = Pipeline(_beside(context, folder, "rules"), [OPINIONS])
            after = _score(gold, list(pipeline.pipe(row[2] for row in held_out)))
    return Mined(folder, drafts, len(lessons), len(held_out), before, after)


def _distinct(labelled: list[Labelled]) -> list[Labelled]:
    """Each text once, so that a repeated review neither adds support nor is held out."""
    by_text = {fingerprint(r.text) or r.text: r for r in labelled if r.has_opinions}
    if not any(label.opinion for review in by_text.values() for label in review.labels):
        raise RulekitError("no label marks an opinion's words, and rules are mined from those.")
    return list(by_text.values())


def _family(folder: Path, context: Context) -> str:
    """The folder's name, made fit for ids and lexicons, and unlike any that is in force."""
    name = re.sub(r"\W+", "-", folder.resolve().name.casefold()).strip("-") or "mined"
    while any(rule.family == name for rule in context.rules):
        name += "-more"
    return name


def _beside(context: Context, folder: Path, key: str) -> Context:
    settings = context.settings
    changes: dict[str, Any] = {"lexicon": (*settings.lexicon, *folder.glob("*.tsv"))}
    changes[key] = (*getattr(settings, key), folder)
    return Context(replace(settings, **changes), context.plugins)


def _write(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        with writing(folder / name) as stream:
            stream.write(text.encode())


def _tested(proposals: list[Proposal], name: str, context: Context) -> tuple[list[Draft], Tests]:
    """The rules, each proposal with a test that passes. One that passes none is dropped."""
    alone = Context(
        replace(context.settings, rules=(), only_rules=(), disable_rule=()), context.plugins
    )
    while proposals:
        drafts = drafts_of(proposals, name)
        with TemporaryDirectory() as scratch, silenced():
            _write(Path(scratch), files_of(drafts, {}))
            tester = Tester(_beside(alone, Path(scratch), "only_rules"))
            tests = {
                proposal.candidate: test
                for draft in drafts
                for proposal in draft.proposals
                if (test := next(_tests(tester, draft, proposal), None))
            }
        if len(tests) == len(proposals):
            return drafts, tests
        proposals = [proposal for proposal in proposals if proposal.candidate in tests]
    return [], {}


def _tests(tester: Tester, draft: Draft, proposal: Proposal) -> Iterator[tuple[str, Expected]]:
    """The shortest sentences in which the rule finds the labelled opinion, and nothing else."""
    rule = next(rule for rule in tester.pipeline.context.rules if rule.id == draft.id)
    shape, _, polarity = proposal.candidate
    maker = Evidence("lexicon", f"{draft.lexicon}.tsv:{shape.term}")
    sentences = set()
    for lesson, head, _, _ in proposal.right:
        words = lesson.graph.sentence_of[head]
        sentences.add(" ".join(lesson.graph.text_of(Span(words.start, words.stop, head)).split()))
    for text in sorted(sentences, key=lambda text: (len(text) < 15, len(text), text))[
        :_SENTENCES_TRIED
    ]:
        graph = tester.pipeline(tester.parsed(Review(text))).graph
        found = tester.findings(rule, graph) if graph else []
        if graph and len(found) == 1 and found[0].polarity == polarity:
            ends = (graph.text_of(s) if s else None for s in (found[0].aspect, found[0].opinion))
            if not draft.lexicon or maker in found[0].evidence:
                yield text, Expected(next(ends), next(ends), polarity)


def _score(labelled: Sequence[Labelled], results: Sequence[Result]) -> Counts:
    scores = FindingScores()
    for review, result in zip(labelled, results, strict=True):
        scores.add(review.labels, result.opinions)
    return scores.counts["findings"]
