"""A result as a notebook shows it."""

from html import escape

from rulekit.display.quotes import Record, evidence_of, marks_of, parts

_SIGNS = {"positive": "+", "negative": "\u2212"}
_THING, _WORD = "font-weight:bold;background:#e4e4e4", "text-decoration:underline;background:"
_COLOURS = {"positive": "#cfe3f5", "negative": "#fbdcc0"}


def as_html(record: Record) -> str:
    """The text with its spans highlighted, and a table of its findings."""
    findings: list[Record] = record["opinions"] + record["comparisons"]
    marks, rows = [], []
    for finding in findings:
        verdict = finding.get("polarity") or finding["direction"]
        for span, role in marks_of(finding):
            judging = role in ("opinion", "comparing_word")
            marks.append((span, _WORD + _COLOURS.get(verdict, "#f3eec3") if judging else _THING))
        words = " · ".join(span["text"] for span, _ in marks_of(finding))
        cells = words, f"{_SIGNS.get(verdict, '')} {verdict}", f"{finding['confidence']:.2f}"
        rows.append("".join(_cell(cell) for cell in (*cells, evidence_of(finding))))
    text = "".join(
        f'<mark style="color:#000;{style}">{escape(run)}</mark>' if style else escape(run)
        for run, style in parts(record["text"], marks, 0, len(record["text"]))
    )
    note = f"sentiment: {record['sentiment']['label']}"
    if "language" in record:
        note = f"in language '{record['language']}'"
    table = "".join(f"<tr>{row}</tr>" for row in rows)
    # The two classes keep MathJax from reading "$5 or $6" as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f'<p dir="auto" style="white-space:pre-wrap">{text}</p><table>{table}</table>'
        f"<p>{escape(record.get('error', note))}</p></div>"
    )


def _cell(text: str) -> str:
    return f'<td style="text-align:left">{escape(text)}</td>'
