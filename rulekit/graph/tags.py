"""The names that Universal Dependencies, version 2, defines."""

UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
RELATIONS = frozenset(
    """acl advcl advmod amod appos aux case cc ccomp clf compound conj cop csubj dep det discourse
    dislocated expl fixed flat goeswith iobj list mark nmod nsubj nummod obj obl orphan parataxis
    punct reparandum root vocative xcomp""".split()
)
FEATURES = frozenset(
    """Abbr AdpType AdvType Animacy Aspect Case Clusivity Definite Degree Deixis DeixisRef Echo
    Evident ExtPos Foreign Gender Hyph Mood NameType NounClass NumForm NumType Number PartType
    Person Polarity Polite Poss PronType PunctSide PunctType Reflex Style Tense Typo VerbForm
    VerbType Voice""".split()
)
OLD_NAMES = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "nn": "compound",
    "pobj": "obl",
    "prep": "case",
    "poss": "nmod:poss",
    "prt": "compound:prt",
    "relcl": "acl:relcl",
    "rcmod": "acl:relcl",
    "acomp": "xcomp",
    "attr": "cop",
    "mwe": "fixed",
    "subj": "nsubj",
    "CONJ": "CCONJ",
    "JJ": "ADJ",
    "NN": "NOUN",
    "NNP": "PROPN",
    "VB": "VERB",
    "RB": "ADV",
}
"""Names from Stanford Dependencies, spaCy and the Penn Treebank, with what UD says instead."""
