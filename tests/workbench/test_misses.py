import pytest

from rulekit.engine.misses import Diagnosis
from rulekit.engine.view import View
from rulekit.lexicon import Lexicons
from rulekit.rules.files import parse_rules

SENTENCE = "It/PRON/2/nsubj drains/VERB/0/root the/DET/5/det new/ADJ/5/amod cell/NOUN/2/obj at/ADP/7/case night/NOUN/2/obl"
SHARED = "patterns:\n  described(V, D): |\n    V -[obj]-> N\n    N -[nummod]-> D\n"


@pytest.mark.parametrize(
    ("pattern", "wanted"),
    [
        ("O -[obj]-> A; O < A", "O=drains is not directly before A=cell: 2 word(s) stand between"),
        ("A [lemma=cell] << O [upos=VERB]", "A=cell stands after O=drains, not before it"),
        ("O -[obj]-> A; O -[obl]-> B; A.lemma = B.lemma", "A=cell has lemma=cell and B=night has lemma=night, which differ"),
        ("O -[obj]-> A; B [lemma=at]; A -[nmod case]-> B", "A=cell reaches B=at by -[<obj obl case]->, not by -[nmod case]->"),
        ("O [upos=VERB] -[obj]-> A -[amod]-> B [lemma=old] -> C", "'new' has lemma=new, which fails lemma=old"),
        ("A [lemma=cell] -[^det|amod]-> B", "it lacks -[^amod|det]->"),
        ("A [upos=PRON] -[antecedent]-> B", "A=It has no word that -[antecedent]-> leads to"),
        ("A [upos=VERB]; described(A, D)", "[]=cell has only these edges"),
        ("A [lemma=night] < B", "A=night has no such word after it"),
        ("A [lemma=fan]", "no word here passes [lemma=fan]"),
        ("A [lemma=cell, !Number]; without { A -[amod]-> [] }", "it is there: []=new, A=cell"),
    ],
)  # fmt: skip
def test_the_first_reason_names_what_failed(tree, pattern, wanted):
    source = f"{SHARED}rules:\n- id: a\n  match: '{pattern}'\n  emit: {{aspect: A}}\n"
    diagnosis = Diagnosis(View(tree(SENTENCE), Lexicons()), {}, set())
    assert wanted in diagnosis.miss(parse_rules(source, "f")[0].pattern).reasons[0]
