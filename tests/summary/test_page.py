import base64
import csv
import io
import json
import shutil

import pypdf
import pytest

import rulekit
from rulekit.summary import page as page_module

SCRIPT = "</script><script>window.hit=1</script><img src=x onerror=window.hit=1>"


class Chromium:
    def __init__(self, program, _):
        from playwright.sync_api import sync_playwright

        self.playwright, self.faults = sync_playwright().start(), []
        browser = self.playwright.chromium.launch(executable_path=program)
        self.page = browser.new_page(offline=True)
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", lambda m: m.type == "error" and self.faults.append(m.text))
        self.page.on("request", lambda r: r.url.endswith(".html") or self.faults.append(r.url))
        self.run, self.click, self.type = self.page.evaluate, self.page.click, self.page.fill
        self.pdf, self.close = self.page.pdf, self.playwright.stop

    def open(self, file, width):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.goto(file.as_uri())
        self.page.wait_for_selector("#overview")

    def pick(self, select, label):
        self.page.select_option(select, label=label)


class Firefox:
    """Playwright drives only its own build of Firefox, so this goes through Marionette."""

    def __init__(self, program, folder):
        from marionette_driver.marionette import Marionette

        self.driver = Marionette(
            bin=program,
            app="fxdesktop",
            headless=True,
            port=0,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
        )
        self.driver.start_session()
        self.driver.timeout.implicit = 30
        self.faults = []

    def open(self, file, width):
        self.driver.set_window_rect(width=width, height=900)
        self.driver.navigate(file.as_uri())
        self.driver.find_element("id", "overview")

    def run(self, code):
        return self.driver.execute_script(f"return {code}", sandbox=None)

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def type(self, selector, text):
        self.driver.find_element("css selector", selector).send_keys(text)

    def pick(self, select, label):
        options = self.driver.find_elements("css selector", f"{select} option")
        next(option for option in options if option.get_property("text") == label).click()

    def pdf(self):
        return base64.b64decode(self.driver._send_message("WebDriver:Print", {}, key="value"))

    def close(self):
        self.driver.quit(in_app=False)
        self.driver.cleanup()


@pytest.fixture(
    scope="module", params=[(Chromium, "chromium"), (Firefox, "firefox-esr")], ids=lambda p: p[1]
)
def browser(request, tmp_path_factory):
    kind, name = request.param
    if not shutil.which(name):
        pytest.skip(f"needs {name} on the PATH")
    browser = kind(shutil.which(name), tmp_path_factory.mktemp(name))
    browser.texts = lambda css: browser.run(
        f"[...document.querySelectorAll({json.dumps(css)})].map(element => element.textContent)"
    )
    yield browser
    browser.close()


@pytest.fixture
def opened(browser, tmp_path):
    def opened(results, width=1280, **options):
        rulekit.report(results, tmp_path / "report.html", **options)
        browser.open(tmp_path / "report.html", width)
        return browser

    yield opened
    assert browser.faults == []


def shows(page, tables):
    """The page and the command count separately, and must agree."""
    issues = tables["issues"]
    assert page.texts("#overview dd")[0] == str(tables["overview"][0]["count"])
    assert page.texts("#issues .title .link") == [row["name"] for row in issues]
    assert page.texts("#issues td[data-label=Reviews]") == [str(row["reviews"]) for row in issues]
    lost = [float(text) for text in page.texts("#issues td[data-label='Stars lost']")]
    assert lost == pytest.approx([row["stars lost"] for row in issues], abs=0.006)
    ends = [float(text.split("\u2013")[1][:-1]) for text in page.texts("#issues .share small")]
    assert ends == pytest.approx([row["% high"] for row in issues], abs=0.6)
    assert len(page.texts("#changes .real")) == sum(bool(r["change"]) for r in tables["changes"])


def saved_rows(page):
    page.run("void (URL.createObjectURL = file => (window.file = file, '#'))")
    page.run("void (HTMLAnchorElement.prototype.click = () => {})")
    page.click("dialog .controls > button")
    return list(csv.reader(io.StringIO(page.run("window.file.text()").lstrip("\ufeff"))))


def test_every_figure_follows_the_filters_as_it_does_where(opened, year):
    page, where = opened(year[0]), []
    shows(page, rulekit.report(year[0]))
    steps = {
        "model=Mini": lambda: page.pick("#filters [aria-label=model]", "Mini"),
        "stars=1": lambda: page.click("fieldset [value='1']"),
        "stars=2": lambda: page.click("fieldset [value='2']"),
        "date>=2025-06-01": lambda: page.type("[aria-label=From]", "2025-06-01"),
        "text~working": lambda: page.type("#search", "WORKING"),
        "topic=comfort": lambda: page.pick("[aria-label=Topic]", "comfort"),
    }
    for condition, step in steps.items():
        step()
        where.append(condition)
        shows(page, rulekit.report(year[0], where=where))
    page.pick("[aria-label=Kind]", "request")
    assert page.texts(".lead") == ["No review matches these filters."]
    page.click(".conditions .link")
    assert page.texts("#overview dd")[0] == "300"


