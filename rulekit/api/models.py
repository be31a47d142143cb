"""Model folders, word vectors and linear models, at run time."""

from rulekit.encoding.bilingual import KIND as BILINGUAL_KIND
from rulekit.encoding.bilingual import Bilingual
from rulekit.encoding.encoder import Encoder, windows_of
from rulekit.encoding.pieces import WINDOW, Pieces
from rulekit.encoding.table import WordTable, word_key
from rulekit.linear import Bag, Floats, Linear, softmax
from rulekit.models import Model

__all__ = [
    "BILINGUAL_KIND",
    "WINDOW",
    "Bag",
    "Bilingual",
    "Encoder",
    "Floats",
    "Linear",
    "Model",
    "Pieces",
    "WordTable",
    "softmax",
    "windows_of",
    "word_key",
]
