import http.client
import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from rulekit.rules.files import parse_rules
from rulekit.workbench.editing import add_rule, add_test

RULES = "# my notes\nrules:\n  - id: first  # keep\n    match: A [lemma=lid]\n    emit: {aspect: A}\n# the end\n"
CORPUS = "The printer eats cartridges.\n😍 <img src=x onerror=alert(1)> 1 <b It eats paper.\nThe lid is flimsy.\n"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    (folder / "in.txt").write_text(CORPUS)
    (folder / "mine.yaml").write_text(RULES)
    (folder / "aspects.tsv").write_text(
        "term\tchain\tcount\nflange\tflange <R11 angular <R41 sleek\t3\n"
    )
    command = [sys.executable, "-m", "rulekit", "workbench", "in.txt", "--no-browser"]
    command += ["--rules", "mine.yaml", "--lexicon", "aspects.tsv"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        yield (
            folder,
            next(m[1] for line in process.stderr if (m := re.search(r"//(127.0.0.1:\d+)/", line))),
        )
        process.kill()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on the PATH")
def test_from_a_missed_sentence_to_a_saved_and_tested_rule(served):
    folder, address = served
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        faults, requests = [], []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"http://{address}/")
        page.fill("#text", "The printer eats cartridges.")
        page.select_option("#rule", "R11")
        expect(page.locator("#account")).to_contain_text("'eats' has lemma=eat, which fails")
        for word in ("cartridges", "eats"):
            page.get_by_role("button", name=word).click()
        page.click("#draft")
        expect(page.locator("#source")).to_have_value(re.compile(r"O \[lemma=eat\] -\[obj\]-> A"))
        expect(page.locator("#matches")).to_contain_text("2 matches")
        expect(page.locator("#hits li").last.locator("mark").first).to_have_text("eatsO")
        assert page.locator("#hits img, #hits b").count() == 0

        drafted = page.input_value("#source")
        page.fill("#source", drafted.replace("[obj]", "[dobj]"))
        expect(page.locator("#error")).to_contain_text(
            "mine.yaml:8:23: unknown relation 'dobj': use 'obj'"
        )
        expect(page.locator("#backdrop .fault")).to_contain_text("dobj")
        page.fill("#source", drafted.replace("opinion: O", "opinion: O, polarity: negative"))
        expect(page.locator("#account")).to_contain_text("in the output, negative")
        page.click("#add-test")
        expect(page.locator("#tests")).to_have_text("Tests: 1 passed, 0 failed")
        page.click("#save")
        expect(page.locator("#saved")).to_have_text("Saved")
        page.fill("#term", "flange")
        expect(page.locator("#chain")).to_contain_text("angular ←R41— sleek")
    saved = (folder / "mine.yaml").read_text()
    assert all(line in saved.splitlines() for line in RULES.splitlines())
    assert parse_rules(saved, "saved")[1].examples[0].expect == (
        ("cartridges", "eats", "negative"),
    )
    assert faults == []
    assert all(url.startswith(f"http://{address}/") for url in requests)


def test_it_refuses_other_origins_hosts_and_files(served):
    folder, address = served

    def post(action, body, **headers):
        connection = http.client.HTTPConnection(address)
        connection.request(
            "POST",
            f"/api/{action}",
            json.dumps(body),
            {"Content-Type": "application/json"} | headers,
        )
        response = connection.getresponse()
        return response.status, response.read().decode()

    assert post("files", {})[0] == 200
    assert post("files", {}, Origin="http://other.example")[0] == 403
    assert post("files", {}, Host="other.example")[0] == 400
    assert post("files", {}, **{"Content-Type": "text/plain"})[0] == 415
    assert "not opened on" in post("save", {"name": "in.txt", "source": "", "stamp": ""})[1]
    assert "changed on disk" in post("save", {"name": "mine.yaml", "source": "", "stamp": "old"})[1]
    assert (folder / "in.txt").read_text() == CORPUS


@pytest.mark.parametrize(
    "tests",
    [
        "",
        "  tests: []  # none yet\n",
        "  tests:\n  - text: |\n      A lid.\n    expect: []\n\n  # why\n",
        "  doc: >\n    Words\n    here.",
    ],
)
@pytest.mark.parametrize("after", ["", "\n- {id: b, match: A, emit: {aspect: A}}\n"])
def test_a_test_or_a_rule_is_added_to_any_layout(tests, after):
    source = f"rules:\n- id: a\n  match: A\n  emit: {{aspect: A}}\n{tests}{after}"
    before = parse_rules(source, "f")
    changed = add_test(source, "a", 'Say "no": #1', [["no", None, "neutral"]])
    changed, name = add_rule(changed, ["A [lemma=x]"], {"aspect": "A"}, {"my-rule-1"})
    rules = parse_rules(changed, "f")
    assert [rule.id for rule in rules] == [
        *(rule.id for rule in before),
        "my-rule-2",
    ] and name == "my-rule-2"
    assert [test.text for test in rules[0].examples] == [
        *(t.text for t in before[0].examples),
        'Say "no": #1',
    ]
    assert (rules[0].doc, changed.count("# ")) == (before[0].doc, source.count("# "))
