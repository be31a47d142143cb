import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import rulekit

TEXT = "The gasket is sturdy. The gasket is angular and boxy. It has a boxy flange."


def test_rules_feed_each_other_within_a_review_but_not_across(root, triplets):
    pipeline = rulekit.load(
        preset="rules", only_rules=root / "rules/universal/double_propagation.yaml"
    )
    chained, alone = pipeline.pipe([TEXT, "It has a boxy flange."])
    assert ("flange", "boxy") in [row[:2] for row in triplets(chained)]
    assert triplets(alone) == []


@settings(max_examples=8)
@given(st.randoms(use_true_random=False))
def test_the_order_of_rules_makes_no_difference(root, tmp_path_factory, rules_pipeline, chance):
    file = root / "rules/universal/double_propagation.yaml"
    rules = yaml.safe_load(file.read_text())["rules"]
    chance.shuffle(rules)
    # The engine goes by id, so the ids are shuffled with the order.
    renamed = [rule | {"id": f"r{number}"} for number, rule in enumerate(rules)]
    shuffled = tmp_path_factory.mktemp("rules") / "shuffled.yaml"
    shuffled.write_text(yaml.safe_dump({"rules": renamed}, default_style="|"))
    graph = rules_pipeline(TEXT).graph
    found = [
        [
            (o.aspect, o.opinion, o.polarity, len(o.evidence))
            for o in rulekit.load(preset="rules", only_rules=path)(graph).opinions
        ]
        for path in (file, shuffled)
    ]
    assert found[0] == found[1] != []
