"""The workbench in a browser. All tests share one server, one browser and one tab."""

import http.client
import json
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from rulekit.rules.files import parse_rules

EMPTY = "# my notes\nrules: []\n"
WORDS = "term\tpolarity\tchain\tcount\nangular\tpositive\tangular <R41 sleek\t3\n"
CORPUS = "\n".join(
    [
        "The printer munches cartridges.",
        "😍 <img src=x onerror=alert(1)> 1 <b It munches paper.",
        "The lid is flimsy.",
        "The hinge is zappy.",
        " ".join(f"I own {number} cables." for number in range(2, 56)),
    ]
)
# No parser would make "Blue" a verb.
ODD_TREE = "# text = Blue lids\n1\tBlue\tblue\tVERB\t_\t_\t0\troot\t_\t_\n2\tlids\tlid\tNOUN\t_\t_\t1\tobj\t_\t_\n\n"
EMIT = "emit: {aspect: A, opinion: O, polarity: negative}"
MUNCH = "O [lemma=munch] -[obj]-> A"
FLIMSY = "O [lemma=flimsy] -[nsubj]-> A"


def rule(match, action=EMIT, name="mine"):
    clauses = match.replace("\n", "\n      ")
    return f"  - id: {name}\n    match: |\n      {clauses}\n    {action}\n"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    given = {"in.txt": CORPUS, "odd.conllu": ODD_TREE, "mine.yaml": EMPTY, "words.tsv": WORDS}
    for name, text in given.items():
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "rulekit", "workbench", "in.txt", "odd.conllu", "--no-browser"]
    command += "--rules mine.yaml --lexicon words.tsv --preset rules --workers 1".split()
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        found = (re.search(r"//(127.0.0.1:\d+)/", line) for line in process.stderr)
        yield folder, next(match[1] for match in found if match)
        process.kill()


@pytest.fixture(scope="module")
def tab():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1280, "height": 800})
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.faults, tab.requests = [], []
        tab.on("pageerror", lambda error: tab.faults.append(error))
        tab.on("request", lambda request: tab.requests.append(request.url))
        yield tab


@pytest.fixture
def folder(served):
    return served[0]


@pytest.fixture
def page(tab, served):
    folder, address = served
    (folder / "mine.yaml").write_text(EMPTY)
    (folder / "words.tsv").write_text(WORDS)
    tab.goto(f"http://{address}/")
    tab.wait_for_selector("#tree .word")
    yield tab
    faults, tab.faults[:] = list(tab.faults), []
    assert faults == []
    assert all(url.startswith(f"http://{address}/") for url in tab.requests)


def write(page, *rules, text=None):
    if text:
        page.fill("#text", text)
    page.fill("#source", "rules:\n" + "".join(rules))


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text)


def holds(page, pattern):
    expect(page.locator("#source")).to_have_value(re.compile(pattern))


def word(page, form):
    return page.locator("#tree").get_by_role("button", name=form, exact=True)


def test_from_the_first_screen_to_a_saved_and_tested_rule(page, folder):
    shows(page, "#welcome", "Write your first rule")
    shows(page, "#search", "The printer munches cartridges.")
    page.locator("#hits li", has_text="printer").click()
    for form in ("munches", "cartridges"):
        word(page, form).click()
    expect(word(page, "munches").locator(".name")).to_have_text("opinion")
    expect(word(page, "cartridges").locator(".name")).to_have_text("aspect")
    page.click("#draft")
    holds(page, r"O \[lemma=munch\] -\[obj\]-> A")
    shows(page, "#matches", "my-rule-1: 2 matches")
    expect(page.locator("#welcome")).to_be_hidden()
    expect(page.locator("#hits li").last.locator("mark").first).to_have_text("munchesO")
    shows(page, "#changes", "aspect paper opinion munches negative")
    assert page.locator("img, #hits b").count() == 0
    page.click("#add-test")
    shows(page, "#tally", "Tests: 1 passed, 0 failed")
    page.click("#save")
    expect(page.locator("#saved")).to_have_text("Saved")
    saved = (folder / "mine.yaml").read_text()
    assert saved.startswith("# my notes\n")
    (test,) = parse_rules(saved, "saved")[0].examples
    assert test.expect[0][:3] == ("cartridges", "munches", "negative")
    page.fill("#term", "angular")
    shows(page, "#chain", "angular ←R41— sleek")