def test_a_plugins_fields_are_filters_too(opened, with_plugin_fields):
    page = opened(with_plugin_fields)
    page.click("#filters .more")
    page.pick("#filters [aria-label=team]", "hardware")
    page.type("[aria-label=urgency]", ">=0.5")
    shows(page, rulekit.report(with_plugin_fields, where=["team=hardware", "urgency>=0.5"]))


def test_segments_are_compared_and_tables_sort(opened, year):
    page = opened(year[0])
    assert "wifi" in page.texts("#changes tr:has(.real) bdi")[0].lower()
    page.pick("[aria-label='Compare by']", "model")
    assert page.texts("#changes tr:has(.real) bdi") == ["Stopped working"]
    for order in (["3", "1", "2"], ["2", "1", "3"]):
        page.click("#issues th:nth-child(4) button")
        assert page.texts("#issues td.rank") == order


def test_every_review_behind_an_issue_is_read_whole_and_saved(opened, year):
    file, ids = year
    page, texts = opened(file), {result.id: result.text for result in rulekit.read_results(file)}
    page.click("#issues .title .link")
    while len(page.texts("dialog article")) < len(ids["dead"]):
        page.click("dialog .body > button")
    assert sorted(page.texts("article p[dir]")) == sorted(texts[id] for id in ids["dead"])
    assert set(page.texts("dialog mark")) == {"stopped working", "died", "quit working"}
    assert all("1★" in text and "2025" in text and "Mini" in text for text in page.texts(".fields"))
    header, *rows = saved_rows(page)
    assert header == ["id", "stars", "date", "model", "text"]
    assert {row[0]: row[-1] for row in rows} == {id: texts[id] for id in ids["dead"]}


def test_the_printed_page_has_every_table_in_ink_even_from_the_dark_theme(opened, year):
    page = opened(year[0])
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.run(paper) == "rgb(255, 255, 255)"
    page.click("#theme")
    assert page.run(paper) == "rgb(20, 24, 29)"
    wanted = page.texts("h1, h2, td.name .link, td.name bdi")
    pages = pypdf.PdfReader(io.BytesIO(page.pdf())).pages
    printed = "".join("".join(one.extract_text() for one in pages).split()).replace("\ufb01", "fi")
    assert (
        len(wanted) > 25 and [text for text in wanted if "".join(text.split()) not in printed] == []
    )
    assert "Search" not in printed


def test_hostile_text_stays_text_and_no_label_is_cut_on_a_phone(opened, record, saved):
    long = "The [replacement charging cable connector] is {absolutely not waterproof}."
    records = [
        record(f"😍 {SCRIPT}", ("The [lid] is {flimsy}.", "negative judgement quality"), id=SCRIPT, **{SCRIPT: "=1+1"}),
        record((f"[{SCRIPT}] {{broke}} \ud83d", f"negative event {SCRIPT.replace(' ', '/')}"), **{SCRIPT: "x" * 300}),
        record(("इसकी [बैटरी] {ख़राब} है।", "negative judgement battery"), __proto__="constructor"),
        record((long, "negative judgement safety")),
    ]  # fmt: skip
    page = opened(saved(records), width=375)
    cut = (
        "[...document.querySelectorAll('td, .link')].filter(e => e.scrollWidth > e.clientWidth + 1)"
    )
    assert page.run(f"[document.documentElement.scrollWidth <= innerWidth, {cut}.length]") == [
        True,
        0,
    ]
    assert any(name.endswith("not waterproof") for name in page.texts("#issues .title .link"))
    page.type("#search", '"<img src=x" flimsy')
    page.click("#issues .title .link")
    assert page.texts("dialog mark") == ["<img src=x", "lid", "flimsy"]
    assert saved_rows(page)[1] == [SCRIPT, "'=1+1", "", records[0]["text"]]
    assert page.run("[window.hit ?? 0, document.querySelectorAll('img').length]") == [0, 0]


def test_a_page_with_too_many_reviews_counts_all_and_says_what_is_sampled(
    opened, year, monkeypatch
):
    monkeypatch.setattr(page_module, "MOST_TEXTS", 100)
    monkeypatch.setattr(page_module, "_MOST_PLAIN", 0)
    page = opened(year[0])
    page.pick("#filters [aria-label=model]", "Max")
    shows(page, rulekit.report(year[0], where="model=Max"))
    assert "random sample of 100 of the 300" in page.texts("#overview .note")[0]


def test_a_page_of_some_reviews_holds_no_others(year, tmp_path):
    rulekit.report(year[0], tmp_path / "max.html", where="model=Max")
    page = (tmp_path / "max.html").read_text("utf-8")
    assert "Order 1." in page and "Order 2." not in page and "Stopped working" not in page


def test_a_report_with_no_opinion_says_so(opened, record, saved):
    for records in ([], [record(""), record("It came on Tuesday.")]):
        assert opened(saved(records)).texts(".lead") == ["No opinion was found in these reviews."]
