"""Words, findings and rules as the page draws them, in JSON values."""

from collections.abc import Iterator
from typing import Any

from rulekit.graph import ROLES, Graph
from rulekit.graph.model import COLUMNS
from rulekit.lexicon import Lexicons
from rulekit.opinions.selection import findings
from rulekit.records import Comparison, Opinion, Phrase, Result
from rulekit.rules.rule import Rule
from rulekit.tools.explain import reason

Shown = dict[str, Any]


def words_of(graph: Graph, lexicons: Lexicons) -> list[Shown]:
    listed = lexicons.found_in(graph)["opinions"]
    words = [{name: getattr(graph, name)[word] for name in COLUMNS} for word in range(len(graph))]
    for index, word in enumerate(words):
        word["scores"] = {
            name: round(layer.values[index], 2) for name, layer in graph.scores.items()
        }
        word["spans"] = [
            *(name for name, spans in graph.spans.items() if any(index in s for s in spans)),
            *(
                name
                for name, marks in graph.marks.items()
                if any(index == m.opinion for m in marks)
            ),
        ]
        word["sentence"] = graph.sentence_of[index].start
        word["listed"] = index in listed
    return words


def _finding(finding: Opinion | Comparison) -> Shown:
    phrases: dict[str, Phrase | None]
    if isinstance(finding, Opinion):
        phrases = {"aspect": finding.aspect, "opinion": finding.opinion}
        verdict: str = finding.polarity
        notes = [finding.kind, finding.topic, "of a rival" * finding.other]
        notes += [f"{name}: {value}" for name, value in finding.extra.items()]
    else:
        phrases = {"subject": finding.subject, "comparing word": finding.comparing_word}
        phrases |= {"object": finding.object, "feature": finding.feature}
        verdict, notes = finding.direction, [f"{finding.type} comparison"]
    return {
        "roles": [{"role": role, **vars(phrase)} for role, phrase in phrases.items() if phrase],
        "verdict": verdict,
        "notes": list(filter(None, notes)),
        "confidence": finding.confidence,
        "evidence": [item.name for item in finding.evidence],
        "ruled": phrases.get("opinion", True) is not None
        and any(item.source == "rule" for item in finding.evidence),
    }


def reported(result: Result) -> list[Shown]:
    found: list[Opinion | Comparison] = [*result.opinions, *result.comparisons]
    return list(map(_finding, found))


def dropped(graph: Graph) -> list[Shown]:
    """The findings that were left out, each with the reason, but for mere repeats."""
    return [
        _finding(Opinion.of(graph, finding)) | {"reason": reason(finding)}
        for finding in findings(graph)
        if finding.status not in ("reported", "repeated")
    ]


def differences(before: list[Shown], after: list[Shown]) -> list[Shown]:
    """What only one side says, with ``gained``. Confidence and evidence make no difference."""

    def said(finding: Shown) -> object:
        return finding["roles"], finding["verdict"], finding["notes"]

    return [
        finding | {"gained": gained}
        for gained, ours, theirs in ((False, before, after), (True, after, before))
        for finding in ours
        if said(finding) not in map(said, theirs)
    ]


def roles_of(rule: Rule) -> dict[str, str]:
    """What a rule does with each name, such as ``aspect`` or ``vetoed opinion``."""
    return {name: role for name, role in reversed(list(_roles(rule))) if name}


def _roles(rule: Rule) -> Iterator[tuple[str | None, str]]:
    for action in rule.actions:
        vetoed = "vetoed " * (action.kind == "veto")
        yield from ((name, f"{vetoed}aspect") for name in (action.aspect, *action.fallbacks))
        yield from ((name, f"{vetoed}opinion") for name in (action.opinion, *action.parts))
    if rule.compare:
        yield rule.compare.word, "comparing word"
        yield from zip(rule.compare.roles, ROLES, strict=True)
    if rule.mark:
        yield from ((rule.mark.word, rule.mark.name), (rule.mark.cue, "cue"))
    yield rule.not_comparing, "vetoed word"
    yield from ((name, "learned") for _, name in rule.learn)
