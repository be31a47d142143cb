"""Proposals as the text of a rule file and its lexicons."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from rulekit.disk.cells import guard
from rulekit.graph import Polarity
from rulekit.mining.choosing import Candidate, Proposal
from rulekit.rules.rule import Expected

RULE_FILE = "rules.yaml"
_OPPOSITE: dict[Polarity, Polarity] = {"positive": "negative", "negative": "positive"}
_HEADER = """\
# Mined from labelled reviews. Read it, edit it, and use it with the lexicons beside it.
# Support counts the labels that the rules in force missed and this finds. A rule gives the polarity
# before negation, and each test is a sentence of the reviews.
"""

Tests = Mapping[Candidate, tuple[str, Expected]]
"""A sentence and its finding, for each proposal's candidate."""


@dataclass(frozen=True)
class Draft:
    """One rule: a proposal with an edge, or all the words and phrases that act alike."""

    id: str
    lexicon: str | None
    proposals: Sequence[Proposal]

    def figures(self) -> str:
        return _figures(self.proposals)

    def text(self, tests: Tests) -> str:
        first = self.proposals[0]
        shape, negated, polarity = first.candidate
        states = ["negated()" if negated else "not negated()", "not in scope.unasserted"]
        if self.lexicon:
            head, edge = [f"lemma in @{self.lexicon}"], ""
        else:
            head = [*[f"lemma={_quoted(shape.term)}"] * bool(shape.term), f"upos={shape.upos}"]
            edge = f" -[{shape.relation}]-> W [lemma={_quoted(shape.lemma)}]"
        routes = dict(zip("AB", _routes(self.proposals), strict=False))
        clauses = [
            f"O [{', '.join(head + states)}]{edge}",
            *(f"optional {{ O -[{r}]-> {n} [{_THING}] }}" for n, r in routes.items()),
        ]
        if negated and first.kind != "request":
            polarity = _OPPOSITE.get(polarity, polarity)
        emit = {
            "aspect": "|".join(routes),
            "opinion": "O" if self.lexicon else "[O, W]",
            "polarity": polarity,
            "kind": first.kind,
            "topic": None if self.lexicon else first.topic and _quoted(first.topic),
        }
        lines = [
            f"  - id: {_quoted(self.id, '/-')}",
            f"    doc: {self.figures()}",
            "    match: |",
            *(f"      {clause}" for clause in clauses),
            f"    emit: {{{', '.join(f'{key}: {v}' for key, v in emit.items() if v)}}}",
            *["    tests:"] * bool(tests),
        ]
        for text, found in (tests[p.candidate] for p in self.proposals if tests):
            cells = ("null" if words is None else _quoted(words) for words in found[:3])
            lines += [f"      - text: {_quoted(text)}", f"        expect: [[{', '.join(cells)}]]"]
        return "\n".join(lines) + "\n"

    def table(self) -> str:
        stream = io.StringIO()
        table = csv.writer(stream, delimiter="\t", lineterminator="\n")
        table.writerow(["term", "upos", "topic", "support", "held out", "held-out precision"])
        for proposal in self.proposals:
            shape, tried = proposal.candidate.shape, len(proposal.held_out)
            precision = f"{proposal.held_out_right / tried:.2f}" if tried else ""
            row = shape.term, shape.upos, guard(proposal.topic or ""), len(proposal.right), tried
            table.writerow([*row, precision])
        return stream.getvalue()


_THING = "upos=NOUN, lemma not in @general_words"


def _figures(proposals: Sequence[Proposal]) -> str:
    support = sum(len(proposal.right) for proposal in proposals)
    right = sum(proposal.held_out_right for proposal in proposals)
    if tried := sum(len(proposal.held_out) for proposal in proposals):
        return f"Support {support}. Held-out precision {right / tried:.0%} ({right} of {tried})."
    return f"Support {support}. It matches no held-out review."


def _routes(proposals: Iterable[Proposal]) -> list[str]:
    """The one or two paths that lead to the aspect in at least a tenth of the hits."""
    counts = Counter(route for proposal in proposals for route in proposal.routes())
    usual = [r for r, count in counts.most_common() if r and count >= max(2, counts.total() / 10)]
    return usual[:2]


def _quoted(text: str, allowed: str = "") -> str:
    """As it can stand in a pattern, if it is a word, and in YAML."""
    if text.isascii() and text != "null" and all(c.isalnum() or c in allowed + "_" for c in text):
        return text
    spelt = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in spelt)


def drafts_of(proposals: Iterable[Proposal], name: str) -> list[Draft]:
    """The rules, with ``name`` as their family and as the start of their lexicons' names."""
    groups: dict[tuple[bool, str], list[Proposal]] = {}
    for proposal in proposals:
        shape, negated, polarity = proposal.candidate
        words = [polarity, *["when", "negated"] * negated]
        if shape.relation:
            words = [shape.term or shape.upos.lower(), shape.relation, shape.lemma, *words]
        else:
            words.insert(1, f"{proposal.kind or 'term'}s")
        title = "-".join(words).replace(":", "-").replace("'", "")
        while shape.relation and (False, title) in groups:
            title += "-too"
        groups.setdefault((not shape.relation, title), []).append(proposal)
    return [
        Draft(f"{name}/{title}", f"{name}-{title}".replace("-", "_") if listed else None, group)
        for (listed, title), group in sorted(groups.items(), key=lambda item: not item[0][0])
    ]


def files_of(drafts: Sequence[Draft], tests: Tests) -> dict[str, str]:
    """Each file's name and text."""
    rules = "\n".join(draft.text(tests) for draft in drafts)
    lexicons = {f"{draft.lexicon}.tsv": draft.table() for draft in drafts if draft.lexicon}
    return {RULE_FILE: f"{_HEADER}rules:\n{rules}", **lexicons}
