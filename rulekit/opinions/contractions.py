"""An opinion holds a contraction whole or not at all: "won't work", and never "n't work"."""

from dataclasses import replace

from rulekit.graph import Finding, Graph


def uncut(graph: Graph, findings: list[Finding]) -> list[Finding]:
    """The findings with their opinions widened, or narrowed where the aspect has the other part."""
    tokens = {word: token for token in graph.multiwords for word in token}
    return [_uncut(finding, tokens) for finding in findings] if tokens else findings


def _uncut(finding: Finding, tokens: dict[int, range]) -> Finding:
    span, aspect = finding.opinion, finding.aspect
    if span is None:
        return finding
    start, stop = span.start, span.stop
    if first := tokens.get(start):
        taken = aspect and first.start in aspect  # "battery's dead"
        start = min(first.stop, span.head) if taken else first.start
    if (last := tokens.get(stop - 1)) and not (aspect and last[-1] in aspect):
        stop = last.stop
    if (start, stop) == (span.start, span.stop):
        return finding
    return replace(finding, opinion=replace(span, start=start, stop=stop))
