import rulekit
from rulekit.testing import check_stage


def test_the_stage_keeps_the_contract():
    graphs = check_stage("example", ["So goooood!", "It is baaaad, and sloooow."])
    assert [len(graph.links["example.candidates"]) for graph in graphs] == [1, 2]


def test_its_findings_reach_the_record():
    opinions = rulekit.load()("Sooo goooood.").opinions
    mine = [opinion for opinion in opinions if ("model", "example") in opinion.evidence]
    assert [opinion.polarity for opinion in mine] == ["positive"]
