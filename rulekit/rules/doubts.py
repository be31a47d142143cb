"""Patterns that load and yet can never match. They are warned of, since stored files hold them."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import combinations

from rulekit.errors import unknown
from rulekit.graph import fold
from rulekit.rules.patterns import Clause, Jump, Path, Pattern, Place, Route, Step, Test

_VALUES = {
    name: values.split()
    for name, values in {
        "Abbr": "Yes",
        "Animacy": "Anim Hum Inan Nhum",
        "Aspect": "Hab Imp Iter Perf Prog Prosp",
        "Definite": "Com Cons Def Ind Spec",
        "Degree": "Abs Aug Cmp Dim Equ Pos Sup",
        "Foreign": "Yes",
        "Gender": "Com Fem Masc Neut",
        "Mood": "Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub",
        "NumType": "Card Dist Frac Mult Ord Range Sets",
        "Number": "Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri",
        "Person": "0 1 2 3 4",
        "Polarity": "Neg Pos",
        "Poss": "Yes",
        "PronType": "Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot",
        "Reflex": "Yes",
        "Tense": "Fut Imp Past Pqp Pres",
        "Typo": "Yes",
        "VerbForm": "Conv Fin Gdv Ger Inf Part Sup Vnoun",
        "Voice": "Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp",
        "Case": "Abe Abl Abs Acc Add Ade All Ben Cau Cmp Cns Com Dat Del Dis Ela Equ Erg Ess Gen "
        "Ill Ine Ins Lat Loc Nom Par Per Sbe Sbl Spl Sub Sup Tem Ter Tra Voc",
    }.items()
}
"""The values that Universal Dependencies gives these features."""
_SUBTYPES = """acl:relcl advcl:relcl aux:pass cc:preconj compound:prt csubj:outer csubj:pass
det:predet flat:foreign flat:name nmod:desc nmod:npmod nmod:poss nmod:tmod nmod:unmarked nsubj:outer
nsubj:pass obl:agent obl:npmod obl:tmod obl:unmarked""".split()
"""Those of English. Other languages have more, so there only a near miss is doubted."""

Doubt = tuple[Place, str]


def doubts(pattern: Pattern, lang: str) -> list[str]:
    """A line for each part of a pattern that no word or tree can satisfy."""
    found = [*_contradictions(pattern)]
    for clause in (inner for outer in pattern for inner in outer.walk()):
        for edge in clause.edges:
            for step in _steps(edge.path):
                found += ((clause.place, why) for why in _relations(step.relations, lang))
                if step.relations == {"root"} and not step.excluded:
                    found.append((clause.place, "no edge leads to a root: use [deprel=root]"))
        for test in (test for node in clause.nodes for test in node.tests):
            found += ((test.place, why) for why in _values(test, lang))
    return list(dict.fromkeys(f"{place}: this can never match: {why}" for place, why in found))


def _steps(route: Route | None) -> Iterator[Step]:
    if isinstance(route, Path):
        for part in route.parts:
            yield from _steps(part)
    elif route and not isinstance(route, Jump):
        yield route


def _relations(names: Sequence[str] | frozenset[str], lang: str) -> Iterator[str]:
    for name in sorted(names):
        strange = ":" in name and name not in _SUBTYPES
        if strange and (lang == "en" or get_close_matches(name, _SUBTYPES, cutoff=0.9)):
            yield unknown("relation", name, _SUBTYPES)


def _values(test: Test, lang: str) -> Iterator[str]:
    if test.kind != "equals":
        return
    if test.subject == "deprel":
        yield from _relations(test.values, lang)
    known = _VALUES.get(test.subject.partition("[")[0])
    for value in filter(None, test.values):
        if "=" in value and value[0].isalpha():
            yield f"'{value}' is read as one value. '|' parts values, and ',' parts tests"
        elif known and value not in known:
            yield unknown(f"value of {test.subject}", value, known)
        elif test.subject == "xpos" and lang == "en" and value != value.upper():
            yield f"tags are in capitals: use '{value.upper()}'"
        elif value.count(" ") > (test.subject == "lemma") and lang == "en":
            yield f"'{value}' is several words. List it in a lexicon, or name each word"


def _contradictions(clauses: Sequence[Clause], outer: Sequence[Clause] = ()) -> Iterator[Doubt]:
    """Among the clauses that must hold together: these, and the ``outer`` ones around them."""
    plain = [*outer, *(clause for clause in clauses if clause.kind == "match")]
    yield from _clashing_tests(plain)
    yield from _clashing_edges(plain)
    for group in clauses:
        if group.kind != "match":
            yield from _contradictions(group.clauses, plain)
        if group.kind == "without" and {c.text for c in group.clauses} <= {c.text for c in plain}:
            yield group.place, "'without' forbids what the pattern asks for"


def _clashing_tests(clauses: Sequence[Clause]) -> Iterator[Doubt]:
    tests = [(n.name, t) for c in clauses for n in c.nodes for t in n.tests if t.kind == "equals"]
    for clause in clauses:
        for edge in clause.edges:
            if isinstance(step := edge.path, Step) and step.relations:
                text = f"the edge {'^' * step.excluded}{'|'.join(sorted(step.relations))}"
                test = Test(
                    "equals", "deprel", (*step.relations,), step.excluded, clause.place, text
                )
                tests.append((edge.source if step.up else edge.target, test))
    for (name, one), (other_name, other) in combinations(tests, 2):
        if name == other_name and one.subject == other.subject and _exclude(one, other):
            yield other.place, f"no word has both {one.text} and {other.text}"


def _exclude(one: Test, other: Test) -> bool:
    def within(value: str, test: Test) -> bool:
        bare = value.partition(":")[0] if test.subject == "deprel" else value
        return any(fold(wanted) in (fold(value), fold(bare)) for wanted in test.values)

    if one.negated or other.negated:
        wanted, barred = (other, one) if one.negated else (one, other)
        return not wanted.negated and all(within(value, barred) for value in wanted.values)
    if one.subject[0].isupper() and "" not in (*one.values, *other.values):
        return False  # a feature may have several values
    return not any(within(v, b) for a, b in ((one, other), (other, one)) for v in a.values)


def _clashing_edges(clauses: Sequence[Clause]) -> Iterator[Doubt]:
    heads: dict[str, str] = {}
    before: set[tuple[str, str]] = set()
    for clause in clauses:
        for edge in clause.edges:
            if edge.kind in ("<", "<<"):
                before.add((edge.source, edge.target))
                if (edge.target, edge.source) in before:
                    yield clause.place, f"{edge.source} cannot stand on both sides of {edge.target}"
            elif isinstance(edge.path, Step):
                head, word = (
                    (edge.target, edge.source) if edge.path.up else (edge.source, edge.target)
                )
                first = heads.setdefault(word, head)
                if heads.get(head) == word:
                    yield clause.place, f"{word} cannot be both above and below {head}"
                elif first != head and "_" not in (first[0], head[0]):
                    yield (
                        clause.place,
                        f"{word} has one head, and cannot hang on {first} and {head}",
                    )
