"""The ``multilingual`` parser: sentences and words as the multilingual model reads them."""

from rulekit.api.models import Model
from rulekit.api.text import WordsParser, WordSplitter
from rulekit_multilingual import FOLDER
from rulekit_multilingual.splitting import Cutter


class MultilingualParser(WordsParser):
    def splitter(self) -> WordSplitter:
        tokenizer = self.context.encoder(Model.open(FOLDER)).pieces.tokenizer
        return WordSplitter(self.context.lexicons, Cutter(tokenizer))
