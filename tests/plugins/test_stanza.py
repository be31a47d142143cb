import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import rulekit

FILES = {"tokenize": "tokenizer.pt", "mwt": "mwt.pt", "pos": "tagger.pt", "depparse": "parser.pt"}


@pytest.fixture(scope="module")
def with_stanza(stanza_models):
    return rulekit.load(parser="stanza", stanza_dir=stanza_models)


def test_multi_word_tokens_and_markup_keep_their_offsets(with_stanza, triplets):
    text = "😍<br>  The lid is good.<br />The strap isn&#39;t sturdy."
    empty, result = with_stanza.pipe(["", text])
    assert empty.opinions == []
    assert triplets(result) == [
        ("lid", "good", "positive"),
        ("strap", "isn&#39;t sturdy", "negative"),
    ]
    assert list(result.graph.multiwords.values()) == ["isn't"]
    assert {("rule", "R11"), ("model", "bilstm")} <= set(result.opinions[0].evidence)


def test_a_run_on_text_is_cut_before_stanza_sees_it(with_stanza):
    graph = with_stanza("the lid is good " * 200).graph
    assert len(graph) >= 800
    assert max(map(len, graph.sentences)) <= 140


def test_a_users_own_document_is_not_parsed_again(stanza_models, pipeline, triplets):
    from rulekit_stanza.models import load_pipeline

    nlp = load_pipeline("en", stanza_models)
    result = pipeline(nlp("The lid isn't good."))
    assert triplets(result) == [("lid", "isn't good", "negative")]
    assert (
        result.graph.lemma[2] == "is"
    )  # these models have no lemmatiser; the compact one says "be"
    with pytest.raises(rulekit.RulekitError, match=r"no dependency parse.*'tokenize,pos,"):
        pipeline(nlp("The lid is good.", processors="tokenize"))


def test_a_folder_that_lacks_a_model_says_which(stanza_models, tmp_path):
    shutil.copy(stanza_models / "tokenizer.pt", tmp_path)
    with pytest.raises(rulekit.RulekitError, match="has no pos model"):
        rulekit.load(parser="stanza", stanza_dir=tmp_path)("Fine.")