def test_a_draft_of_several_words_scrolls_into_view_and_can_be_undone(page):
    source = "# a note\n" * 120 + "rules: []\n"
    page.fill("#source", source)
    page.evaluate("document.getElementById('source').scrollTop = 0")
    page.fill("#text", "The app boots me out.")
    for form in ("boots", "out", "app"):
        word(page, form).click()
    page.get_by_label("Role of app").select_option("condition")
    page.select_option("#kind", "event")
    page.click("#draft")
    holds(page, r"emit: \{opinion: \[O, O1\], polarity: negative, kind: event\}")
    shows(page, "#effect", "opinion boots me out negative event")
    below = page.eval_on_selector("#source", "s => s.scrollHeight - s.scrollTop - s.clientHeight")
    assert below < 40
    page.keyboard.press("Control+z")
    expect(page.locator("#source")).to_have_value(source)
    page.click("#redo")
    holds(page, "my-rule-1")


def test_each_edit_shows_what_it_gains_and_loses(page):
    write(page, rule(MUNCH), rule(FLIMSY, "veto: {opinion: O}", "second"))
    shows(page, "#checked", "Checked all 6 reviews")
    expect(page.locator("#changes li").first).to_contain_text("\u2212 aspect lid opinion flimsy")
    shows(page, "#changes", "+ aspect cartridges opinion munches negative")
    page.click("#save")
    shows(page, "#balance", "No change")
    page.select_option("#against", "bundled")
    shows(page, "#balance", re.compile(r"[2-9] gained, [1-9] lost"))


COMPARE = rule(
    "C [lemma=humble] -[nsubj]-> S; C -[obj]-> R",
    "compare: {comparing_word: C, subject: S, object: R, direction: better}",
)
VETO = rule(FLIMSY, "veto: {opinion: O}")


@pytest.mark.parametrize(
    ("source", "text", "effect", "role"),
    [
        (
            COMPARE,
            "This screen humbles the tablet.",
            r"\+ subject .*screen comparing word humbles object .*tablet better",
            "comparing word",
        ),
        (VETO, "The lid is flimsy.", "\u2212 aspect lid opinion flimsy negative", "vetoed opinion"),
        (
            rule(FLIMSY, "set: {opinion: O, topic: hinges}"),
            "The lid is flimsy.",
            r"\+ aspect lid opinion flimsy negative judgement, hinges",
            "opinion",
        ),
    ],
    ids=["compare", "veto", "set"],
)
def test_a_rule_shows_its_effect_and_gets_a_test_that_can_fail(page, source, text, effect, role):
    write(page, source, text=text)
    shows(page, "#effect", re.compile(effect))
    shows(page, "#tree", role)
    page.click("#add-test")
    shows(page, "#tally", "1 passed, 0 failed")
    page.fill("#source", page.input_value("#source").replace("[lemma=", "[lemma=un"))
    shows(page, "#tally", "0 passed, 1 failed")


def test_a_rule_across_sentences_shows_and_tests_all_that_it_says(page):
    says = "kind: event, topic: account, other: true, fields: {team: web}"
    emit = f"emit: {{aspect: A, opinion: [O, P], polarity: negative, {says}}}"
    match = "O [lemma=boot] -[compound:prt]-> P; O -[nsubj antecedent]-> A"
    write(page, rule(match, emit), text="I got the app. It boots me out.")
    shows(page, "#effect", "opinion boots me out negative event, account, of a rival, team: web")
    page.click("#add-test")
    shows(page, "#tally", "1 passed, 0 failed")
    holds(page, re.escape(f"expect: [[app, boots me out, negative, {{{says}}}]]"))


def test_a_test_that_could_never_fail_is_refused(page):
    write(page, rule("O [lemma=arrive]", "veto: {opinion: O}"), text="It arrived.")
    page.click("#add-test")
    shows(page, "#notices", "could never fail")
    assert "tests" not in page.input_value("#source")


