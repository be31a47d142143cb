import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import rulekit

PRODUCTS = "Zephyr Gale Nimbus Bosch Miele".split()
FORMS = (
    "The {} is quieter than the {}.",
    "After a month with both, I must say that the battery of the {} lasts much longer than that of the {}.",
    "{} is not as sturdy as {}, and the lid is awful.",
)
TEXTS = [form.format(a, b) for a, b in pairwise(PRODUCTS) for form in FORMS]


@pytest.fixture(autouse=True)
def eager_switching():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(interval)


def test_a_shared_pipeline_gives_the_serial_results(pipeline):
    serial = [pipeline(text).to_dict() for text in TEXTS]
    assert sum(bool(record["comparisons"]) for record in serial) > len(TEXTS) / 2
    fresh = rulekit.load()  # so that the threads also race to load it
    with ThreadPoolExecutor(6) as threads:
        assert [result.to_dict() for result in threads.map(fresh, TEXTS * 5)] == serial * 5


def test_a_plugins_stage_is_loaded_once_and_needs_no_lock(tree):
    class Stateful(rulekit.Stage):
        name, provides, loads = "stateful", ("first",), 0
        fields = (rulekit.Field("first", of="review"),)

        def load(self, layers):
            time.sleep(0.05)
            self.loads += 1

        def run(self, graphs):
            for self.graph in graphs:
                first = self.graph.form[0]
                time.sleep(0.002)
                self.graph.values["first"] = first

        @rulekit.hookimpl
        def rulekit_stages(self):
            return [self]

    shared = rulekit.load(preset="rules", plugins=[stage := Stateful()])
    words = [f"w{n}" for n in range(30)]
    with ThreadPoolExecutor(6) as threads:
        results = threads.map(shared, [tree(f"{word}/NOUN/0/root") for word in words])
        assert [result.extra.get("first") for result in results] == words
    assert stage.loads == 1