@pytest.fixture
def hub(stanza_models, tmp_path):
    """A loopback server that offers the tiny models as Stanza's hosts offer the official ones."""
    site, requests = tmp_path / "site", []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site))
    url = f"http://127.0.0.1:{server.server_port}"
    english = {
        "lang_name": "English",
        "packages": {"default": dict.fromkeys(FILES, "toy") | {"lemma": "identity"}},
    }
    for processor, name in FILES.items():
        (site / "en" / processor).mkdir(parents=True)
        shutil.copy(stanza_models / name, site / "en" / processor / "toy.pt")
        english[processor] = {
            "toy": {"md5": hashlib.md5((stanza_models / name).read_bytes()).hexdigest()}
        }
    (site / "resources_toy.json").write_text(
        json.dumps({"en": english, "url": url + "/{lang}/{filename}"})
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    env = {
        "STANZA_RESOURCES_URL": url,
        "STANZA_RESOURCES_VERSION": "toy",
        "STANZA_RESOURCES_DIR": str(tmp_path / "home"),
        "NO_PROXY": "127.0.0.1",
    }
    yield site, requests, env
    server.shutdown()


def test_models_are_downloaded_once_and_a_failed_download_says_what_to_do(
    cli, hub, write, tmp_path
):
    site, requests, env = hub
    command = (
        "extract",
        write("in.txt", "The lid is good."),
        "--parser",
        "stanza",
        "--preset",
        "rules",
    )
    (site / "en").rename(site / "away")
    failed = cli(*command, env=env, status=1)
    assert f"are not in {tmp_path / 'home'}" in failed.err
    assert "--stanza-dir" in failed.err
    (site / "away").rename(site / "en")
    first = cli(*command, env=env)
    assert "100%" in first.err
    assert '"text": "lid"' in first.out
    requests.clear()
    assert cli(*command, env=env).out == first.out
    assert requests == []


@pytest.fixture
def local_hub(hub, monkeypatch):
    """The same, for this process, in which Stanza has already read its variables."""
    from rulekit_stanza import models

    site, _, env = hub
    fetch = partial(
        models.download_resources_json,
        resources_url=env["STANZA_RESOURCES_URL"],
        resources_version="toy",
    )
    monkeypatch.setattr(models, "download_resources_json", fetch)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    return site


def test_a_run_that_downloads_into_a_new_folder_can_be_resumed(
    local_hub, write, tmp_path, monkeypatch, records
):
    from rulekit.batch.journal import Journal

    def run(**more):
        settings = {"parser": "stanza", "stanza_dir": tmp_path / "new/models", "preset": "rules"}
        return rulekit.extract(tmp_path / "in.txt", tmp_path / "out.jsonl", **settings, **more)

    write("in.txt", "The lid is good.")
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(Journal, "finish", None)
        run()
    extra = write("new/models/en/pos/other.pt", "changed")
    with pytest.raises(rulekit.RulekitError, match="--stanza-dir changed"):
        run(resume=True)
    extra.unlink()
    assert run(resume=True).opinions == 1
    assert records((tmp_path / "out.jsonl").read_text())[0]["text"] == "The lid is good."


def test_a_stale_list_of_models_is_renewed(local_hub, write):
    listed = (local_hub / "resources_toy.json").read_text()
    stale = write("models/resources.json", listed.replace('"md5": "', '"md5": "0'))
    pipeline = rulekit.load(parser="stanza", stanza_dir=stale.parent, preset="rules")
    assert pipeline("The lid is good.").opinions
    assert stale.read_text() == listed


@pytest.mark.parametrize(("lang", "online"), [("sw", True), ("sw", False), ("xx", False)])
def test_no_download_is_advised_for_a_language_without_models(local_hub, tmp_path, lang, online):
    from rulekit_stanza.models import load_pipeline

    if not online:
        (local_hub / "resources_toy.json").unlink()
    with pytest.raises(
        rulekit.RulekitError, match=f"no parser for the language '{lang}'"
    ) as raised:
        load_pipeline(lang, tmp_path / "models")
    assert "download" not in str(raised.value)


def test_offsets_stay_where_stanza_drops_a_space_within_a_token():
    from stanza import Document

    from rulekit_stanza.documents import from_stanza

    text, tokens = "电 池好,电池", [("电池", 0, 3), ("好", 3, 4), (",", 4, 5), ("电池", 5, 7)]
    words = [
        {
            "id": n,
            "text": form,
            "start_char": start,
            "end_char": end,
            "head": n - 1,
            "deprel": "dep",
        }
        for n, (form, start, end) in enumerate(tokens, 1)
    ]
    graph = from_stanza(Document([words], text=text))
    assert list(zip(graph.form, graph.start, graph.end, strict=True)) == tokens


def test_rulekit_is_a_processor_in_a_users_own_pipeline(stanza_models, write, triplets):
    import stanza

    import rulekit_stanza.processor  # noqa: F401

    paths = {
        f"{kind}_model_path": str(next(stanza_models.rglob(name))) for kind, name in FILES.items()
    }
    for pretrain in stanza_models.rglob("pretrain*.pt"):
        paths |= {f"{kind}_pretrain_path": str(pretrain) for kind in ("pos", "depparse")}
    nlp = stanza.Pipeline(
        "en",
        str(stanza_models),
        processors="tokenize,mwt,pos,lemma,depparse,rulekit",
        rulekit_preset="rules",
        lemma_use_identity=True,
        download_method=None,
        resources_filepath=str(write("resources.json", "{}")),
        allow_unknown_language=True,
        **paths,
    )
    result = nlp("The lid isn't good.").rulekit
    assert triplets(result) == [("lid", "isn't good", "negative")]
    assert ("model", "bilstm") not in result.opinions[0].evidence