def test_tab_parts_a_lexicons_columns_and_the_row_counts_at_once(page):
    page.fill("#text", "The hinge is zappy.")
    page.select_option("#file", "words.tsv")
    page.press("#source", "Control+End")
    for key in (*"zappy", "Tab", *"negative"):
        page.keyboard.press(key)
    expect(page.locator("#source")).to_have_value(f"{WORDS}zappy\tnegative")
    expect(page.locator("#text")).to_have_value("The hinge is zappy.")
    shows(page, "#output", "opinion zappy negative")
    shows(page, "#changes", "+ aspect hinge opinion zappy negative")
    for key in ("Escape", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#source")).not_to_be_focused()


def test_what_is_left_open_is_marked_where_it_opened(page):
    for broken, marked in [
        (rule(MUNCH, "emit: {aspect: A"), "{aspect: A"),
        (rule(MUNCH, f'doc: "Too much\n    {EMIT}'), '"Too much'),
        (rule("O [lemma=munch\nO -[obj]-> A"), "[lemma=munch"),
        (rule(f"without {{ O -> []\n{MUNCH}"), "{ O -> []"),
    ]:
        write(page, broken, rule(MUNCH, name="later"))
        expect(page.locator("#backdrop .fault")).to_have_text(marked)


def test_a_miss_gives_the_values_order_or_edge_that_failed(page):
    page.fill("#text", "The printer munches the paper.")
    for pattern, why in [
        (
            f"A.Number != B.Number\n{MUNCH}\nO -[nsubj]-> B",
            "A=paper has Number=Sing and B=printer has Number=Sing, which are the same",
        ),
        (f"{MUNCH}\nA << O", "A=paper stands after O=munches, not before it"),
        (f"{MUNCH} -[amod]-> B", re.compile(r"A=paper has only these edges.*it lacks -\[amod\]->")),
    ]:
        write(page, rule(pattern))
        shows(page, "#account", why)
    shows(page, "#backdrop .missed", "-[amod]-> B")


def test_the_page_follows_the_rule_that_is_typed_or_renamed(page):
    first = rule(FLIMSY, name="first")
    write(page, first, text="The printer munches cartridges.")
    expect(page.locator("#rule")).to_have_value("first")
    write(page, first, rule(MUNCH, name="second"))
    expect(page.locator("#rule")).to_have_value("second")
    write(page, first, rule(MUNCH, name="renamed"))
    page.click("#add-test")  # at once, before the page has caught up
    holds(page, "tests:")
    expect(page.locator("#rule")).to_have_value("renamed")
    rules = parse_rules(page.input_value("#source"), "typed")
    assert [len(each.examples) for each in rules] == [0, 1]


def test_a_corpus_match_opens_with_its_own_tree_which_its_test_keeps(page):
    write(page, rule("O [lemma=blue, upos=VERB] -[obj]-> A"))
    page.locator("#hits li", has_text="lids").click()
    shows(page, "#account", "A=lids, O=Blue: in the output")
    page.click("#add-test")
    holds(page, r"conllu: [\s\S]*expect: \[\[lids, Blue, negative\]\]")
    shows(page, "#tally", "1 passed, 0 failed")


def test_the_matches_go_on_past_the_first_page(page):
    write(page, rule("O [lemma=own] -[obj]-> A -[nummod]-> N"))
    page.get_by_role("button", name="Show more (4 left)").click()
    expect(page.locator("#hits li")).to_have_count(54)
    page.locator("#hits li").last.click()
    expect(word(page, "55")).to_be_in_viewport(ratio=1)


def test_a_file_that_changes_on_disk_is_read_again_or_else_marked(page, folder):
    page.fill("#text", "The hinge is zappy.")
    (folder / "words.tsv").write_text(f"{WORDS}zappy\tpositive\n")
    shows(page, "#notices", "words.tsv changed on disk")
    shows(page, "#output", "opinion zappy positive")
    page.select_option("#file", "words.tsv")
    page.fill("#source", f"{WORDS}zappy\tnegative\n")
    (folder / "words.tsv").write_text(f"{WORDS}zappy\tneutral\n")
    page.click("#save")
    shows(page, "#notices", "Not saved: words.tsv has changed on disk")
    page.get_by_role("button", name="Keep mine").click()
    page.click("#save")
    expect(page.locator("#saved")).to_have_text("Saved")
    assert (folder / "words.tsv").read_text().endswith("zappy\tnegative\n")


def test_an_error_marks_the_results_and_its_reason_stays(page):
    write(page, rule(MUNCH.replace("obj", "dobj")))
    shows(page, "#error", "mine.yaml:4:25: unknown relation 'dobj': use 'obj'")
    expect(page.locator("#paused")).to_be_visible()
    expect(page.locator("#sentence")).to_have_class(re.compile("stale"))
    write(page, rule(f"{MUNCH} [Number=Singular]"))
    shows(page, "#warnings", "this can never match")
    expect(page.locator("#paused")).to_be_hidden()

    page.select_option("#file", "words.tsv")
    page.fill("#source", f"{WORDS}zappy\tnegatve\n")
    page.click("#save")
    shows(page, "#notices", "Not saved: words.tsv:3: unknown polarity 'negatve'")
    expect(page.locator("#backdrop .fault")).to_contain_text("negatve")
    page.fill("#source", WORDS)
    expect(page.locator("#paused")).to_be_hidden()
    shows(page, "#notices", "Not saved")


def test_the_bound_words_of_a_long_sentence_are_in_view(page):
    middle = ", ".join(f"the {noun} in the box" for noun in "lid cord tray fan lamp cap".split())
    text = f"Yesterday we carefully unpacked {middle} and then one more enormous toner."
    write(page, rule("O [lemma=unpack] << A [lemma=toner]"), text=text)
    shows(page, "#account", "A=toner, O=unpacked")
    for form in ("unpacked", "toner"):
        expect(word(page, form)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Show every word").click()
    assert page.locator("#tree .word").count() > 40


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
