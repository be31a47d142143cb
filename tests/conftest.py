import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

import rulekit
from rulekit.graph import Graph, Word

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
pytest_plugins = ["pytester"]
# The models that tests train are tiny, and torch's threads spin when the cores are busy.
os.environ["OMP_NUM_THREADS"] = "1"
# No test may reach Stanza's real hosts, even by mistake.
os.environ["STANZA_RESOURCES_URL"] = "http://127.0.0.1:9"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["RULEKIT_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def pipeline():
    return rulekit.load()


@pytest.fixture(scope="session")
def rules_pipeline():
    return rulekit.load(preset="rules")


@pytest.fixture
def counting(pipeline):
    """A plugin with the parser "counting", which notes each text that it parses."""

    class Counting(rulekit.Parser):
        def __init__(self):
            self.parsed = []

        def parse(self, texts):
            self.parsed.extend(texts)
            return [graph.bare() for graph in pipeline.parser.parse(texts)]

        @rulekit.hookimpl
        def rulekit_parsers(self):
            return {"counting": lambda context: self}

    return Counting()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        file = tmp_path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write


@pytest.fixture
def cli(tmp_path):
    """Run the command in a process of its own. No run may end in a traceback."""

    def cli(*arguments, status=0, stdin=b"", env=None, **options):
        command = [sys.executable, "-m", "rulekit", *map(str, arguments)]
        environment = os.environ | (env or {})
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            env=environment,
            timeout=300,
            **options,
        )
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.err, done.err
        assert done.returncode == status, done.err + done.out
        return done

    return cli


@pytest.fixture(scope="session")
def records():
    return lambda lines: [json.loads(line) for line in lines.splitlines()]


@pytest.fixture(scope="session")
def triplets():
    def triplets(result):
        assert result.error is None
        return [
            (o.aspect and o.aspect.text, o.opinion and o.opinion.text, o.polarity)
            for o in result.opinions
        ]

    return triplets


@pytest.fixture(scope="session")
def tree():
    """A graph of one sentence, from words written as form/UPOS/head/relation[/features]."""

    def tree(written):
        rows = [word.split("/") for word in written.split()]
        graph = Graph(" ".join(row[0] for row in rows))
        words, start = [], 0
        for form, upos, head, relation, *feats in rows:
            end = start + len(form)
            words.append(
                Word(
                    form,
                    start,
                    end,
                    form.lower(),
                    upos,
                    "_",
                    "|".join(feats) or "_",
                    int(head),
                    relation,
                )
            )
            start = end + 1
        graph.add_sentence(words)
        return graph

    return tree


@pytest.fixture(scope="session")
def reviews():
    """Any number of different reviews, the same ones each time."""
    parts = "strap lid screen motor handle battery zipper fan hinge cable speaker".split()
    words = "great flimsy noisy excellent awful sturdy poor".split()

    def reviews(count):
        return [
            f"Order {n} came on time. The {parts[n % 11]} is {'not ' * (n % 5 == 0)}{words[n % 7]}."
            + f" I love the {parts[n % 3]}." * (n % 4)
            for n in range(count)
        ]

    return reviews


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A Hugging Face encoder with random weights, so that no test needs a download."""
    from transformers import BertConfig, BertModel, BertTokenizer, set_seed

    set_seed(1)
    folder = tmp_path_factory.mktemp("encoder")
    words = "the is n ' t . strap lid fan cord lamp hinge good awful sturdy noisy".split()
    vocabulary = {
        word: n for n, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    }
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": 32,
    }
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder)
    return folder
